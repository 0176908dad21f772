#include "engine/ledger/tail_ledger.h"

namespace mcpi {
namespace {

void save_extremes(const std::vector<Extremes>& by_result, ByteWriter& out) {
  for (const Extremes& extremes : by_result) {
    out.word(extremes.values().size());
    for (const double value : extremes.values()) out.real(value);
  }
}

void restore_extremes(std::vector<Extremes>& by_result, ByteReader& in) {
  for (Extremes& extremes : by_result) {
    const u64 count = in.word();
    require_of_state(count <= Extremes::kCapacity, "a result has too many extremes");
    for (u64 i = 0; i < count; ++i) extremes.add(in.real());
  }
}

}  // namespace

TailLedger::TailLedger(const ModelProblem& problem)
    : tile_(problem.tile_samples),
      whole_(problem.model.program.results.size()),
      unfinished_(whole_.size()),
      settled_(whole_.size()) {}

void TailLedger::add(const Slice& slice, const Tally& tally) {
  if (slice.first_replicate == 0) unfinished_.assign(whole_.size(), {});
  const std::size_t each = tally.extremes.size() / whole_.size();
  for (std::size_t i = 0; Extremes & extremes : slice.end % tile_ == 0 ? whole_ : unfinished_) {
    extremes.add(std::span(tally.extremes).subspan(each * i++, each));
  }
}

std::vector<Extremes> TailLedger::current() const {
  std::vector<Extremes> both = whole_;
  for (std::size_t i = 0; i < both.size(); ++i) both[i].add(unfinished_[i].values());
  return both;
}

void TailLedger::save(Records& state) const {
  save_extremes(whole_, state.write(Tag::kTails));
  save_extremes(settled_, state.write(Tag::kTails));
}

void TailLedger::restore(const Records& state) {
  if (!state.has(Tag::kTails)) return;
  ByteReader in = state.read(Tag::kTails);
  restore_extremes(whole_, in);
  restore_extremes(settled_, in);
  in.require_done();
}

}  // namespace mcpi
