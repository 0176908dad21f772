// See learn::Rotation.
#include <cmath>

#include "model/adapt/change.h"

namespace mcpi::model {
namespace {

class RotationChange final : public Change {
 public:
  RotationChange(Builder& builder, const learn::Rotation& rotation, std::unique_ptr<Change> leading)
      : b_(builder),
        leading_(std::move(leading)),
        cosines_(builder, each_of(rotation.angles, [](double angle) { return std::cos(angle); })),
        sines_(builder, each_of(rotation.angles, [](double angle) { return std::sin(angle); })) {
    for (int i = 0; i < rotation.directions; ++i) {
      b_.next_coordinate();
      const std::optional<Changed> changed =
          leading_ ? leading_->at({constant(i), constant(1), true}) : std::nullopt;
      carried_.push_back(changed && changed->score ? *changed->score : b_.draw(Op::kDrawNormal));
    }
    if (leading_) log_weight_ = leading_->log_weight();
  }

  std::optional<Changed> at(const Site& site) override {
    if (!site.is_normal) return std::nullopt;
    const auto count = static_cast<int>(carried_.size());
    const Value row = b_.multiply(site.index, constant(count));
    Value fresh = b_.draw(Op::kDrawNormal);
    for (int i = count - 1; i >= 0; --i) {
      const Value cosine = cosines_.at(row, i);
      const Value sine = sines_.at(row, i);
      const Value kept = b_.subtract(b_.multiply(cosine, carried_[i]), b_.multiply(sine, fresh));
      fresh = b_.add(b_.multiply(sine, carried_[i]), b_.multiply(cosine, fresh));
      carried_[i] = b_.select(site.running, kept, carried_[i]);
    }
    return Changed{fresh};
  }

  std::vector<Value*> state() override {
    std::vector<Value*> all;
    all.reserve(carried_.size());
    for (Value& each : carried_) all.push_back(&each);
    return all;
  }

  Value log_weight() override { return log_weight_; }
  Value weight() override { return b_.apply(Op::kExp, log_weight_); }

 private:
  Builder& b_;
  std::unique_ptr<Change> leading_;
  LearnedTable cosines_;
  LearnedTable sines_;
  std::vector<Value> carried_;
  Value log_weight_ = constant(0);
};

}  // namespace

std::unique_ptr<Change> make_rotation(Builder& builder, const learn::Rotation& rotation,
                                      std::unique_ptr<Change> leading) {
  return std::make_unique<RotationChange>(builder, rotation, std::move(leading));
}

}  // namespace mcpi::model
