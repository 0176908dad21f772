// The curve through a stretch's edges is Gregory and Delbourgo's monotone rational spline (1982). Its slope
// is the weight, and has no steps, which would waste a quasi-random sampler's order.
#include "model/adapt/change.h"

namespace mcpi::model {
namespace {

constexpr int kBins = learn::Stretch::kBins;

// By coordinate and bin.
template <class Function>
std::vector<double> for_each_bin(const learn::Stretch& stretch, Function of_bin) {
  std::vector<double> all;
  for (int j = 0; j < stretch.dimension(); ++j) {
    for (int bin = 0; bin < kBins; ++bin) all.push_back(of_bin(stretch.edges_of(j), bin));
  }
  return all;
}

double width_of(std::span<const double> edges, int bin) {
  const int inside = std::clamp(bin, 0, kBins - 1);
  return edges[inside + 1] - edges[inside];
}

// Where two bins meet, the slope is the harmonic mean of their widths. This gives it over the bin's own.
template <int kSide>
double slope_at_side(std::span<const double> edges, int bin) {
  return 2 / (1 + width_of(edges, bin) / width_of(edges, bin + kSide));
}

class StretchChange final : public Change {
 public:
  StretchChange(Builder& builder, const learn::Stretch& stretch, int seen)
      : b_(builder),
        seen_(seen),
        starts_(builder, for_each_bin(stretch, [](auto edges, int bin) { return edges[bin]; })),
        rests_(builder, for_each_bin(stretch, [](auto edges, int bin) { return 1 - edges[bin + 1]; })),
        widths_(builder, for_each_bin(stretch, width_of)),
        low_slopes_(builder, for_each_bin(stretch, slope_at_side<-1>)),
        high_slopes_(builder, for_each_bin(stretch, slope_at_side<1>)) {}

  std::optional<Changed> at(const Site& site) override {
    if (site.is_normal) return std::nullopt;
    const Value place = b_.multiply(b_.draw(Op::kDrawUniform), constant(kBins));
    const Value bin = b_.apply(Op::kFloor, place);
    const Value cell = b_.add(bin, b_.multiply(site.index, constant(kBins)));
    const Value low = low_slopes_.at(cell);
    const Value high = high_slopes_.at(cell);

    // The shares of the bin on either side. The second keeps its digits near the end of the range.
    const Value t = b_.subtract(place, bin);
    const Value s = b_.subtract(b_.multiply(b_.draw(Op::kDrawComplement), constant(kBins)),
                                b_.subtract(constant(kBins - 1), bin));
    const Value rise = b_.multiply(t, b_.add(t, b_.multiply(low, s)));
    const Value rest = b_.multiply(s, b_.add(s, b_.multiply(high, t)));
    const Value inverse = b_.divide(constant(1), b_.add(rise, rest));
    const Value scale = b_.multiply(widths_.at(cell), inverse);
    const Value below = b_.add(starts_.at(cell), b_.multiply(scale, rise));

    const Value bend = b_.add(b_.multiply(t, b_.add(b_.multiply(high, t), s)),
                              b_.multiply(s, b_.add(b_.multiply(low, s), t)));
    const Value slope = b_.multiply(b_.multiply(scale, constant(kBins)), b_.multiply(bend, inverse));
    weight_ = b_.select(site.running, b_.multiply(weight_, slope), weight_);
    if (seen_ >= 0) b_.store(seen_, site.index, b_.select(site.running, below, constant(-1)));
    return Changed{.below = below, .above = b_.add(rests_.at(cell), b_.multiply(scale, rest))};
  }

  std::vector<Value*> state() override { return {&weight_}; }
  Value log_weight() override { return b_.apply(Op::kLog, weight_); }
  Value weight() override { return weight_; }

 private:
  Builder& b_;
  int seen_;
  LearnedTable starts_;
  LearnedTable rests_;
  LearnedTable widths_;
  LearnedTable low_slopes_;
  LearnedTable high_slopes_;
  Value weight_ = constant(1);
};

}  // namespace

std::unique_ptr<Change> make_stretch(Builder& builder, const learn::Stretch& stretch, int seen) {
  return std::make_unique<StretchChange>(builder, stretch, seen);
}

}  // namespace mcpi::model
