#include "core/learn/step_search.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/spread.h"

namespace mcpi::learn {
namespace {

constexpr double kAimedSize = 0.4;
constexpr int kMostStepRounds = 6;

// The two steps then differ by about 0.1% of a first derivative, and 1% of a second.
constexpr double kNearSize = 0.05;
constexpr double kWideSize = 0.15;

}  // namespace

// A step of the whole scale changes a sample by about as much as samples differ. A small jump beside much
// noise would not show in that, so it also looks at how far the two differences part, which goes as the size
// squared.
StepReading::StepReading(std::span<const double> base, std::span<const double> fine,
                         std::span<const double> coarse, double step) {
  constexpr double kErrors = 3;
  const auto count = static_cast<double>(base.size());
  double mean = 0;
  double coarse_slope = 0;
  for (std::size_t i = 0; i < base.size(); ++i) {
    mean += base[i] / count;
    slope += std::abs(fine[i]) / count;
    coarse_slope += std::abs(coarse[i]) / count;
  }
  const double larger = std::max(slope, coarse_slope);
  if (!(larger > 0)) return;
  double spread = std::abs(mean) / 16;
  Spread parting;
  for (std::size_t i = 0; i < base.size(); ++i) {
    spread += std::abs(base[i] - mean) / count;
    parting.add((fine[i] - coarse[i]) / larger);
  }
  const double bend = std::abs(parting.mean) - kErrors * std::sqrt(parting.variance() / count);
  size = std::max(spread > 0 ? step * larger / spread : 0, std::sqrt(2 * std::max(bend, 0.0)));
}

StepSearch::StepSearch(double param, Precision precision, IsLegal is_legal)
    : unit_(param == 0 ? 1 : std::abs(param)),
      least_step_(unit_ * (precision == Precision::kSingle ? 0x1p-10 : 0x1p-20)),
      is_legal_(std::move(is_legal)) {
  find_start();
}

bool StepSearch::is_legal(double step) const {
  return side_ == 0 ? is_legal_(2 * step) && is_legal_(-2 * step) : is_legal_(4 * side_ * step);
}

// A param at the end of its range moves only one way.
void StepSearch::find_start() {
  constexpr std::array<std::pair<double, int>, kStarts> kFirstSteps = {
      {{0x1p-7, 0}, {0x1p-11, 0}, {0x1p-7, 1}, {0x1p-7, -1}, {0x1p-15, 0}, {0x1p-15, 1}, {0x1p-15, -1}}};
  for (; is_possible(); ++start_) {
    step_ = unit_ * kFirstSteps.at(start_).first;
    side_ = kFirstSteps.at(start_).second;
    if (std::isfinite(step_) && is_legal(step_)) return;
  }
}

void StepSearch::take(std::optional<double> size) {
  if (!size && !rung_) {
    ++start_;
    find_start();
    return;
  }
  if (size) sound_step_ = step_;
  const std::optional<double> next = size ? next_step(*size) : std::nullopt;
  is_done_ = !next;
  step_ = next.value_or(sound_step_);
}

std::optional<double> StepSearch::next_step(double size) {
  const bool is_sudden = size == 0 && rung_ && rung_->size > 0;  // The effect sets in further off.
  if (size > 0 || !rung_ || is_sudden) rung_ = {step_, size};
  if (is_sudden || ++rounds_ == kMostStepRounds || (size >= kAimedSize / 2 && size <= 2 * kAimedSize))
    return std::nullopt;
  double next = step_ * std::clamp(kAimedSize / size, 1.0 / 8, 64.0);
  while (next > step_ && !is_legal(next)) next /= 2;
  if (size < kAimedSize ? next < 1.5 * step_ : next < least_step_) return std::nullopt;
  return next;
}

Step StepSearch::chosen(double allowed) const {
  constexpr double kLeastSize = 1e-3;
  const auto [step, measured] = rung_.value_or(Rung{step_, 0});
  const double size = measured > 0 ? std::min(measured, 4.0) : kAimedSize;
  const double most = std::max(std::sqrt(allowed / 2), kLeastSize);
  // A one-sided second difference reaches six steps, and in two params at once.
  const auto step_for = [&](double aim, double share) {
    return std::min(std::max(step * std::min(aim, most) / size, least_step_ / 4), share * step);
  };
  return {step_for(kNearSize, 1), step_for(kWideSize, 1.0 / 3), side_};
}

}  // namespace mcpi::learn
