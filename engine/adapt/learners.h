// Each learner improves one kind of method, a round of samples at a time.
#pragma once

#include <memory>
#include <optional>

#include "engine/adapt/goals.h"
#include "model/adapt/method.h"

namespace mcpi::adapt {

class Learner {
 public:
  virtual ~Learner() = default;

  const model::Method& method() const { return method_; }
  virtual bool wants_a_round() const = 0;

  // The sample was drawn by `method()`, and has its coordinates.
  virtual void learn(const Sample& sample) = 0;

  // Whether it knows of nothing that its method misses.
  virtual bool has_settled() const = 0;

  // Whether its kind of method would hide part of the error, however well it is learned.
  virtual bool is_unfit() const { return false; }

  // High points that it has met, in all regions that it knows of.
  virtual std::optional<Sample> landmarks() const { return std::nullopt; }

 protected:
  explicit Learner(model::Method method) : method_(std::move(method)) {}

  model::Method method_;
};

// The goals, and the model that gives their results and margins, must outlive these.
std::unique_ptr<Learner> fixed_method(model::Method method);
std::unique_ptr<Learner> stretch_learner(const Goals& goals, const model::Model& watched);

// It must come to cover any `landmarks`, which are a stretch's.
std::unique_ptr<Learner> shift_learner(const Goals& goals, learn::Rotation rotation, learn::Mixture first,
                                       std::optional<Sample> landmarks = {});

}  // namespace mcpi::adapt
