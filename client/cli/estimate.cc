#include <fmt/format.h>

#include <memory>

#include "client/cli/checkpoint.h"
#include "client/cli/commands.h"
#include "client/cli/report.h"
#include "client/cli/terminal.h"
#include "client/cli/warnings.h"
#include "client/plot/plots.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

int exit_code_of(const v1::EstimateResponse& last) {
  if (last.stop_reason() == v1::STOP_REASON_CANCELLED) return kExitInterrupted;
  if (last.tolerance_met()) return kExitDone;
  const bool capped = last.stop_reason() == v1::STOP_REASON_SERVER_CAP;
  if (capped) tell("the server's cap ended the run early");
  if (!last.has_tolerance_met()) return capped ? kExitFailed : kExitDone;
  tell(format_missed_tolerance(last));
  return kExitToleranceMissed;
}

// However the job ends, the newest estimate is printed, saved and drawn.
class EstimateCommand {
 public:
  explicit EstimateCommand(const CommandLine& line) : line_(line), request_(line.estimate) {
    request_.set_device(device_kind(line.device));
    if (!line.plot.empty()) {
      plot_ = std::make_unique<OutputFile>(line.plot);
      request_.set_history(true);
    }
    if (!line.checkpoint.empty()) {
      checkpoint_ = std::make_unique<Checkpoint>(line.checkpoint);
      request_.set_state(checkpoint_->state());
    }
  }

  int run(const std::stop_token& stop) {
    try {
      keep(client::Client(line_.connection).estimate(request_, [this](const auto& e) { update(e); }, stop));
    } catch (const client::Error& error) {
      if (error.kind() == client::Error::Kind::kBadState) {
        throw client::Error(error.kind(),
                            fmt::format("cannot continue from {}: {}", line_.checkpoint, error.what()));
      }
      // A value that is not finite voids the estimates before it.
      if (error.kind() != client::Error::Kind::kBadInput) conclude(/*printed=*/line_.json);
      throw;
    } catch (const ClosedPipe&) {
      conclude(/*printed=*/true);
      throw;
    }
    conclude(/*printed=*/false);
    if (newest_.stop_reason() == v1::STOP_REASON_CANCELLED && !stop.stop_requested()) {
      tell("the job was cancelled on the server");
    }
    return exit_code_of(newest_);
  }

 private:
  void keep(const v1::EstimateResponse& estimate) {
    if (newest_.results().empty() && !request_.state().empty()) tell("continuing from " + line_.checkpoint);
    newest_ = estimate;
  }

  void update(const v1::EstimateResponse& estimate) {
    keep(estimate);
    line_.json ? print(proto::to_json(estimate) + "\n") : check_for_reader();
    show_live(format_progress(estimate));
    try {
      if (checkpoint_) checkpoint_->offer(estimate.state());
      saving_failed_ = false;
    } catch (const std::system_error& error) {  // A full disk is no reason to throw the work away.
      if (!std::exchange(saving_failed_, true)) tell(fmt::format("{}; the run goes on", error.what()));
    }
  }

  // No failure among these steps keeps the others from being tried.
  void conclude(bool printed) {
    erase_live();
    if (newest_.results().empty()) return;
    std::exception_ptr failure;
    const auto attempt = [&](bool wanted, const auto& step) {
      try {
        if (wanted) step();
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
    };
    attempt(!printed, [&] { print(line_.json ? proto::to_json(newest_) + "\n" : format_report(newest_)); });
    attempt(plot_ != nullptr, [&] { plot_->write(plot::convergence(newest_)); });
    attempt(checkpoint_ != nullptr, [&] { checkpoint_->save(newest_.state()); });
    if (failure) std::rethrow_exception(failure);
  }

  const CommandLine& line_;
  v1::EstimateRequest request_;
  std::unique_ptr<OutputFile> plot_;
  std::unique_ptr<Checkpoint> checkpoint_;
  v1::EstimateResponse newest_;
  bool saving_failed_ = false;
};

}  // namespace

int run_estimate(const CommandLine& line, const std::stop_token& stop) {
  return EstimateCommand(line).run(stop);
}

}  // namespace mcpi::cli
