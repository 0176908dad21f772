// A first coordinate picks one of a mixture's components, and the rest are drawn from it. The weight needs
// the density of every component, so each keeps a running sum.
#include <cmath>
#include <numeric>

#include "model/adapt/change.h"

namespace mcpi::model {
namespace {

class ShiftChange final : public Change {
 public:
  ShiftChange(Builder& builder, const learn::Mixture& mixture, int seen)
      : b_(builder),
        mixture_(mixture),
        seen_(seen < 0 && mixture.correlated ? builder.add_writable_table(mixture.dimension) : seen),
        means_(builder, mixture.means),
        deviations_(builder, mixture.deviations),
        inverses_(builder, each_of(mixture.deviations, [](double each) { return 1 / each; })),
        logarithms_(builder, each_of(mixture.deviations, [](double each) { return 2 * std::log(each); })),
        surprises_(mixture.size(), constant(0)) {
    if (mixture.correlated) slopes_.emplace(builder, mixture.slopes);
    b_.next_coordinate();
    const Value u = b_.draw(Op::kDrawUniform);
    double before = 0;
    for (int c = 1; c < mixture.size(); ++c) {
      before += mixture.shares[c - 1];
      is_past_.push_back(b_.apply(Op::kLessEqual, b_.workspace().bound(before), u));
      own_start_ = b_.add(own_start_, b_.multiply(is_past_.back(), constant(mixture.dimension)));
    }
  }

  std::optional<Changed> at(const Site& site) override {
    const std::vector<Value> means = means_at(site.index);
    const Value own = b_.add(own_start_, site.index);
    Value mean = slopes_ ? means[0] : means_.at(own);
    for (int c = 1; slopes_ && c < mixture_.size(); ++c) mean = b_.select(is_past_[c - 1], means[c], mean);
    const Value score = b_.add(mean, b_.multiply(deviations_.at(own), b_.draw(Op::kDrawNormal)));

    for (int c = 0; c < mixture_.size(); ++c) {
      Value term = b_.multiply(score, score);
      if (c > 0) {
        const Value standard =
            b_.multiply(b_.subtract(score, means[c]), inverses_.at(site.index, start_of(c)));
        term = b_.add(b_.multiply(standard, standard), logarithms_.at(site.index, start_of(c)));
      }
      surprises_[c] = b_.select(site.running, b_.add(surprises_[c], term), surprises_[c]);
    }
    if (seen_ >= 0) b_.store(seen_, site.index, b_.select(site.running, score, constant(0)));
    return Changed{score};
  }

  std::vector<Value*> state() override {
    std::vector<Value*> all;
    all.reserve(surprises_.size());
    for (Value& each : surprises_) all.push_back(&each);
    return all;
  }

  Value log_weight() override {
    constexpr double kNoShare = -1e30;
    std::vector<Value> terms;
    for (int c = 0; c < mixture_.size(); ++c) {
      const Value log_share = b_.workspace().bound(std::max(std::log(mixture_.shares[c]), kNoShare));
      terms.push_back(
          b_.add(log_share, b_.multiply(b_.subtract(surprises_[0], surprises_[c]), constant(0.5))));
    }
    const Value largest = std::accumulate(terms.begin() + 1, terms.end(), terms[0],
                                          [this](Value a, Value b) { return b_.apply(Op::kMax, a, b); });
    // Far smaller terms would take an exponential's slow way.
    Value sum = constant(0);
    for (const Value term : terms)
      sum = b_.add(sum, b_.apply(Op::kExp, b_.apply(Op::kMax, b_.subtract(term, largest), constant(-60))));
    return b_.apply(Op::kNegate, b_.add(largest, b_.apply(Op::kLog, sum)));
  }

  Value weight() override { return b_.apply(Op::kExp, log_weight()); }

 private:
  int start_of(int component) const { return component * mixture_.dimension; }

  // By component. The first two are never moved.
  std::vector<Value> means_at(Value index) {
    std::vector<Value> means(mixture_.size(), constant(0));
    for (int c = kFirstMoved; c < mixture_.size(); ++c) means[c] = means_.at(index, start_of(c));
    if (!slopes_ || index.is(0)) return means;

    std::vector<Builder::Carried> sums;
    for (int c = kFirstMoved; c < mixture_.size(); ++c)
      means[c] = sums.emplace_back(b_.carry(means[c])).value;
    const Value row = b_.multiply(index, constant(mixture_.dimension));
    const Value earlier = b_.open_loop(constant(0), b_.subtract(index, constant(1)));
    const Value score = b_.load(seen_, earlier);
    for (int c = kFirstMoved; Builder::Carried & sum : sums) {
      const Value slope = slopes_->at(b_.add(row, earlier), start_of(c++) * mixture_.dimension);
      sum.next = b_.add(sum.value, b_.multiply(slope, score));
    }
    b_.close_loop(sums);
    return means;
  }

  static constexpr int kFirstMoved = 2;

  Builder& b_;
  const learn::Mixture& mixture_;
  int seen_;
  LearnedTable means_;
  LearnedTable deviations_;
  LearnedTable inverses_;
  LearnedTable logarithms_;  // Of the variances.
  std::optional<LearnedTable> slopes_;
  std::vector<Value> is_past_;     // By component: whether the sample's own is a later one.
  Value own_start_ = constant(0);  // In the tables.
  std::vector<Value> surprises_;   // By component: -2 times the logarithm of its density so far.
};

}  // namespace

std::unique_ptr<Change> make_shift(Builder& builder, const learn::Mixture& mixture, int seen) {
  return std::make_unique<ShiftChange>(builder, mixture, seen);
}

}  // namespace mcpi::model
