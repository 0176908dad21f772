// How the engine tells of a job.
#pragma once

#include "core/error.h"
#include "engine/estimate.h"

namespace mcpi {

// Hears of one job: updates, and then exactly one of an estimate with a stop reason or an error. Calls come
// one at a time, from any thread. They must not block, and may call the engine.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_estimate(const Estimate& estimate) = 0;
  virtual void on_error(const Error& error) = 0;

  // A job of rows sends these in place of updates: the first unasked, and each later one after
  // `ask_for_rows`.
  virtual void on_rows(const Rows& /*rows*/) {}
};

}  // namespace mcpi
