// The CPU backend, described as any device.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cpu/cpu_backend.h"
#include "engine/backend.h"

namespace mcpi::test {

// Without doubles, it turns down every model.
class DisguisedBackend final : public Backend {
 public:
  explicit DisguisedBackend(Device device) : device_(std::move(device)) {
    device_.slice_time = inner_->device().slice_time;
  }

  const Device& device() const override { return device_; }

  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    if (problem.model && !device_.doubles) {
      done(Error(Error::Kind::kNoDevice, "it has no doubles"));
    } else {
      inner_->prepare(problem, std::move(done));
    }
  }

 private:
  std::unique_ptr<Backend> inner_ = cpu::make_backend(1);
  Device device_;
};

// Its id is its name and its architecture too.
inline Device plain_device(DeviceKind kind, const std::string& id) {
  return {.kind = kind, .id = id, .name = id, .architecture = id};
}

inline Device opencl_device(DeviceKind kind, const std::string& id) {
  Device device = plain_device(kind, id);
  device.platform = "a platform";
  device.driver = "1.2";
  return device;
}

inline Backends disguised(const std::vector<Device>& devices) {
  Backends backends;
  for (const Device& device : devices) backends.list.push_back(std::make_unique<DisguisedBackend>(device));
  return backends;
}

}  // namespace mcpi::test
