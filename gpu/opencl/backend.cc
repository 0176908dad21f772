#include "gpu/opencl/backend.h"

#include <boost/crc.hpp>
#include <mutex>

#include "engine/quickened.h"
#include "gpu/model/compiler.h"
#include "gpu/opencl/context.h"
#include "gpu/opencl/fit.h"
#include "gpu/opencl/model_kernel.h"
#include "gpu/opencl/pi_kernel.h"
#include "gpu/opencl/source.h"

namespace mcpi::gpu::opencl {
namespace {

struct ModelModule final : Module {
  explicit ModelModule(cl::Program built) : program(std::move(built)) {}
  cl::Program program;
};

// OpenCL names no instruction set, and another driver may round another way. So this stands for both.
std::string architecture_of(const Facts& facts) {
  const std::string all = fmt::format("{}\n{}\n{}", facts.platform, facts.name, facts.driver);
  boost::crc_32_type checksum;
  checksum.process_bytes(all.data(), all.size());
  return fmt::format("cl_{:08x}", checksum.checksum());
}

class OpenClBackend final : public Backend {
 public:
  OpenClBackend(const Facts& facts, DeviceKind kind, int number)
      : facts_(facts),
        device_{.kind = kind,
                .id = fmt::format("opencl{}", number),
                .name = facts.name + " (OpenCL)",
                .architecture = architecture_of(facts),
                .slots = Context::kSlots,
                .slice_time = Seconds(facts.is_gpu ? 0.003 : 0.01),
                .may_hang = facts.is_gpu,
                .doubles = facts.doubles,
                .platform = facts.platform,
                .driver = facts.driver} {}

  ~OpenClBackend() override {
    if (compiler_) compiler_->forget(this);
  }

  const Device& device() const override { return device_; }

  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    start_threads();
    if (!problem.model) {
      load([this, problem] { return make_pi_kernel(context(), problem); }, std::move(done));
      return;
    }
    const Problem quick = quickened(problem, model::Runner::kCompiler);
    const auto fitted = attempt([&] { return fit(quick, facts_); });
    if (const Error* refusal = std::get_if<Error>(&fitted)) {
      done(*refusal);
      return;
    }
    const auto& shape = std::get<Shape>(fitted);
    const auto on_compiled = [this, quick, shape, done = std::move(done)](const auto& compiled) {
      load(
          [=, this] {
            if (const Error* error = std::get_if<Error>(&compiled)) throw Error(*error);
            const auto& module = static_cast<const ModelModule&>(*std::get<0>(compiled));
            return make_model_kernel(context(), quick, shape, module.program);
          },
          done);
    };
    compiler_->request(this, model_source(*quick.model, shape), device_.architecture, on_compiled,
                       problem.owner);
  }

  CompileCounts compile_counts() const override {
    const std::lock_guard lock(mutex_);
    return compiler_ ? compiler_->counts(this) : CompileCounts();
  }

  u64 memory_used() const override { return *held_; }

 private:
  void start_threads() {
    if (compiler_) return;
    const std::lock_guard lock(mutex_);
    loader_ = std::make_unique<TaskQueue>(1);
    compiler_ = std::make_unique<Compiler>(
        CompilerOptions{.build = [this](const std::string& source, const std::string&) {
          return Built{std::make_shared<ModelModule>(context().build(source))};
        }});
  }

  template <class Make>
  void load(Make make, Callback<std::shared_ptr<Kernel>> done) {
    loader_->push([make = std::move(make), done = std::move(done)] {
      done(attempt([&] { return checked("loading a job", make); }));
    });
  }

  // A card that can't be opened, perhaps for want of permission, leaves its jobs to the CPU.
  Context& context() {
    const std::lock_guard lock(opening_);
    try {
      return context_ ? *context_ : context_.emplace(facts_, held_);
    } catch (const cl::Error& error) {
      throw error_of(error, fmt::format("opening {}", facts_.name), Error::Kind::kNoDevice);
    }
  }

  Facts facts_;
  Device device_;
  HeldBytes held_ = std::make_shared<HeldBytes::element_type>();
  std::mutex opening_;
  std::optional<Context> context_;
  mutable std::mutex mutex_;           // For the calls that may come at any time.
  std::unique_ptr<TaskQueue> loader_;  // So that a cached model never waits for a new one's compile.
  std::unique_ptr<Compiler> compiler_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const Facts& facts, DeviceKind kind, int number) {
  return std::make_unique<OpenClBackend>(facts, kind, number);
}

}  // namespace mcpi::gpu::opencl
