// Finds the change of a model's variables that reaches an error soonest. It asks for one stage of samples
// after another, and reads no clock.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "engine/adapt/learners.h"
#include "engine/adapt/trial.h"

namespace mcpi::adapt {

struct Stage {
  model::Model model;
  u64 points;  // In each replicate.
  u32 replicates;
};

struct Outcome {
  model::Method method;
  std::optional<double> gain;
  bool has_settled = true;
  double blur = 0;  // The share of a result that the draws may misplace.
};

// First comes a trial of the unchanged model, which shows which learners are worth their time. Each of those
// has its rounds, and then a trial.
class Adapter {
 public:
  // The time that a sample of the model takes, in any unit.
  using Work = std::function<u64(const model::Model&)>;

  Adapter(model::Model draft, Precision precision, u64 seed, Work work);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;

  const model::Model& draft() const { return draft_; }

  // Nothing, once it has its outcome.
  std::optional<Stage> next_stage();
  void take(std::vector<double> rows);  // Those of that stage.

  Outcome outcome() const;

 private:
  bool may_rotate() const;
  bool may_stretch() const;
  bool may_shift() const;
  void add_rotations(bool is_concentrated);
  void add_learners();
  void dismiss_learner();
  u64 round_samples(const model::Method& method) const;

  model::Model draft_;
  Precision precision_;
  u64 seed_;
  Work work_;
  Goals goals_;
  model::Coordinates coordinates_;
  model::Model watched_;  // With only the goals' results, and their margins.
  std::deque<std::unique_ptr<Learner>> learners_;
  std::vector<Candidate> candidates_;
  std::optional<Sample> landmarks_;
  bool has_stretched_ = false;
  bool has_added_all_ = false;
  int row_size_ = 0;
  double cost_ = 0;  // Of the method on trial.
};

}  // namespace mcpi::adapt
