#include "client/ui/assets.h"

#include <initializer_list>

namespace mcpi::ui {

std::span<const Asset> page_files() {
  static const std::initializer_list<Asset> kFiles = {
#include "client/ui/page.inc"
  };
  return kFiles;
}

std::span<const Asset> example_files() {
  static const std::initializer_list<Asset> kFiles = {
#include "client/ui/examples.inc"
  };
  return kFiles;
}

std::span<const Asset> library_files() {
  static const std::initializer_list<Asset> kFiles = {
#include "client/ui/libraries.inc"
  };
  return kFiles;
}

}  // namespace mcpi::ui
