#include "client/cli/ending.h"

#include <fmt/format.h>

#include <exception>

#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/cli/warnings.h"

namespace mcpi::cli {

int exit_code_of(const v1::EstimateResponse& last) {
  if (last.stop_reason() == v1::STOP_REASON_CANCELLED) return kExitInterrupted;
  if (last.has_tolerance_met()) return last.tolerance_met() ? kExitDone : kExitToleranceMissed;
  return last.stop_reason() == v1::STOP_REASON_SERVER_CAP ? kExitFailed : kExitDone;
}

void explain_ending(const v1::EstimateResponse& last, const std::vector<std::string>& late,
                    const std::stop_token& stop) {
  const int code = exit_code_of(last);
  if (code == kExitDone) return;
  if (code == kExitInterrupted && !stop.stop_requested()) tell("the job was cancelled on the server");
  if (last.pilot().running()) tell("the run was still in its pilot, so it has no estimate");
  if (last.stop_reason() == v1::STOP_REASON_SERVER_CAP) tell("the server's cap ended the run early");
  if (code == kExitToleranceMissed) tell(format_missed_tolerance(late, !last.warnings().empty()));
}

client::Error blame_checkpoint(const client::Error& error, const std::string& path) {
  return {error.kind(), fmt::format("cannot continue from {}: {}", path, error.what())};
}

void attempt_all(std::initializer_list<std::function<void()>> steps) {
  std::exception_ptr failure;
  for (const auto& step : steps) {
    try {
      step();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace mcpi::cli
