// Tells whether two drivers reach the same card.
#pragma once

#include <optional>

#include "core/portable.h"

namespace mcpi::gpu {

inline constexpr u32 kNvidia = 0x10DE;
inline constexpr int kCuda = -1;

struct PciAddress {
  u32 domain = 0;
  u32 bus = 0;
  u32 device = 0;

  bool operator==(const PciAddress&) const = default;
};

struct Card {
  int platform = kCuda;  // Or its place among OpenCL's, of which two may have one name.
  u32 vendor = 0;        // As PCI numbers them.
  std::optional<PciAddress> address;
};

// Where a driver gives no address, a vendor's cards are taken from one platform alone.
inline bool may_be_twins(const Card& a, const Card& b) {
  return a.platform != b.platform && a.vendor == b.vendor &&
         (!a.address || !b.address || a.address == b.address);
}

}  // namespace mcpi::gpu
