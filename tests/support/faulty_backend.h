// The CPU backend, until it stalls or fails as a GPU may.
#pragma once

#include <cstdint>
#include <memory>

#include "cpu/cpu_backend.h"
#include "engine/backend.h"

namespace mcpi::test {

enum class Fault : std::uint8_t { kStall, kLoseDevice, kFailSlice };

// The fault strikes every slice that reaches past `first_bad_sample`, so small jobs still run.
class FaultyBackend final : public Backend {
 public:
  FaultyBackend(Fault fault, u64 first_bad_sample) : fault_(fault), first_bad_sample_(first_bad_sample) {
    device_.may_hang = true;
  }

  const Device& device() const override { return device_; }

  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    inner_->prepare(problem, [this, done](auto kernel) {
      done(std::make_shared<FaultyKernel>(std::get<0>(kernel), *this));
    });
  }

 private:
  struct FaultyKernel final : Kernel {
    FaultyKernel(std::shared_ptr<Kernel> wrapped, const FaultyBackend& owner)
        : inner(std::move(wrapped)), backend(owner) {}

    double nominal_rate() const override { return inner->nominal_rate(); }
    u64 least_slice() const override { return inner->least_slice(); }

    void run(const Slice& slice, Callback<Tally> done) override {
      if (slice.end <= backend.first_bad_sample_) {
        inner->run(slice, std::move(done));
      } else if (backend.fault_ != Fault::kStall) {
        done(Error(backend.fault_ == Fault::kLoseDevice ? Error::Kind::kUnavailable : Error::Kind::kFailed,
                   "a planted fault"));
      }
    }

    std::shared_ptr<Kernel> inner;
    const FaultyBackend& backend;
  };

  Fault fault_;
  u64 first_bad_sample_;
  std::unique_ptr<Backend> inner_ = cpu::make_backend(1);
  Device device_ = inner_->device();
};

}  // namespace mcpi::test
