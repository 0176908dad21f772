#include "engine/state/records.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "engine/version.h"

namespace mcpi {
namespace {

constexpr u64 kVersion = 2;
constexpr std::array kKnownTags = {Tag::kRun,     Tag::kModel,     Tag::kOrigin, Tag::kSums,    Tag::kTails,
                                   Tag::kLearned, Tag::kNarrowest, Tag::kBins,   Tag::kAdapted, Tag::kSteps};

// Version 1 has the same words in a fixed order, and knows a model by its listing alone.
Records read_version_1(ByteReader& in) {
  constexpr std::array kHeader = {Tag::kOrigin, Tag::kOrigin, Tag::kRun, Tag::kModel,
                                  Tag::kRun,    Tag::kRun,    Tag::kRun, Tag::kRun};
  Records records;
  for (const Tag tag : kHeader) records.write(tag).word(in.word());
  records.write(Tag::kSums).append(in.rest());
  return records;
}

Records read_version_2(ByteReader& in) {
  Records records;
  while (!in.done()) {
    const u64 number = in.word();
    const std::string_view bytes = in.text();
    const auto* tag =
        std::ranges::find(kKnownTags, number, [](Tag known) { return static_cast<u64>(known); });
    if (tag != kKnownTags.end()) {
      require_of_state(!records.has(*tag), "it has a record twice");
      records.write(*tag).append(bytes);
    } else if (number % 2 == 0) {
      fail(Error::Kind::kBadState, "the saved state has a record, number {}, that needs a newer mcpi than {}",
           number, kRelease);
    }
  }
  return records;
}

}  // namespace

Records Records::parse(std::string_view state) {
  ByteReader in(unseal(state));
  const u64 version = in.word();
  if (version == 1) return read_version_1(in);
  if (version == 2) return read_version_2(in);
  fail(Error::Kind::kBadState, "the saved state has format version {}, and mcpi {} reads versions 1 to {}",
       version, kRelease, kVersion);
}

std::string Records::serialize() const {
  // A state may take tens of megabytes, so it is copied only once.
  constexpr std::size_t kTwoWords = 2 * sizeof(u64);
  std::size_t size = kTwoWords;
  for (const auto& [tag, record] : by_tag_) size += kTwoWords + record.bytes().size();
  ByteWriter out;
  out.reserve(size);
  out.word(kVersion);
  for (const auto& [tag, record] : by_tag_) {
    out.word(static_cast<u64>(tag));
    out.text(record.bytes());
  }
  return seal(out.release());
}

ByteReader Records::read(Tag tag) const {
  require_of_state(has(tag), "it lacks a record");
  return ByteReader(by_tag_.at(tag).bytes());
}

}  // namespace mcpi
