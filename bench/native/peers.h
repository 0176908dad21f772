// The peers that are written in C++ and CUDA. They share no code with mcpi.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mcpi::bench {

struct Answer {
  double value;
  std::uint64_t samples;  // Those asked for, rounded up to a whole batch.
  double error = 0;       // The standard error, where the peer finds it.
};

using Run = std::function<Answer(std::uint64_t samples, std::uint64_t seed)>;

// One way to write a peer.
struct Form {
  std::string name;
  std::function<Run()> set_up;  // It is not timed.
};

using Forms = std::vector<Form>;

// Each gives no forms for a name that it does not know.
Forms plain_loop(std::string_view problem);
Forms random123_loop();

// These exist only in a build with CUDA.
Forms pi_kernels(std::string_view peer);
Forms model_kernels(std::string_view problem, bool single);

}  // namespace mcpi::bench
