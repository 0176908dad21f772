// A saved state as tagged records, in any version of the format. docs/architecture.md gives each one's words.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "engine/state/bytes.h"

namespace mcpi {

// Saved states hold these numbers. A release skips an odd tag that it does not know, and refuses an even one.
// So a record that a run can do without takes an odd tag, and no new record needs a new version.
enum class Tag : std::uint8_t {
  kRun = 2,
  kModel = 4,
  kOrigin = 6,
  kSums = 8,
  kTails = 9,
  kLearned = 10,
  kNarrowest = 11,
  kBins = 12,
  kAdapted = 14,
  kSteps = 16,
};

class Records {
 public:
  // Refuses, as kBadState, a state that is damaged or too new.
  static Records parse(std::string_view state);

  // In the newest version.
  std::string serialize() const;

  ByteWriter& write(Tag tag) { return by_tag_[tag]; }

  bool has(Tag tag) const { return by_tag_.contains(tag); }
  ByteReader read(Tag tag) const;  // Refuses a state that lacks the record.

 private:
  std::map<Tag, ByteWriter> by_tag_;
};

}  // namespace mcpi
