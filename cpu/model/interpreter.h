// Evaluates a model on the CPU: samples in, their moments out.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "core/bins/bins.h"
#include "cpu/model/bound_program.h"
#include "cpu/model/coordinate_source.h"
#include "cpu/model/machine_code.h"
#include "cpu/model/scratch.h"
#include "engine/backend.h"

namespace mcpi::cpu {

// What to keep of the samples besides their moments. An empty span wants nothing.
struct Keep {
  std::span<Extremes> extremes;  // By result.
  u64 early_points = 0;          // See Problem::early_points.
  std::span<double> rows;        // By sample and result.
  BinWords bins;
};

// Immutable, so threads may share one. A call's memory depends on the program, and not on the count.
class Interpreter {
 public:
  explicit Interpreter(std::shared_ptr<const ModelProblem> problem);

  // Summarizes `count` samples from `first`, which starts a tile.
  //
  // Groups merge as in a MergeCounter. So an aligned block of tiles, whole or cut short, has the same bits
  // from one call as from a MergeCounter over its tiles.
  ModelMoments summarize(CoordinateSource& source, u64 first, u64 count, const Keep& keep = {},
                         const std::stop_token& stop = {}) const;

  // Samples are evaluated in batches, and summed in groups: a batch or a tile, whichever is less.
  u64 group_samples() const { return std::min(batch_samples_, tile_samples_); }

 private:
  template <class T>
  ModelMoments summarize_in(CoordinateSource& source, u64 first, u64 count, const Keep& keep,
                            const std::stop_token& stop) const;

  std::shared_ptr<const ModelProblem> problem_;
  BoundProgram bound_;
  MachineCode code_;
  std::shared_ptr<Scratch::Pool> pool_ = Scratch::pool();  // Keeps batches' memory from one call to the next.
  Precision precision_;
  std::vector<ResultPair> pairs_;
  u64 batch_samples_;
  u64 tile_samples_;
};

}  // namespace mcpi::cpu
