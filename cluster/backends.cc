#include "cluster/backends.h"

#include <algorithm>
#include <mutex>

#include "cluster/encoding.h"
#include "cluster/shares.h"

namespace mcpi::cluster {
namespace {

// One of rank 0's own, under its name in the cluster.
class OwnBackend final : public Backend {
 public:
  OwnBackend(Device device, std::unique_ptr<Backend> inner)
      : device_(std::move(device)), inner_(std::move(inner)) {}

  const Device& device() const override { return device_; }
  u64 memory_used() const override { return inner_->memory_used(); }
  CompileCounts compile_counts() const override { return inner_->compile_counts(); }

  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    inner_->prepare(problem, std::move(done));
  }

 private:
  Device device_;
  std::unique_ptr<Backend> inner_;
};

class RemoteKernel final : public Kernel {
 public:
  RemoteKernel(Caller& caller, DeviceAddress address, std::shared_ptr<Caller::SharedProblem> problem,
               wire::Reply::Prepared prepared)
      : caller_(caller), address_(address), problem_(std::move(problem)), prepared_(std::move(prepared)) {}

  double nominal_rate() const override { return prepared_.nominal_rate(); }
  u64 least_slice() const override { return prepared_.least_slice(); }

  void run(const Slice& slice, Callback<Tally> done) override {
    caller_.call(address_, *problem_, &slice, [done = std::move(done)](const wire::Reply& reply) {
      reply.has_error() ? done(decode(reply.error())) : done(decode(reply.tally()));
    });
  }

 private:
  Caller& caller_;
  DeviceAddress address_;
  std::shared_ptr<Caller::SharedProblem> problem_;
  wire::Reply::Prepared prepared_;
};

class RemoteBackend final : public Backend {
 public:
  RemoteBackend(Device device, wire::Usage usage, Caller& caller, DeviceAddress address)
      : device_(std::move(device)), caller_(caller), address_(address), usage_(std::move(usage)) {}
  ~RemoteBackend() override { caller_.forget(address_); }

  const Device& device() const override { return device_; }

  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    const auto shared = caller_.share(problem, address_.rank);
    caller_.call(address_, *shared, nullptr,
                 [this, shared, done = std::move(done)](const wire::Reply& reply) {
                   if (reply.has_error()) {
                     done(decode(reply.error()));
                     return;
                   }
                   set_usage(reply.prepared().usage());
                   done(std::make_shared<RemoteKernel>(caller_, address_, shared, reply.prepared()));
                 });
  }

  // These are as of the start of the newest job, so that reading the metrics waits for no rank.
  u64 memory_used() const override {
    const std::lock_guard lock(mutex_);
    return usage_.memory_used();
  }

  CompileCounts compile_counts() const override {
    const std::lock_guard lock(mutex_);
    return {usage_.compiles(), usage_.cache_hits(), Seconds(usage_.compile_seconds())};
  }

 private:
  void set_usage(const wire::Usage& usage) {
    const std::lock_guard lock(mutex_);
    usage_ = usage;
  }

  Device device_;
  Caller& caller_;
  DeviceAddress address_;
  mutable std::mutex mutex_;
  wire::Usage usage_;
};

}  // namespace

Backends join_backends(Backends own, const std::vector<wire::Hello>& hellos, Caller& caller) {
  std::vector<Device> all;
  all.reserve(own.list.size() + hellos.size());
  for (const auto& backend : own.list) all.push_back(backend->device());
  for (const wire::Hello& hello : hellos) {
    for (const wire::Device& device : hello.devices()) all.push_back(decode(device));
  }

  Backends joined;
  if (std::ranges::count(all, DeviceKind::kGpu, &Device::kind) == 0) {
    joined.why_no_gpu = own.why_no_gpu;
    joined.gpu_is_unusable = own.gpu_is_unusable;
  }
  if (std::ranges::none_of(all, &Device::is_opencl)) joined.why_no_opencl = own.why_no_opencl;
  for (auto& backend : own.list) {
    Device device = in_cluster(backend->device(), 0, all);
    joined.list.push_back(std::make_unique<OwnBackend>(std::move(device), std::move(backend)));
  }
  for (int rank = 1; rank <= std::ssize(hellos); ++rank) {
    for (int index = 0; const wire::Device& device : hellos[rank - 1].devices()) {
      joined.list.push_back(std::make_unique<RemoteBackend>(
          in_cluster(decode(device), rank, all), device.usage(), caller, DeviceAddress{rank, index++}));
    }
  }
  return joined;
}

}  // namespace mcpi::cluster
