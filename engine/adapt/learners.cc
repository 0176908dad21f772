#include "engine/adapt/learners.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/distributions.h"
#include "core/distributions/uniform.h"
#include "core/learn/weights.h"
#include "core/samplers/philox.h"
#include "engine/adapt/focus.h"
#include "engine/adapt/lookout.h"

namespace mcpi::adapt {
namespace {

// Tells when more rounds would gain little.
class Progress {
 public:
  // `efficiency` is the share of the samples that their weights are worth.
  void note(bool is_on_course, double efficiency) {
    constexpr double kLeastEfficiency = 1.0 / 256;
    constexpr double kLeastGain = 1.1;
    ++rounds_;
    const bool is_there = is_on_course && efficiency >= kLeastEfficiency;
    calm_rounds_ = is_there && efficiency < kLeastGain * best_ ? calm_rounds_ + 1 : 0;
    best_ = is_there ? std::max(best_, efficiency) : 0;
    steady_rounds_ = is_there ? steady_rounds_ + 1 : 0;
    lost_rounds_ = efficiency > 0 ? 0 : lost_rounds_ + 1;
  }

  int calm_rounds() const { return calm_rounds_; }
  bool is_there() const { return steady_rounds_ >= kLeastSteadyRounds; }
  bool gives_up() const { return rounds_ >= kMostRounds || lost_rounds_ >= kMostLostRounds; }

 private:
  static constexpr int kMostRounds = 20;
  static constexpr int kLeastSteadyRounds = 3;  // Fewer may be a swing between two regions.
  static constexpr int kMostLostRounds = 3;     // In which no sample showed anything.

  int rounds_ = 0;
  int calm_rounds_ = 0;
  int steady_rounds_ = 0;
  int lost_rounds_ = 0;
  double best_ = 0;
};

double efficiency_of(std::span<const double> log_weights) {
  return learn::effective_count(learn::weights_from(log_weights)) / static_cast<double>(log_weights.size());
}

class FixedMethod final : public Learner {
 public:
  explicit FixedMethod(model::Method method) : Learner(std::move(method)) {}

  bool wants_a_round() const override { return false; }
  void learn(const Sample& /*sample*/) override {}
  bool has_settled() const override { return true; }
};

class StretchLearner final : public Learner {
 public:
  StretchLearner(const Goals& goals, const model::Model& watched)
      : Learner({.map = learn::Stretch::none(watched.program.dimension)}), goals_(goals), watched_(watched) {}

  bool wants_a_round() const override {
    return progress_.calm_rounds() < kCalmRounds && !progress_.gives_up();
  }
  bool has_settled() const override { return progress_.is_there(); }

  // Where an event's edge is a threshold on one axis, it falls in a wide bin beside narrow ones. Its sliver
  // of that bin has much weight and almost no samples, so every replicate would miss it alike.
  bool is_unfit() const override {
    constexpr double kCliff = 64;
    return was_led_ && std::get<learn::Stretch>(method_.map).steepest_step() > kCliff;
  }

  std::optional<Sample> landmarks() const override {
    return lookout_ ? std::optional(lookout_->known()) : std::nullopt;
  }

  void learn(const Sample& sample) override {
    const Focus focus(goals_, sample);
    const std::vector<double> log_weights = focus.log_weights(sample);
    std::vector<double> masses(static_cast<std::size_t>(stretch().dimension()) * learn::Stretch::kBins);
    const std::vector<double> weights = learn::tempered(log_weights, static_cast<double>(sample.size()) / 16);
    for (std::size_t i = 0; i < sample.size(); ++i) add(sample.point(i), weights[i], masses);

    was_led_ = was_led_ || !focus.has_arrived();
    if (!lookout_) lookout_.emplace(focus, sample, watched_);
    const std::vector<std::span<const double>> neglected = lookout_->neglected(focus, stretch());
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (const std::span<const double> point : neglected)
      add(point, total / static_cast<double>(neglected.size()), masses);

    progress_.note(focus.has_arrived() && neglected.empty(), efficiency_of(log_weights));
    // Smaller steps at the end average the noise of several rounds.
    stretch().refine(masses, 0.7 / (1 + progress_.calm_rounds() / 2.0));
  }

 private:
  static constexpr int kCalmRounds = 3;

  learn::Stretch& stretch() { return std::get<learn::Stretch>(method_.map); }

  void add(std::span<const double> point, double weight, std::vector<double>& masses) {
    for (int j = 0; weight > 0 && j < stretch().dimension(); ++j) {
      if (point[j] >= 0) masses[j * learn::Stretch::kBins + stretch().bin_of(j, point[j])] += weight;
    }
  }

  const Goals& goals_;
  const model::Model& watched_;
  Progress progress_;
  std::optional<Lookout> lookout_;
  bool was_led_ = false;
};

class ShiftLearner final : public Learner {
 public:
  ShiftLearner(const Goals& goals, learn::Rotation rotation, learn::Mixture first,
               std::optional<Sample> landmarks)
      : Learner({std::move(rotation), std::move(first)}), goals_(goals), landmarks_(std::move(landmarks)) {}

  bool wants_a_round() const override {
    return progress_.calm_rounds() < kCalmRounds && !progress_.gives_up();
  }
  bool has_settled() const override { return progress_.is_there(); }

  void learn(const Sample& sample) override {
    const Focus focus(goals_, sample);
    const std::vector<double> log_weights = focus.log_weights(sample);
    const double efficiency = efficiency_of(log_weights);
    const std::vector<double> neglected = most_neglected(focus);
    progress_.note(focus.has_arrived() && neglected.empty(), efficiency);
    if (efficiency == 0) return;

    std::vector<double> points;
    for (std::size_t i = 0; i < sample.size(); ++i)
      std::ranges::copy(sample.point(i), std::back_inserter(points));
    std::vector<double> weights = learn::tempered(log_weights, static_cast<double>(sample.size()) / 16);
    if (!neglected.empty()) add_cloud(neglected, points, weights);
    mixture().fit(points, weights, focus.has_event());
  }

 private:
  static constexpr int kCalmRounds = 2;

  learn::Mixture& mixture() { return std::get<learn::Mixture>(method_.map); }

  // As normal scores. Empty if it covers them all.
  std::vector<double> most_neglected(const Focus& focus) {
    std::vector<double> worst;
    if (!landmarks_) return worst;
    const std::vector<double> log_needs = focus.log_needs(*landmarks_);
    double largest = kHugeWeight;
    std::vector<double> scores(mixture().dimension);
    for (std::size_t i = 0; i < log_needs.size(); ++i) {
      if (std::exp(log_needs[i]) < largest * mixture().shares[0]) continue;
      std::ranges::transform(landmarks_->point(i), scores.begin(),
                             [](double u) { return u > 0 ? standard_normal<double>(word_at_tail(u)) : 0; });
      const double weight = std::exp(log_needs[i]) * mixture().weight_at(scores);
      if (!(weight > largest)) continue;
      largest = weight;
      worst = scores;
    }
    return worst;
  }

  // Made-up points about a place, enough for the fit to give it a component. The next round finds its true
  // shape.
  static void add_cloud(std::span<const double> centre, std::vector<double>& points,
                        std::vector<double>& weights) {
    constexpr u64 kPoints = 256;
    constexpr double kWidth = 0.1;
    const double each = std::accumulate(weights.begin(), weights.end(), 0.0) / 2 / kPoints;
    for (u64 i = 0; i < kPoints; ++i) {
      for (u32 j = 0; j < centre.size(); ++j)
        points.push_back(centre[j] + kWidth * standard_normal<double>(philox_coordinate(0, i, j)));
      weights.push_back(each);
    }
  }

  const Goals& goals_;
  Progress progress_;
  std::optional<Sample> landmarks_;
};

}  // namespace

std::unique_ptr<Learner> fixed_method(model::Method method) {
  return std::make_unique<FixedMethod>(std::move(method));
}

std::unique_ptr<Learner> stretch_learner(const Goals& goals, const model::Model& watched) {
  return std::make_unique<StretchLearner>(goals, watched);
}

std::unique_ptr<Learner> shift_learner(const Goals& goals, learn::Rotation rotation, learn::Mixture first,
                                       std::optional<Sample> landmarks) {
  return std::make_unique<ShiftLearner>(goals, std::move(rotation), std::move(first), std::move(landmarks));
}

}  // namespace mcpi::adapt
