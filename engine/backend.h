// What the engine needs from a device. It reaches hardware through nothing else.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/bins/bins.h"
#include "core/error.h"
#include "core/moments/model_moments.h"
#include "core/precision.h"
#include "core/sampler.h"
#include "core/slice.h"
#include "engine/tally.h"
#include "model/model.h"

namespace mcpi {

// A job may ask for any of these. A device is of kind kOpenCl only if no other job should take it: it is a
// CPU behind OpenCL, or a card that CUDA serves too.
enum class DeviceKind : std::uint8_t { kCpu, kGpu, kOpenCl };

struct Device {
  DeviceKind kind = DeviceKind::kCpu;
  std::string id;             // Short and unique in the server, for metrics: "cpu", "gpu0".
  std::string name;           // For people.
  std::string architecture;   // The instruction set: "AVX2", "sm_90".
  int workers = 1;            // How many slices run side by side.
  int slots = 1;              // How many it takes at once, waiting ones included.
  Seconds slice_time{};       // How long a slice should last.
  bool may_hang = true;       // If not, a slice that is overdue is only slow.
  bool slow_doubles = false;  // Whether single precision is many times as fast.
  bool doubles = true;        // Whether it has double precision at all.
  std::string platform;       // The OpenCL platform that reaches it, if one does.
  std::string driver;         // That platform's release.

  bool is_opencl() const { return !platform.empty(); }
};

struct ModelProblem {
  model::Model model;  // A backend may use only its values, and its program without names, reports or what
                       // follows them.
  Precision precision = Precision::kDouble;
  std::vector<ResultPair> pairs;  // The results whose covariance is wanted.

  // A power of two, from engine/job/tile.h. A model's slices begin at multiples of it, and may end anywhere.
  u64 tile_samples = 0;

  u64 sums() const { return model.program.results.size() + pairs.size(); }  // In a block of its tally.
};

using OwnerId = u64;

// What to sample.
struct Problem {
  Sampling sampling;
  std::shared_ptr<const ModelProblem> model;  // Null for pi.
  u32 replicates = 1;                         // At the start of the run.
  bool rows = false;  // Whether a model's tallies keep each sample. Its slices must then be short.
  OwnerId owner = 0;  // Whose share of a compiler it takes.

  u32 dimensions() const { return model ? model->model.program.dimension : 2; }

  // Of each replicate in a model's tally.
  BinSizes bin_sizes() const {
    return BinSizes(rows ? std::span<const Binning>() : model->model.program.binnings);
  }

  // A device sums samples in groups, and learns each one's least and greatest value for nothing. Once there
  // are many groups, few hold two of the run's extremes, and those two values can stand for the group. This
  // is how many of a replicate's points, in whole groups, come before that and need a closer look.
  u64 early_points(u64 replicate, u64 group) const {
    constexpr u64 kEarlyGroups = 4 * u64{kTailValues};
    return replicate < replicates ? kEarlyGroups / replicates * group : 0;
  }
};

// Pi's slices take some points of every replicate, and their cost hardly falls below this many of each.
inline constexpr u64 kLeastPiPoints = 8192;

struct CompileCounts {
  u64 compiles = 0;
  u64 cache_hits = 0;
  Seconds time{};
};

// Called once, on any thread, and perhaps before the call that it was passed to returns. An error of kind
// kUnavailable means that the device is lost; any other fails only the job.
template <class T>
using Callback = std::function<void(std::variant<T, Error>)>;

// A problem, ready to run on one device.
class Kernel {
 public:
  virtual ~Kernel() = default;

  // Samples a second on one worker, roughly. It sizes the first slices; later ones are sized by measurement.
  virtual double nominal_rate() const = 0;

  // A slice of fewer samples would end no sooner, however long this one takes. Were slices sized from the
  // rate of smaller ones, they would shrink without end.
  virtual u64 least_slice() const { return 1; }

  // Starts a slice without blocking. The tally depends only on the problem and the slice. The caller keeps
  // the kernel alive until `done`, and at most `Device::slots` slices in flight over all of a backend's
  // kernels.
  virtual void run(const Slice& slice, Callback<Tally> done) = 0;

  // Its job has ended, so the slices in flight may fail early.
  virtual void abandon() {}
};

// Whether even the kernel's least slice is long. A CPU runs such slices on threads of their own, so that they
// hold up no other. Up to `Device::workers` of them may be in flight, and they take none of the slots.
inline bool is_slow(const Kernel& kernel, const Device& device) {
  constexpr double kLongSeconds = 0.01;  // At the nominal rate. Some operands make it twenty times as long.
  return device.kind == DeviceKind::kCpu &&
         static_cast<double>(kernel.least_slice()) > kLongSeconds * kernel.nominal_rate();
}

// Calls to a backend and its kernels come one at a time, from any thread. Its destructor finishes or drops
// the work in flight, and no callback runs after it.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual const Device& device() const = 0;

  // Does not block. An error of kind kNoDevice means that this device cannot run such problems, and says why.
  virtual void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) = 0;

  // Unlike the rest, these two may be called at any time.
  virtual u64 memory_used() const { return 0; }  // Bytes in use in the device's own memory, if it has any.
  virtual CompileCounts compile_counts() const { return {}; }
};

struct Backends {
  std::vector<std::unique_ptr<Backend>> list;
  std::string why_no_gpu;        // For the error that a request for one gets.
  bool gpu_is_unusable = false;  // There is one, so a job that goes to the CPU for want of it is told why.
  std::string why_no_opencl;     // Likewise, for a request for OpenCL.
};

}  // namespace mcpi
