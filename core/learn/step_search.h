// Finds the scale over which a model's means bend as a param moves, and from that the param's steps. It tries
// a step at a time, until one is a good part of that scale.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/learn/step.h"
#include "core/precision.h"

namespace mcpi::learn {

// What one column's samples show of a step. `fine` are its differences there, and `coarse` at twice that.
struct StepReading {
  StepReading() = default;
  StepReading(std::span<const double> base, std::span<const double> fine, std::span<const double> coarse,
              double step);

  double size = 0;   // The step over the scale.
  double slope = 0;  // The mean size of the differences.
};

class StepSearch {
 public:
  using IsLegal = std::function<bool(double nudge)>;

  StepSearch(double param, Precision precision, IsLegal is_legal);

  bool is_possible() const { return start_ < kStarts; }  // Whether the param can move at all.
  bool is_done() const { return is_done_; }
  Step trial() const { return {step_, step_ / 4, side_}; }

  // Nothing, if the trial gave values that are not finite.
  void take(std::optional<double> size);

  // `allowed` is the share of a derivative that its bound may be.
  Step chosen(double allowed) const;

 private:
  static constexpr int kStarts = 7;

  struct Rung {
    double step;
    double size;
  };

  bool is_legal(double step) const;
  void find_start();
  std::optional<double> next_step(double size);  // Nothing, if the search is over.

  double unit_;
  double least_step_;
  IsLegal is_legal_;
  int start_ = 0;
  double step_ = 0;
  int side_ = 0;
  int rounds_ = 0;
  bool is_done_ = false;
  std::optional<Rung> rung_;  // The latest that showed any effect, or else the first that was sound.
  double sound_step_ = 0;
};

}  // namespace mcpi::learn
