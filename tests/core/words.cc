// mcpi-words SAMPLER SEED: writes the words that pi takes, raw and without end, for a test battery.
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/point_stream.h"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: mcpi-words SAMPLER SEED");
  const mcpi::PointStream next =
      mcpi::point_stream({mcpi::sampler_named(argv[1]), std::stoull(argv[2])}, 2, 0, 0);
  std::vector<mcpi::u32> words(1 << 14);
  do {
    for (std::size_t i = 0; i < words.size(); i += 2) next(std::span(words).subspan(i, 2));
  } while (std::fwrite(words.data(), sizeof words[0], words.size(), stdout) == words.size());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
