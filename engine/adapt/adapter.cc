#include "engine/adapt/adapter.h"

#include <algorithm>
#include <bit>

#include "core/error.h"
#include "engine/adapt/directions.h"

namespace mcpi::adapt {
namespace {

// A change writes code at each place that draws, and a GPU compiles only so much.
constexpr int kMostPlaces = 32;
constexpr int kMostStretched = 64;
constexpr int kMostShifted = 512;
constexpr int kMostShiftedNormals = 32;
constexpr int kMostRotated = 16'384;
constexpr int kMostDirections = 4;

// Samples that are worth less than this share of their count are mostly wasted, and a shift may save them.
constexpr double kWasteful = 0.25;

}  // namespace

Adapter::Adapter(model::Model draft, Precision precision, u64 seed, Work work)
    : draft_(std::move(draft)),
      precision_(precision),
      seed_(seed),
      work_(std::move(work)),
      goals_(draft_.program),
      coordinates_(draft_.program) {
  if (goals_.all.empty() || !(may_rotate() || may_stretch() || may_shift())) return;
  try {
    watched_ = model::watch_results(draft_, goals_.results);
    learners_.push_back(fixed_method({}));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a model at its limits stays as it is.
  }
}

bool Adapter::may_rotate() const {
  return coordinates_.normal > 1 && coordinates_.places <= kMostPlaces &&
         draft_.program.dimension <= kMostRotated;
}

bool Adapter::may_stretch() const {
  return coordinates_.other > 0 && coordinates_.places <= kMostPlaces &&
         draft_.program.dimension <= kMostStretched;
}

bool Adapter::may_shift() const {
  return coordinates_.places <= kMostPlaces &&
         draft_.program.dimension <= (coordinates_.may_leave ? kMostStretched : kMostShifted);
}

void Adapter::add_rotations(bool is_concentrated) {
  constexpr double kNegligibleShare = 1e-9;
  const int most =
      std::min(kMostDirections, static_cast<int>(std::bit_floor(static_cast<u32>(coordinates_.normal - 1))));
  const std::optional<learn::Directions> directions = find_directions(watched_, seed_, most);
  if (!directions) return;
  int last = 1;
  for (int count = 1; count <= most && directions->shares[count / 2] > kNegligibleShare; count *= 2) {
    if (!is_concentrated || candidates_[0].trial.efficiency > 0)
      learners_.push_back(fixed_method({directions->rotation(count)}));
    last = count;
  }
  if (is_concentrated && coordinates_.normal > last + 1)
    learners_.push_back(
        shift_learner(goals_, directions->rotation(last), learn::Mixture::searching(last, true)));
}

// A stretch goes first, since one that leaves little waste spares the shift.
void Adapter::add_learners() {
  const bool is_concentrated =
      candidates_.back().trial.efficiency < kWasteful || !candidates_.back().has_settled;
  if (may_stretch() && !std::exchange(has_stretched_, true)) {
    learners_.push_back(stretch_learner(goals_, watched_));
    return;
  }
  has_added_all_ = true;
  if (may_rotate()) add_rotations(candidates_[0].trial.efficiency < kWasteful);
  // Among many normal draws, a shift after a rotation is both quicker to learn and better.
  const bool is_left_to_rotation =
      coordinates_.other == 0 && coordinates_.normal > kMostShiftedNormals && !learners_.empty();
  if (!may_shift() || !is_concentrated || is_left_to_rotation) return;
  learn::Mixture first = learn::Mixture::searching(draft_.program.dimension, !coordinates_.may_leave);
  learners_.push_back(shift_learner(goals_, {}, std::move(first), std::move(landmarks_)));
}

void Adapter::dismiss_learner() {
  learners_.pop_front();
  if (learners_.empty() && !has_added_all_) add_learners();
}

// About a millisecond's worth, and for a mixture enough to fit its dimensions.
u64 Adapter::round_samples(const model::Method& method) const {
  constexpr u64 kWork = 1 << 23;
  const auto* mixture = std::get_if<learn::Mixture>(&method.map);
  const u64 least =
      mixture != nullptr ? std::clamp<u64>(std::bit_ceil(u64{128} * mixture->dimension), 1024, 4096) : 1024;
  return std::clamp(std::bit_floor(kWork / work_(draft_)), least, mixture != nullptr ? u64{4096} : u64{8192});
}

std::optional<Stage> Adapter::next_stage() {
  while (!learners_.empty()) {
    const model::Method& method = learners_.front()->method();
    const bool is_round = learners_.front()->wants_a_round();
    try {
      if (!is_round) cost_ = static_cast<double>(work_(model::finish(draft_, method, precision_)));
      Stage stage{model::watch_method(watched_, method, is_round, precision_),
                  round_samples(is_round ? method : model::Method()), 1};
      if (!is_round) stage = {std::move(stage.model), 2 * stage.points / kTrialReplicates, kTrialReplicates};
      row_size_ = static_cast<int>(stage.model.program.results.size());
      return stage;
    } catch (const Error&) {
      // The method would take the model past a limit.
      if (candidates_.empty()) break;
      dismiss_learner();
    }
  }
  return std::nullopt;
}

void Adapter::take(std::vector<double> rows) {
  const Sample sample(std::move(rows), row_size_, goals_);
  Learner& learner = *learners_.front();
  if (learner.wants_a_round()) {
    learner.learn(sample);
    if (learner.is_unfit()) dismiss_learner();
    return;
  }
  if (coordinates_.normal == 0) landmarks_ = learner.landmarks();  // A stretch sees no normal coordinate.
  candidates_.push_back({learner.method(), Trial(goals_, sample), cost_, learner.has_settled()});
  dismiss_learner();
}

Outcome Adapter::outcome() const {
  if (candidates_.empty()) return {};
  const Choice choice = choose(candidates_);
  return {candidates_[choice.candidate].method, choice.gain, choice.has_settled, choice.blur};
}

}  // namespace mcpi::adapt
