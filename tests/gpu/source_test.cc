// Generated kernels, through NVRTC. None of this needs a GPU.
#include "gpu/model/source.h"

#include <gmock/gmock.h>

#include "engine/job/model_problem.h"
#include "engine/job/tile.h"
#include "gpu/model/nvrtc.h"
#include "tests/model/probes.h"
#include "tests/model/random_model.h"
#include "tests/support/hard_models.h"
#include "tests/support/jobs.h"
#include "tests/support/language_models.h"
#include "tests/support/models.h"

namespace mcpi::gpu {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string source_of(const model::Source& source, Sampler sampler = Sampler::kPhilox,
                      Precision precision = Precision::kDouble) {
  const ModelProblem problem = make_model_problem(source, precision);
  return generate_source(problem, shape_of(problem, {sampler}));
}

// Five turns take every sampler, and ten take each in both precisions.
void expect_to_compile(const model::Source& source, std::size_t turn, const std::string& target = "sm_90") {
  SCOPED_TRACE(source.text.substr(0, 2000));
  const Precision precision = turn % 2 == 0 ? Precision::kDouble : Precision::kSingle;
  const Sampler sampler = kSamplers.at(turn % kSamplers.size()).sampler;
  EXPECT_THAT(compile_to_cubin(source_of(source, sampler, precision), target), StartsWith("\177ELF"));
}

std::string chain(std::string_view statement, int times) {
  std::string text = "s = uniform(1, 2)\n";
  for (int i = 0; i < times; ++i) text += fmt::format("{}\n", statement);
  return text + "s";
}

TEST(GeneratedSource, CompilesForEveryExample) {
  std::size_t turn = 0;
  for (const char* name : {"asian", "queue", "basket", "delta", "failure", "heston_barrier", "keister",
                           "poisson", "posterior", "product_peak", "strikes", "triangle"}) {
    expect_to_compile(test::example(name).source, turn++);
  }
}

TEST(GeneratedSource, CompilesForEveryOperationInEveryType) {
  for (const model::Probe& probe : model::make_probes()) {
    const ModelProblem problem{.model = probe.model,
                               .precision = probe.precision,
                               .tile_samples = tile_samples(probe.model.program, probe.precision)};
    EXPECT_THAT(compile_to_cubin(generate_source(problem, shape_of(problem, {})), "sm_90"),
                StartsWith("\177ELF"));
  }
}

TEST(GeneratedSource, CompilesForRandomModelsOnTheOldestAndANewArchitecture) {
  for (u64 seed = 0; seed < 4; ++seed) {
    expect_to_compile(model::random_model(seed).source, seed, seed < 2 ? "sm_75" : "sm_120");
  }
}

TEST(GeneratedSource, CallsCostlyOperationsInALargeModel) {
  const model::Source source{chain("s = s^normal(0, 1)", 30)};
  EXPECT_THAT(source_of(source), HasSubstr("#define MCPI_COMPACT 1"));
  for (std::size_t turn = 0; turn < kSamplers.size(); ++turn) expect_to_compile(source, turn);
}

TEST(GeneratedSource, CompilesEveryKindOfBins) {
  for (std::size_t turn = 0; const auto& [name, source] : test::binning_models()) {
    expect_to_compile(source, turn, turn % 2 == 0 ? "sm_75" : "sm_90");
    ++turn;
  }
}

TEST(GeneratedSource, CompilesEveryChangeOfVariables) {
  const model::Model draft = model::compile_draft({test::models_to_change().at(1)}, model::Aim::kEstimates);
  for (const model::Method& method : test::arbitrary_methods(draft.program)) {
    const ModelProblem problem =
        make_model_problem(model::finish(draft, method, Precision::kDouble), Precision::kDouble);
    EXPECT_THAT(compile_to_cubin(generate_source(problem, shape_of(problem, {Sampler::kSobol})), "sm_90"),
                StartsWith("\177ELF"));
  }
}

TEST(GeneratedSource, LeavesLoopsWithEverySampler) {
  const model::Source source = test::leaving_models().at("nested");
  EXPECT_THAT(source_of(source), HasSubstr("warp_has_left"));
  for (std::size_t turn = 0; turn < kSamplers.size(); ++turn) expect_to_compile(source, turn);
}

TEST(GeneratedSource, CompilesForTablesAndManyResults) {
  std::size_t turn = 0;
  for (const test::NamedModels& models :
       {test::table_models(), test::wide_models(), test::largest_models()}) {
    for (const auto& [name, source] : models) expect_to_compile(source, turn++);
  }
}

TEST(GeneratedSource, CompilesPastAQuasiRandomSamplersDimensions) {
  for (const Sampler sampler : {Sampler::kSobol, Sampler::kLattice}) {
    const std::string source =
        source_of({"for j in 1:20000 { if bernoulli(0.5) { break } }; uniform(0, 1)"}, sampler);
    EXPECT_THAT(source, HasSubstr("Padded<"));
    EXPECT_THAT(compile_to_cubin(source, "sm_90"), StartsWith("\177ELF"));
  }
}

TEST(GeneratedSource, CompilesEveryWayThroughSfc32sRuns) {
  for (const auto& [name, points] :
       {std::pair{"keister", "Sfc32Runs<1>"}, std::pair{"asian", "Sfc32Runs<4>"}}) {
    const std::string source = source_of(test::example(name).source, Sampler::kSfc32, Precision::kSingle);
    EXPECT_THAT(source, testing::AllOf(HasSubstr(points), HasSubstr("SharedCubics")));
    EXPECT_THAT(compile_to_cubin(source, "sm_75"), StartsWith("\177ELF"));
  }
}

TEST(GeneratedSource, TakesOneSampleAtATimeOfWhatWouldNotFitOtherwise) {
  for (const std::string& text :
       {chain("s = s^s", 900), std::string("s = uniform(1, 2); for i in 1:200000 { s = s^(1 / s) }; s")}) {
    EXPECT_THAT(source_of({text}), HasSubstr("kWidth = 1;"));
  }
}

TEST(GeneratedSource, HoldsNoTextOfTheModel) {
  const model::Source awkward{
      "param float = 3; param lambda[]  # */ asm(\"trap;\");\n"
      "over int = 0:1; out __global__ = float * int + lambda[2]",
      {},
      {},
      {{"lambda", {1, 2}}}};
  const model::Source plain{
      "param a = 3; param b[]; over x = 0:1; out y = a * x + b[2]", {}, {}, {{"b", {1, 2}}}};
  EXPECT_EQ(source_of(awkward), source_of(plain));
}

TEST(GeneratedSource, IsTheSameForOtherParamsAndData) {
  model::Source source = test::example("posterior").source;
  const std::string before = source_of(source);
  source.settings = {{"sigma", 2}};
  source.data[0].values[7] = 1;
  EXPECT_EQ(source_of(source), before);
}

TEST(GeneratedSource, DoesNotGrowWithTheSteps) {
  model::Source source = test::example("heston_barrier").source;
  const std::size_t daily = source_of(source).size();
  source.settings = {{"steps", 50'000}};
  EXPECT_LT(source_of(source).size(), daily + 100);
}

TEST(GeneratedSource, DoesNotGrowWithTheResults) {
  for (const std::string text : {"const n = 300; out y = normal(zeros(n), 1)",
                                 "const n = 300; for k in 1:n { out y[k] = normal(k, 1) }"}) {
    EXPECT_LT(source_of({text, {}, {{"n", 10'000}}}).size(), source_of({text}).size() + 100) << text;
  }
}

TEST(GeneratedSource, IsRefusedWhereItWouldHoldUpTheCompilerOrTheDevice) {
  const auto refuses = [](const std::string& text, const std::string& cause) {
    EXPECT_THAT([&] { source_of({text}); }, test::throws(Error::Kind::kNoDevice, cause));
  };
  refuses(chain("s = s^s", 9000), "too long to compile");
  refuses("s = uniform(1, 2); for i in 1:400000 { s = s^(1 / s) }; s", "hold a GPU for too long");
  refuses("a = [1, 2, 3]; sum(i in 1:9, a[floor(log(i)) + 1] * normal(0, 1))", "may round another way");
}

TEST(Nvrtc, NamesItsFile) {
  EXPECT_THAT(nvrtc_file().filename().string(), StartsWith("libnvrtc.so"));
  EXPECT_TRUE(std::filesystem::exists(nvrtc_file()));
}

TEST(Nvrtc, SaysThatItDoesNotKnowAnArchitecture) {
  EXPECT_THAT([] { compile_to_cubin(source_of({"1"}), "sm_11"); },
              test::throws(Error::Kind::kNoDevice, "sm_11"));
}

}  // namespace
}  // namespace mcpi::gpu
