// A libFuzzer target, for scripts/fuzz: any text gives a sound program or a clean message. A program that the
// verifier rejects shows as another kind of error.
#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "core/error.h"
#include "model/eval/evaluate.h"
#include "model/eval/report.h"
#include "tests/model/invariants.h"

namespace mcpi::model {
namespace {

constexpr int kLargestFuzzedCost = 10'000;

void require_none(const std::string& broken) {
  if (broken.empty()) return;
  fmt::print(stderr, "broken promise: {}\n", broken);
  std::abort();
}

// What comes before a '`' is a variable of the command line.
Source source_from(std::string text) {
  Source source;
  if (const std::size_t at = text.find('`'); at != std::string::npos) {
    source.variables.push_back(text.substr(0, at));
    text.erase(0, at + 1);
  }
  if (text.find("param y[]") != std::string::npos) source.data.push_back({"y", {0.5, -1, 2, 0}});
  if (text.find("param m[,]") != std::string::npos) source.data.push_back({"m", {2, 1, 1, 3}, 2});
  source.text = std::move(text);
  return source;
}

void exercise(const Model& model) {
  const Program& program = model.program;
  if (program.cost > kLargestFuzzedCost) return;
  const std::vector<u32> words(program.dimension, 0x9e3779b9);
  const std::vector<double> values = evaluate(model, words);
  const std::vector<double> others = evaluate(model, std::vector<u32>(program.dimension, 7));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) continue;
    if (program.results[i].constant && values[i] != others[i]) require_none("a constant that varies");
    if (program.results[i].indicator && values[i] != 0 && values[i] != 1)
      require_none("an indicator that is not 0 or 1");
  }
  require_none(broken_promise(describe_fault(model, words, 0)));
  for (const Report& report : program.reports)
    linearize(report, model.values, std::vector(report.inputs.size(), values[0]));
}

}  // namespace
}  // namespace mcpi::model

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace mcpi::model;
  try {
    exercise(compile(source_from({data, data + size})));
  } catch (const mcpi::Error& error) {
    require_none(error.kind() == mcpi::Error::Kind::kBadInput ? broken_promise(error.what())
                                                              : "another kind of error");
  }
  return 0;
}
