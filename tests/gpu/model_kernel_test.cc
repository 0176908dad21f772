// The paths of a model's kernel that the conformance suite's models don't reach, against the CPU's tallies.
#include <gtest/gtest.h>

#include <cmath>

#include "cpu/cpu_backend.h"
#include "engine/job/job.h"
#include "engine/job/model_problem.h"
#include "gpu/cuda_backend.h"
#include "gpu/model/normal_tables.h"
#include "gpu/model/shape.h"
#include "tests/support/await.h"
#include "tests/support/models.h"

namespace mcpi::gpu {
namespace {

class GpuModel : public testing::Test {
 protected:
  void SetUp() override {
    if (backends.list.empty()) GTEST_SKIP() << backends.why_no_gpu;
  }

  Backend& gpu() { return *backends.list[0]; }

  static std::shared_ptr<Kernel> prepare(Backend& backend, const model::Source& source,
                                         const Sampling& sampling = {},
                                         Precision precision = Precision::kDouble) {
    const Problem problem{sampling, std::make_shared<ModelProblem>(make_model_problem(source, precision))};
    return test::await<std::shared_ptr<Kernel>>([&](const auto& done) { backend.prepare(problem, done); });
  }

  static Tally run(Kernel& kernel, const Slice& slice) {
    return test::await<Tally>([&](const auto& done) { kernel.run(slice, done); });
  }

  // Of the slice's last replicate.
  static ModelMoments total(Kernel& kernel, const Slice& slice) {
    return test::total_of(run(kernel, slice), slice, slice.replicates - 1);
  }

  void expect_cpu_tally(const std::string& text, const Slice& slice, Sampler sampler = Sampler::kPhilox) {
    SCOPED_TRACE(text.substr(0, 200));
    const auto cpu = cpu::make_backend(1);
    const Slice last{slice.begin, slice.end, slice.first_replicate + slice.replicates - 1};
    const ModelMoments truth = total(*prepare(*cpu, {text}, {sampler, 3}), last);
    const ModelMoments found = total(*prepare(gpu(), {text}, {sampler, 3}), slice);
    ASSERT_EQ(found.results.size(), truth.results.size());
    ASSERT_EQ(found.pairs.size(), truth.pairs.size());
    for (std::size_t i = 0; i < truth.results.size(); ++i) expect_close(found.results[i], truth.results[i]);
    for (std::size_t i = 0; i < truth.pairs.size(); ++i) {
      const double expected = products(truth.pairs[i]);
      EXPECT_NEAR(products(found.pairs[i]), expected, 1e-8 * std::abs(expected));
    }
  }

  static double products(const CoMoments& pair) { return pair.products * pair.unit_x * pair.unit_y; }

  static void expect_close(const Moments& found, const Moments& truth) {
    EXPECT_EQ(found.count, truth.count);
    EXPECT_EQ(found.first_not_finite, truth.first_not_finite);
    if (truth.first_not_finite != kAllFinite) return;
    const double tolerance = 1e-9 * std::max(-truth.min, truth.max);
    EXPECT_EQ(found.nonzero, truth.nonzero);
    EXPECT_NEAR(found.mean, truth.mean, tolerance);
    EXPECT_NEAR(found.standard_deviation(), truth.standard_deviation(), tolerance);
  }

  Backends backends = open_cuda({}).backends;
};

TEST_F(GpuModel, GathersManyResultsAndPairs) {
  const std::string text =
      "z = normal(0, 1); out a = z; out b = z^3; out c = exp(z); out d = z > 0; out f = max(z, 1); out g = "
      "tanh(z)\n"
      "out h = 2 * z; report r = mean(a) + mean(b) + mean(c) + mean(d) + mean(f) + mean(g) + mean(h)\n"
      "for k in 1:240 { out p[k] = log(z + 2 + k / 20) }";
  expect_cpu_tally(text, {0, 5001});
  expect_cpu_tally(text, {0, 5001}, Sampler::kSfc32);
}

TEST_F(GpuModel, WritesSmallAndLargeTables) {
  for (const int cells : {6, 4096}) {
    expect_cpu_tally(fmt::format("const n = {}; a = zeros(n); b = zeros(n)\n"
                                 "for i in 1:n {{ a[i] = normal(0, 1) }}\n"
                                 "k = integer(1, n); b[k] = 5; out x = a[k] + b[integer(1, n)] + b[k]\n"
                                 "b[if(a[1] > 2, 0, 1)] = 1; out y = b[2]",
                                 cells),
                     {0, 9001});
  }
}

TEST_F(GpuModel, DrawsPoissonCountsWithAndWithoutTables) {
  expect_cpu_tally(
      "param small = 0.001; param large = 1e9; out a = poisson(small); out b = poisson(50); out c = "
      "poisson(large)\n"
      "out d = poisson(50); out f = poisson(1e6); out g = poisson(uniform(0, 100))",
      {0, 100'000});
}

// Each model has one result, which a thread takes four samples at a time, and then a second.
TEST_F(GpuModel, DividesAndExponentiatesAtTheEndsOfTheRange) {
  for (const std::string text :
       {"out y = log(exp(uniform(-720, 709)))", "out y = 1 / (1 + exp(uniform(-2000, 2000)))",
        "out y = exp(-1 / (uniform(0, 1) < 0.5))",
        "x = 10^uniform(-320, 308); out y = (x / x == 1) + x / 1e308",
        "k = integer(-1000, 1000); d = integer(1, 1000); out y = k * d / d == k",
        "out y = exp(0 / (uniform(0, 1) < 0.999))"}) {
    expect_cpu_tally(text, {0, 20'001});
    expect_cpu_tally(text + "; out other = uniform(0, 1)", {0, 20'001});
  }
}

// Runs of 1,024, 341, 113, 16, 10 and one sample, in slices that begin and end inside runs and leaves.
TEST_F(GpuModel, TakesSfc32sRunsWhole) {
  for (const int dimensions : {1, 3, 9, 64, 100, 600}) {
    const std::string text = fmt::format("y = sum(j in 1:{}, j * uniform(0, 1)); out own = y", dimensions);
    for (const char* more : {"", "; out other = y^2"})
      expect_cpu_tally(text + more, {1 << 14, 170'001}, Sampler::kSfc32);
  }
}

// Each would hold too many registers, or compile for too long, with two samples to a thread.
TEST_F(GpuModel, TakesOneSampleAtATimeWithEverySampler) {
  std::string text;
  std::string loop = "for i in 1:41 { z = normal(0, 1)\n";
  for (int k = 0; k < 45; ++k) {
    text += fmt::format("s{} = 0\n", k);
    loop += fmt::format("s{0} = s{0} * 0.{0}1 + z + s{1} / 64\n", k, (k + 1) % 45);
  }
  text += loop + "}\ns0";
  ASSERT_EQ(shape_of(make_model_problem({text}, Precision::kDouble), {}).width, 1);
  for (const SamplerInfo& sampler : kSamplers) expect_cpu_tally(text, {0, 5001}, sampler.sampler);
}

TEST_F(GpuModel, FunctionsAreWithinTheirUlpsInSinglePrecision) {
  for (const auto& [function, range, ulps] : {std::tuple{"exp", "-10, 10", 3.5},
                                              {"exp", "-87, 88", 7},
                                              {"sin", "-10, 10", 2.5},
                                              {"cos", "-10, 10", 2.5},
                                              {"cos", "-40000, 40000", 2.5},
                                              {"sqrt", "0, 4", 0.5}}) {
    const std::string text = fmt::format("x = uniform({}); out a = x; out b = {}(x)", range, function);
    const Problem problem{
        .model = std::make_shared<ModelProblem>(make_model_problem({text}, Precision::kSingle)),
        .rows = true};
    const auto kernel =
        test::await<std::shared_ptr<Kernel>>([&](const auto& done) { gpu().prepare(problem, done); });
    const std::vector<double> rows = run(*kernel, {0, 1 << 20}).rows;
    const model::Operation& operation =
        *std::ranges::find(model::kOperations, std::string_view(function), &model::Operation::name);
    double worst = 0;
    for (std::size_t i = 0; i < rows.size(); i += 2) {
      const double truth = operation.value(rows[i], 0, 0);
      worst = std::max(worst, std::abs(rows[i + 1] - truth) / std::ldexp(0x1p-23, std::ilogb(truth)));
    }
    RecordProperty(fmt::format("{} on {}", function, range), fmt::format("{:.2f}", worst));
    EXPECT_LE(worst, ulps) << text;
  }
}

// Bins are whole numbers, so a long slice's copies of them add up to just what short slices give.
TEST_F(GpuModel, WeightedBinsAreTheSameInAnySlices) {
  const Request request = test::model_request(test::kWeightedModel, 1 << 22);
  std::vector<std::string> bits;
  for (const u64 size : {1 << 16, 1 << 22}) {
    auto job = std::make_shared<Job>(make_plan(request, {}), "");
    for (;; job = job->learn()) {
      const auto kernel = test::await<std::shared_ptr<Kernel>>(
          [&](const auto& done) { gpu().prepare(job->problem(), done); });
      while (job->has_work()) {
        const Job::Work work = job->take(size);
        job->deliver(work, run(*kernel, work.slice));
      }
      if (!job->is_pilot()) break;
    }
    bits.push_back(test::bits_of(job->estimate({}, Seconds(1), StopReason::kSamples).summary));
  }
  EXPECT_EQ(bits[0], bits[1]);
}

TEST_F(GpuModel, RunsALargeProgramWithEverySampler) {
  std::string text = "s = 0\n";
  for (int i = 0; i < 70; ++i) text += "s = sin(s) + normal(0, 1) * exponential(2)^0.3\n";
  for (const SamplerInfo& sampler : kSamplers) expect_cpu_tally(text + "s", {0, 1001}, sampler.sampler);
}

TEST_F(GpuModel, RunsLoopsWhoseBoundsArePowers) {
  expect_cpu_tally("sum(level in 1:4, sum(k in 1:5^level, normal(0, 1)))", {0, 1001}, Sampler::kLattice);
}

TEST_F(GpuModel, TakesManyReplicatesInAllOfSobolsDimensions) {
  expect_cpu_tally("sum(j in 1:3667, uniform(0, 1) * j)", {0, 70, 2, 120}, Sampler::kSobol);
  expect_cpu_tally("uniform(0, 1)^2", {0, 3, 0, kMaxSliceReplicates}, Sampler::kSobol);
}

// The least and greatest of a replicate's draws are single values, which lie further into the tails the more
// points it has.
TEST_F(GpuModel, NormalsMatchTheHosts) {
  const NormalTables tables = make_normal_tables();
  for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
    const auto uniform = prepare(gpu(), {"uniform(0, 1)"}, {Sampler::kSobol, 1});
    const auto normal = prepare(gpu(), {"normal(0, 1)"}, {Sampler::kSobol, 1}, precision);
    double worst = 0;
    for (const u64 points : {1, 4, 64, 1024, 16384}) {
      const Slice slice{0, points, 0, 2048};
      const Tally cells = run(*uniform, slice);
      const Tally draws = run(*normal, slice);
      for (u32 r = 0; r < slice.replicates; ++r) {
        for (const auto end : {&Moments::min, &Moments::max}) {
          const auto word = static_cast<u32>(cells.moments.at(r).*end * 0x1p32);
          const double found = draws.moments.at(r).*end;
          worst = std::max(worst, std::abs(found / normal_from_nodes(tables.nodes.data(), word) - 1));
        }
      }
    }
    RecordProperty(precision == Precision::kDouble ? "double" : "single", fmt::format("{:.2g}", worst));
    EXPECT_LT(worst, precision == Precision::kDouble ? 1e-13 : 1e-6);
  }
}

TEST_F(GpuModel, CompilesOnceForAnySeedParamsAndData) {
  for (const double value : {1, 2, 3}) {
    const model::Source source{"param a = 0; param y[]; a + y[250000] + 0 * uniform(0, 1)",
                               {},
                               {{"a", value}},
                               {{"y", std::vector(250'000, value)}}};
    const auto kernel = prepare(gpu(), source, {Sampler::kPhilox, static_cast<u64>(value)});
    EXPECT_EQ(total(*kernel, {0, 100}).results[0].mean, 2 * value);
  }
  EXPECT_EQ(gpu().compile_counts().compiles, 1);
  EXPECT_EQ(gpu().compile_counts().cache_hits, 2);
}

}  // namespace
}  // namespace mcpi::gpu
