#include <memory>
#include <utility>

#include "client/cli/adaptation.h"
#include "client/cli/checkpoint.h"
#include "client/cli/commands.h"
#include "client/cli/ending.h"
#include "client/cli/report.h"
#include "client/cli/result_csv.h"
#include "client/cli/terminal.h"
#include "client/cli/warnings.h"
#include "client/plot/plots.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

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
      checkpoint_ = std::make_unique<Checkpoint>(line.checkpoint, Checkpoint::Of::kRun);
      request_.set_state(checkpoint_->state());
    }
  }

  int run(const std::stop_token& stop) {
    try {
      keep(client::Client(line_.connection).estimate(request_, [this](const auto& e) { update(e); }, stop));
    } catch (const client::Error& error) {
      if (error.kind() == client::Error::Kind::kBadState) throw blame_checkpoint(error, line_.checkpoint);
      // A value that is not finite voids the estimates before it.
      if (error.kind() != client::Error::Kind::kBadInput) conclude(/*printed=*/line_.json);
      throw;
    } catch (const ClosedPipe&) {
      conclude(/*printed=*/true);
      throw;
    }
    conclude(/*printed=*/false);
    explain_ending(newest_, late_results(newest_), stop);
    suggest_adapting(request_, {&newest_});
    return exit_code_of(newest_);
  }

 private:
  void keep(const v1::EstimateResponse& estimate) {
    const bool first = !std::exchange(begun_, true);
    if (first && !request_.state().empty()) tell("continuing from " + line_.checkpoint);
    newest_ = estimate;
    if (checkpoint_) checkpoint_->set_state(estimate.state());
  }

  void update(const v1::EstimateResponse& estimate) {
    keep(estimate);
    line_.json ? print(proto::to_json(estimate) + "\n") : check_for_reader();
    show_live(format_progress(estimate));
    if (checkpoint_) checkpoint_->offer();
  }

  void print_newest() const {
    if (line_.json) print(proto::to_json(newest_) + "\n");
    if (line_.json || newest_.results().empty()) return;
    print(line_.csv ? format_csv(newest_) : format_report(newest_));
    if (line_.csv) tell_beside_csv(request_, newest_, format_warnings(newest_));
  }

  void conclude(bool printed) {
    erase_live();
    if (!begun_) return;
    attempt_all({[&] {
                   if (!printed) print_newest();
                 },
                 [&] {
                   if (plot_ && !newest_.results().empty()) plot_->write(plot::convergence(newest_));
                 },
                 [&] {
                   if (checkpoint_) checkpoint_->save();
                 }});
  }

  const CommandLine& line_;
  v1::EstimateRequest request_;
  std::unique_ptr<OutputFile> plot_;
  std::unique_ptr<Checkpoint> checkpoint_;
  v1::EstimateResponse newest_;  // It has no results during a pilot.
  bool begun_ = false;
};

}  // namespace

int run_estimate(const CommandLine& line, const std::stop_token& stop) {
  return EstimateCommand(line).run(stop);
}

}  // namespace mcpi::cli
