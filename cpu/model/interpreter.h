// Evaluates a model on the CPU: samples in, their moments out.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cpu/model/bound_program.h"
#include "cpu/model/coordinate_source.h"
#include "engine/backend.h"

namespace mcpi::cpu {

// Immutable, so threads may share one. A call's memory depends on the program, and not on the count.
class Interpreter {
 public:
  // One result's values in one batch.
  struct Column {
    std::size_t result;
    u64 first;
    const Moments& moments;
    std::function<void(std::span<double>)> copy_to;  // As many as `moments` counts.
  };
  using Watcher = std::function<void(const Column&)>;

  explicit Interpreter(const ModelProblem& problem);

  // Summarizes `count` samples from `first`, which starts a tile.
  //
  // Batches merge as in a MergeCounter. So an aligned block of tiles, whole or cut short, has the same bits
  // from one call as from a MergeCounter over its tiles.
  ModelMoments summarize(CoordinateSource& source, u64 first, u64 count, const Watcher& watch = {}) const;

 private:
  template <class T>
  ModelMoments summarize_in(CoordinateSource& source, u64 first, u64 count, const Watcher& watch) const;

  BoundProgram bound_;
  Precision precision_;
  std::vector<ResultPair> pairs_;
  u64 batch_samples_;
  u64 tile_samples_;
};

}  // namespace mcpi::cpu
