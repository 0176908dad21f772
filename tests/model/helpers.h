// Short ways to compile and run a model in a test.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.h"
#include "model/eval/evaluate.h"
#include "tests/model/invariants.h"

namespace mcpi::model {

inline Model checked(const Source& source) {
  Model model = compile(source);
  EXPECT_EQ(model.program.values, std::ssize(model.values)) << source.text;
  return model;
}

inline u32 word_at(double u) { return static_cast<u32>(u * 0x1p32); }

// All the results, with the coordinates at these points.
inline std::vector<double> results_at(const Model& model, const std::vector<double>& points) {
  EXPECT_EQ(std::ssize(points), model.program.dimension);
  std::vector<u32> words(model.program.dimension);
  for (std::size_t k = 0; k < std::min(words.size(), points.size()); ++k) words[k] = word_at(points[k]);
  return evaluate(model, words);
}

// The first result, with every coordinate at u.
inline double value_of(const std::string& text, double u = 0.5) {
  const Model model = checked({text});
  return evaluate(model, std::vector(model.program.dimension, word_at(u)))[0];
}

// The message, or "accepted".
inline std::string refusal_of(const Source& source) {
  try {
    compile(source);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::kBadInput);
    EXPECT_EQ(broken_promise(error.what()), "");
    return error.what();
  }
  return "accepted";
}

// The result that each of its statistics is about.
inline std::vector<int> results_of(const Report& report) {
  std::vector<int> results(report.statistics.size());
  std::ranges::transform(report.statistics, results.begin(), &Statistic::x);
  return results;
}

inline std::ptrdiff_t count_of(const Model& model, Op op) {
  return std::ranges::count(model.program.code, op, &Instruction::op);
}

inline std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace mcpi::model
