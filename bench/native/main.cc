// mcpi-bench-peers PEER PROBLEM double|single: runs a native peer for scripts/bench.
//
// It prints the names of the peer's forms, and then answers each line "FORM SAMPLES SEED" of stdin, where
// FORM is an index into those. Each line of output is JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <exception>
#include <iostream>

#include "bench/native/peers.h"

namespace mcpi::bench {
namespace {

Forms find_forms(std::string_view peer, std::string_view problem, [[maybe_unused]] bool single) {
  if (peer == "loop") return plain_loop(problem);
  if (peer == "random123") return random123_loop();
#ifdef MCPI_HAS_CUDA
  return peer == "kernel" ? model_kernels(problem, single) : pi_kernels(peer);
#else
  return {};
#endif
}

void answer_runs(const Forms& forms) {
  std::vector<Run> runs(forms.size());
  std::size_t form = 0;
  std::uint64_t samples = 0;
  std::uint64_t seed = 0;
  // Reading std::cin flushes stdout.
  while (std::cin >> form >> samples >> seed) try {
      if (!runs.at(form)) runs[form] = forms[form].set_up();
      const auto start = std::chrono::steady_clock::now();
      const Answer answer = runs[form](samples, seed);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      std::cout << fmt::format(R"({{"seconds": {}, "samples": {}, "value": {}, "error": {}}})", time.count(),
                               answer.samples, answer.value, answer.error)
                << '\n';
    } catch (const std::exception& error) {
      std::cout << fmt::format(R"({{"failure": {:?}}})", std::string_view(error.what())) << '\n';
    }
}

}  // namespace
}  // namespace mcpi::bench

int main(int argc, char** argv) try {
  using namespace mcpi::bench;
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  const Forms forms = words.size() == 3 ? find_forms(words[0], words[1], words[2] == "single") : Forms();
  if (forms.empty()) {
    std::fputs("usage: mcpi-bench-peers PEER PROBLEM double|single, for a peer in this build\n", stderr);
    return 2;
  }
  std::vector<std::string> names;
  for (const Form& form : forms) names.push_back(form.name);
  std::cout << fmt::format("{}\n", names);
  answer_runs(forms);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mcpi-bench-peers: %s\n", error.what());
  return 1;
}
