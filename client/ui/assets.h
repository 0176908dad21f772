// The files that are compiled in.
#pragma once

#include <span>

namespace mcpi::ui {

struct Asset {
  const char* name;
  const char* text;
};

std::span<const Asset> page_files();
std::span<const Asset> example_files();

// The editor and the charts. There are none if the build did not find them.
std::span<const Asset> library_files();

}  // namespace mcpi::ui
