#include "engine/adapt/learners.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/learn/weights.h"
#include "engine/adapt/focus.h"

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
    lost_rounds_ = efficiency > 0 ? 0 : lost_rounds_ + 1;
  }

  int calm_rounds() const { return calm_rounds_; }
  bool is_there() const { return best_ > 0; }
  bool gives_up() const { return rounds_ >= kMostRounds || lost_rounds_ >= kMostLostRounds; }

 private:
  static constexpr int kMostRounds = 30;
  static constexpr int kMostLostRounds = 3;  // In which no sample showed anything.

  int rounds_ = 0;
  int calm_rounds_ = 0;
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
  StretchLearner(const Goals& goals, int dimension)
      : Learner({.map = learn::Stretch::none(dimension)}), goals_(goals) {}

  bool wants_a_round() const override {
    return progress_.calm_rounds() < kCalmRounds && !progress_.gives_up();
  }
  bool has_settled() const override { return progress_.is_there(); }

  void learn(const Sample& sample) override {
    if (!first_) first_ = sample;
    const Focus focus(goals_, sample);
    const std::vector<double> log_weights = focus.log_weights(sample);
    std::vector<double> masses(static_cast<std::size_t>(stretch().dimension()) * learn::Stretch::kBins);
    const std::vector<double> weights = learn::tempered(log_weights, static_cast<double>(sample.size()) / 16);
    for (std::size_t i = 0; i < sample.size(); ++i) add(sample.point(i), weights[i], masses);

    const std::vector<std::size_t> neglected = find_neglected(focus, *first_);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (const std::size_t i : neglected)
      add(first_->point(i), total / 2 / static_cast<double>(neglected.size()), masses);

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

  // A stretch all but abandons what lies off its peak on every axis. The first round was spread evenly, so
  // even the far flank of another peak shows among its points, as one that would now have a huge weight.
  std::vector<std::size_t> find_neglected(const Focus& focus, const Sample& even) {
    constexpr double kHugeWeight = 1000;
    constexpr double kLeastLogNeed = -20;
    const std::vector<double> log_needs = focus.log_needs(even);
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < even.size(); ++i) {
      if (log_needs[i] > kLeastLogNeed &&
          std::exp(log_needs[i]) * stretch().rough_weight(even.point(i)) > kHugeWeight)
        found.push_back(i);
    }
    return found;
  }

  const Goals& goals_;
  Progress progress_;
  std::optional<Sample> first_;
};

class ShiftLearner final : public Learner {
 public:
  ShiftLearner(const Goals& goals, learn::Rotation rotation, learn::Mixture first)
      : Learner({std::move(rotation), std::move(first)}), goals_(goals) {}

  bool wants_a_round() const override {
    return progress_.calm_rounds() < kCalmRounds && !progress_.gives_up();
  }
  bool has_settled() const override { return progress_.is_there(); }

  void learn(const Sample& sample) override {
    const Focus focus(goals_, sample);
    const std::vector<double> log_weights = focus.log_weights(sample);
    const double efficiency = efficiency_of(log_weights);
    progress_.note(focus.has_arrived(), efficiency);
    if (efficiency == 0) return;

    std::vector<double> points;
    for (std::size_t i = 0; i < sample.size(); ++i)
      std::ranges::copy(sample.point(i), std::back_inserter(points));
    std::get<learn::Mixture>(method_.map)
        .fit(points, learn::tempered(log_weights, static_cast<double>(sample.size()) / 16),
             focus.has_event());
  }

 private:
  static constexpr int kCalmRounds = 2;

  const Goals& goals_;
  Progress progress_;
};

}  // namespace

std::unique_ptr<Learner> fixed_method(model::Method method) {
  return std::make_unique<FixedMethod>(std::move(method));
}

std::unique_ptr<Learner> stretch_learner(const Goals& goals, int dimension) {
  return std::make_unique<StretchLearner>(goals, dimension);
}

std::unique_ptr<Learner> shift_learner(const Goals& goals, learn::Rotation rotation, learn::Mixture first) {
  return std::make_unique<ShiftLearner>(goals, std::move(rotation), std::move(first));
}

}  // namespace mcpi::adapt
