// What the engine does for models alone: checking them aside, and falling back to the CPU.
#include <thread>

#include "cpu/cpu_backend.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using test::model_request;
using test::only;
using test::submit;

// Its check runs to the limit of steps, and then refuses it.
Request slow_to_check() { return model_request("for i in 1:1e9 { for j in 1:1e9 { } }", 1); }

class GpuWithoutModels final : public Backend {
 public:
  const Device& device() const override { return device_; }
  void prepare(const Problem& /*problem*/, Callback<std::shared_ptr<Kernel>> done) override {
    done(Error(Error::Kind::kNoDevice, "there is no compiler"));
  }

 private:
  Device device_{.kind = DeviceKind::kGpu, .id = "gpu0", .name = "a GPU"};
};

class SlowInDoubles final : public Backend {
 public:
  SlowInDoubles() { device_.slow_doubles = true; }

  const Device& device() const override { return device_; }
  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    inner_->prepare(problem, std::move(done));
  }

 private:
  std::unique_ptr<Backend> inner_ = cpu::make_backend(1);
  Device device_ = inner_->device();
};

TEST(ModelEngine, AMistakeGoesToTheListenerAndFreesItsPlace) {
  Engine engine(only(cpu::make_backend(1)), {.max_jobs = 1});
  for (int i = 0; i < 20; ++i) {
    const auto job = submit(engine, model_request("sqr(2)", 1));
    EXPECT_THAT([&] { job->last(); }, test::throws(Error::Kind::kBadInput, "did you mean 'sqrt'"));
  }
}

TEST(ModelEngine, ACheckHoldsAPlaceButNoOtherJob) {
  Engine engine(only(cpu::make_backend(1)), {.max_jobs = 2});
  const auto slow = submit(engine, slow_to_check());
  EXPECT_EQ(submit(engine, model_request("2 + 2", 1))->last().summary.results.at(0).value, 4);
  const int active = engine.active_jobs();
  EXPECT_FALSE(slow->ended());
  EXPECT_EQ(active, 1);
  EXPECT_THAT([&] { slow->last(); }, test::throws(Error::Kind::kBadInput, "limit"));
}

TEST(ModelEngine, ACancelOrADrainDoesNotWaitForACheck) {
  Engine engine(only(cpu::make_backend(1)), {});
  const auto cancelled = std::make_shared<test::Recorder>();
  engine.cancel(engine.submit(slow_to_check(), cancelled));
  EXPECT_EQ(cancelled->last().stop_reason, StopReason::kCancelled);

  const auto drained = submit(engine, slow_to_check());
  engine.drain({});
  EXPECT_THAT([&] { drained->last(); }, test::throws(Error::Kind::kUnavailable, "shutting down"));
  while (engine.active_jobs() > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

TEST(ModelEngine, FallsBackToTheCpuUnlessAGpuWasNamed) {
  Backends backends = only(std::make_unique<GpuWithoutModels>());
  backends.list.push_back(std::make_unique<GpuWithoutModels>());
  backends.list.push_back(cpu::make_backend(1));
  Engine engine(std::move(backends), {});

  Request request = model_request("uniform(0, 1)", 100'000);
  const Estimate estimate = submit(engine, request)->last();
  EXPECT_EQ(estimate.device_kind, DeviceKind::kCpu);
  EXPECT_THAT(estimate.summary.warnings,
              testing::ElementsAre(testing::FieldsAre(Warning::Code::kCpuFallback, "",
                                                      testing::HasSubstr("no compiler"), testing::_,
                                                      testing::_, testing::_)));
  request.device = DeviceKind::kGpu;
  EXPECT_THAT([&] { submit(engine, request)->last(); }, test::throws(Error::Kind::kNoDevice, "no compiler"));
}

TEST(ModelEngine, AJobIsToldWhyAGpuIsUnusableUnlessItAskedForTheCpu) {
  Backends backends = only(cpu::make_backend(1));
  backends.why_no_gpu = "install a driver";
  backends.gpu_is_unusable = true;
  Engine engine(std::move(backends), {});

  Request piloted = model_request("x = uniform(0, 1); report m = median(x)", 100'000);
  for (const Request& request : {piloted, Request{.samples = 100'000}}) {
    EXPECT_THAT(
        submit(engine, request)->last().summary.warnings,
        testing::ElementsAre(testing::Field(&Warning::message, "this runs on the CPU: install a driver")));
  }
  piloted.device = DeviceKind::kCpu;
  EXPECT_THAT(submit(engine, piloted)->last().summary.warnings, testing::IsEmpty());
}

TEST(ModelEngine, SinglePrecisionIsSuggestedOnceToEachOwnerWhereDoublesAreSlow) {
  Engine engine(only(std::make_unique<SlowInDoubles>()), {});
  const auto warnings = [&](const Request& request, OwnerId owner) {
    const auto job = std::make_shared<test::Recorder>();
    engine.submit(request, job, {.id = owner});
    return job->last().summary.warnings;
  };
  const Request in_double = model_request("x = uniform(0, 1); report m = median(x)", 100'000);
  Request in_single = in_double;
  in_single.model = {in_double.model.value_or(ModelRequest()).source, Precision::kSingle};

  EXPECT_THAT(warnings({.samples = 100'000}, 1), testing::IsEmpty());
  EXPECT_THAT(warnings(in_single, 1), testing::IsEmpty());
  for (const OwnerId owner : {1, 2}) {
    EXPECT_THAT(warnings(in_double, owner), testing::ElementsAre(testing::AllOf(
                                                testing::Field(&Warning::code, Warning::Code::kSlowDoubles),
                                                testing::Field(&Warning::option, "precision"))));
    EXPECT_THAT(warnings(in_double, owner), testing::IsEmpty());
  }
}

TEST(ModelEngine, AReportThatEndsUndefinedFailsItsJobAndIsNeverSent) {
  Engine engine(only(cpu::make_backend(1)), {});
  Request request = model_request("out a = uniform(1, 2); report r = log(-mean(a))", kMaxSamples);
  request.time = Seconds(0.1);
  const auto job = submit(engine, request);
  EXPECT_THAT([&] { job->last(); },
              test::throws(Error::Kind::kBadInput, "'r' is not finite at mean(a) = 1."));
  EXPECT_THAT(job->estimates(), testing::IsEmpty());
}

TEST(ModelEngine, AHeavyModelWithManyReplicatesTakesOneAtATime) {
  u64 largest = 0;
  Request request = model_request("sum(i in 1:3000, exp(normal(0, 1)))", 64, Sampler::kSobol);
  request.replicates = 64;
  {
    Engine engine(only(cpu::make_backend(1)), {.on_slice = [&](const Device&, Sampler, u64 samples, Seconds) {
                    largest = std::max(largest, samples);
                  }});
    EXPECT_EQ(submit(engine, request)->last().summary.replicates, 64);
  }
  EXPECT_LE(largest, 8);
}

}  // namespace
}  // namespace mcpi
