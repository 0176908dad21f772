// Equal shares of time, among owners or among one owner's jobs.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "engine/tally.h"

namespace mcpi {

// The member that has had the least time goes next. One that is new, or was not ready, stands `head_start`
// behind the last one served: it goes first, but cannot claim the time that it did not ask for. It has no
// clock of its own, and is not thread-safe.
template <class Key>
class Shares {
 public:
  explicit Shares(Seconds head_start) : head_start_(head_start) {}

  bool empty() const { return used_.empty(); }

  // Leaving and joining again does not clear a debt.
  void join(Key key) {
    const auto debt = debts_.extract(key);
    used_.try_emplace(key, debt ? std::max(debt.mapped(), earliest()) : earliest());
  }

  void leave(Key key) {
    debts_.insert(used_.extract(key));
    std::erase_if(debts_, [this](const auto& debt) { return debt.second <= served_; });
  }

  // For a member that never comes back.
  void forget(Key key) { used_.erase(key); }

  template <class Ready>
  std::optional<Key> next(const Ready& ready) {
    auto best = used_.end();
    for (auto at = used_.begin(); at != used_.end(); ++at) {
      if (best != used_.end() && at->second >= best->second) continue;
      if (ready(at->first)) {
        best = at;
      } else {
        at->second = std::max(at->second, earliest());
      }
    }
    return best == used_.end() ? std::nullopt : std::optional(best->first);
  }

  // A turn is paid for in advance, so that turns which overlap go to different members.
  void begin_turn(Key key, Seconds advance) {
    Seconds& used = used_.at(key);
    served_ = std::max(served_, used);
    used += advance;
  }

  // `excess` is what the turn took beyond its advance, and may be negative.
  void end_turn(Key key, Seconds excess) {
    for (auto* accounts : {&used_, &debts_}) {
      if (const auto found = accounts->find(key); found != accounts->end()) found->second += excess;
    }
  }

 private:
  Seconds earliest() const { return served_ - head_start_; }

  Seconds head_start_;
  Seconds served_{};  // The most that any member had used when its turn came.
  std::map<Key, Seconds> used_;
  std::map<Key, Seconds> debts_;  // What those who left had used, while that is more than `served_`.
};

}  // namespace mcpi
