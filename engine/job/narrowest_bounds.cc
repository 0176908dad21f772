#include "engine/job/narrowest_bounds.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "model/limits.h"

namespace mcpi {
namespace {

// The names of the results whose replicates agree.
std::unordered_set<std::string> agreeing_results(const Summary& summary) {
  std::unordered_set<std::string> names;
  for (const Warning& warning : summary.warnings) {
    if (warning.code == Warning::Code::kNoSpread) names.insert(warning.result);
  }
  return names;
}

}  // namespace

void NarrowestBounds::note(const Summary& summary) {
  const std::unordered_set<std::string> agreeing = agreeing_results(summary);
  half_widths_.resize(summary.results.size(), std::numeric_limits<double>::infinity());
  for (std::size_t i = 0; i < half_widths_.size(); ++i) {
    const Result& result = summary.results[i];
    if (result.support != Support::kFull || agreeing.contains(result.name)) continue;
    half_widths_[i] = std::min(half_widths_[i], result.half_width());
  }
}

void NarrowestBounds::narrow(Summary& summary) const {
  if (half_widths_.empty()) return;
  std::unordered_set<std::string> agreeing = agreeing_results(summary);
  for (std::size_t i = 0; i < std::min(half_widths_.size(), summary.results.size()); ++i) {
    Result& result = summary.results[i];
    if (result.support != Support::kFull || half_widths_[i] >= result.half_width()) continue;
    if (agreeing.erase(result.name) == 0) continue;
    result.lower = result.value - half_widths_[i];
    result.upper = result.value + half_widths_[i];
  }
  std::erase_if(summary.warnings, [&](const Warning& warning) {
    return warning.code == Warning::Code::kNoSpread && !agreeing.contains(warning.result);
  });
}

void NarrowestBounds::save(Records& state) const {
  for (const double half_width : half_widths_) state.write(Tag::kNarrowest).real(half_width);
}

void NarrowestBounds::restore(const Records& state) {
  if (!state.has(Tag::kNarrowest)) return;
  for (ByteReader in = state.read(Tag::kNarrowest); !in.done();) {
    half_widths_.push_back(in.real());
    require_of_state(half_widths_.back() >= 0 && half_widths_.size() <= model::kMaxResults,
                     "it has an impossible bound");
  }
}

}  // namespace mcpi
