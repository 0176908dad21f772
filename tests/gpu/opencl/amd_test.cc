// The programs, through clang and AMD's own library of built-in functions to machine code. None of it is run.
#include <gtest/gtest.h>

#include <cstdio>
#include <filesystem>

#include "engine/job/tile.h"
#include "gpu/opencl/fit.h"
#include "gpu/opencl/source.h"
#include "tests/model/probes.h"
#include "tests/support/language_models.h"
#include "tests/support/models.h"
#include "tests/support/plain_tally.h"

namespace mcpi::gpu::opencl {
namespace {

constexpr const char* kClang = "/usr/bin/clang-19";
constexpr const char* kRocmLibrary = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";

class OpenClForAmd : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kClang) || !std::filesystem::exists(kRocmLibrary))
      GTEST_SKIP() << "scripts/setup check installs clang and ROCm's library";
  }

  // They take turns between a card that runs 64 work-items in step, and one that runs 32.
  void expect_to_compile(const std::string& source) {
    const std::string command = fmt::format(
        "{} -x cl -cl-std=CL1.2 -O2 -Wall -Wno-unused -Wno-tautological-compare -pedantic -Werror "
        "-Wno-pass-failed "
        "--target=amdgcn-amd-amdhsa -mcpu={} "
        "--rocm-device-lib-path={} -Xclang -cl-ext={}cl_khr_fp64 -c - -o /dev/null",
        kClang, turn++ % 2 == 0 ? "gfx90a" : "gfx1030", kRocmLibrary, facts.doubles ? "+" : "-");
    std::FILE* const clang = popen(command.c_str(), "w");
    std::fputs(whole_source(source, facts).c_str(), clang);
    EXPECT_EQ(pclose(clang), 0) << source.substr(0, 500);
  }

  void expect_to_compile(const Problem& problem) {
    expect_to_compile(model_source(*problem.model, fit(problem, facts)));
  }

  Facts facts{.doubles = true,
              .wide_atomics = true,
              .exact_division = true,
              .memory = 1 << 30,
              .largest_buffer = 1 << 30};
  int turn = 0;
};

TEST_F(OpenClForAmd, TheFixedProgramsCompile) {
  for (const SamplerInfo& sampler : kSamplers) expect_to_compile(pi_source(sampler.sampler));
  expect_to_compile(axes_source());
  for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
    expect_to_compile(sums_source(precision, precision == Precision::kDouble ? 1 << 14 : 16));
    expect_to_compile(bins_source(precision));
  }
}

TEST_F(OpenClForAmd, EveryOperationCompiles) {
  for (const model::Probe& probe : model::make_probes()) {
    const u64 tile = tile_samples(probe.model.program, probe.precision);
    expect_to_compile({{},
                       std::make_shared<ModelProblem>(ModelProblem{
                           .model = probe.model, .precision = probe.precision, .tile_samples = tile})});
  }
}

TEST_F(OpenClForAmd, EverySamplerAndKindOfTableCompiles) {
  for (const test::NamedModels& models :
       {test::leaving_models(), test::table_models(), test::wide_models()}) {
    for (const auto& [name, source] : models)
      expect_to_compile(test::problem_of(source, {kSamplers.at(turn % kSamplers.size()).sampler}));
  }
}

// The compiler then refuses the type, and even a literal of it.
TEST_F(OpenClForAmd, WhatADeviceWithoutDoublesTakesHasNone) {
  facts = {};
  for (const SamplerInfo& sampler : kSamplers) {
    expect_to_compile(pi_source(sampler.sampler));
    expect_to_compile(
        test::problem_of({"over x = 0:1; sqrt(exponential(2)) / cos(x) + 0.1 * (normal(0, 1) > 1)"},
                         {sampler.sampler}, Precision::kSingle));
  }
  expect_to_compile(axes_source());
  expect_to_compile(sums_source(Precision::kSingle, 1 << 14));
}

}  // namespace
}  // namespace mcpi::gpu::opencl
