// What tells one model from another.
#pragma once

#include <string>

#include "core/portable.h"
#include "model/model.h"

namespace mcpi {

// All that a model's samples depend on. Names and reports' formulas are no part of it.
struct Fingerprint {
  explicit Fingerprint(const model::Model& model);

  u64 checksum() const;
  bool operator==(const Fingerprint&) const = default;

  std::string listing;
  std::string values;  // Their bytes, so that a NaN equals itself.
};

// Of the tokens, settings and data, which a change to the compiler leaves alone. Spaces, comments and the
// order of the settings are no part of it. `text` is the model's own.
u64 source_checksum(const model::Source& source, const model::Text& text, bool distribution = false);

}  // namespace mcpi
