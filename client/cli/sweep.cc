#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "client/cli/adaptation.h"
#include "client/cli/commands.h"
#include "client/cli/ending.h"
#include "client/cli/numbers.h"
#include "client/cli/report.h"
#include "client/cli/result_csv.h"
#include "client/cli/sweep_checkpoint.h"
#include "client/cli/sweep_table.h"
#include "client/cli/terminal.h"
#include "client/plot/sweep_plot.h"
#include "client/sweep_series.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

// However the sweep ends, the points so far are printed, saved and drawn.
class SweepCommand {
 public:
  explicit SweepCommand(const CommandLine& line)
      : line_(line), request_(line.estimate), grid_(sweep_grid(line.sweeps, request_.model().settings())) {
    request_.set_device(device_kind(line.device));
    if (!line.plot.empty()) plot_ = std::make_unique<OutputFile>(line.plot);
    if (!line.checkpoint.empty())
      checkpoint_ = std::make_unique<SweepCheckpoint>(line.checkpoint, grid_, request_);
  }

  int run(const std::stop_token& stop) {
    try {
      run_points(client::Client(line_.connection), stop);
    } catch (const client::Error& error) {
      // A value that is not finite voids its point's estimates.
      if (error.kind() == client::Error::Kind::kBadInput) points_.resize(current_);
      conclude(/*printed=*/line_.json);
      if (error.kind() == client::Error::Kind::kBadState) throw blame_checkpoint(error, line_.checkpoint);
      tell_where_it_stopped();
      throw;
    } catch (const ClosedPipe&) {
      conclude(/*printed=*/true);
      throw;
    }
    const v1::EstimateResponse worst = worst_ending();
    conclude(/*printed=*/line_.json);
    explain_ending(worst, late_results(points_), stop);
    suggest_adapting(request_, runs_in(points_));
    if (exit_code_of(worst) == kExitInterrupted) tell_where_it_stopped();
    return exit_code_of(worst);
  }

 private:
  // The codes rise with how much is missing from the table.
  const v1::EstimateResponse& worst_ending() const {
    const auto code_of = [](const v1::SweepPoint& point) { return exit_code_of(point.estimate()); };
    return std::ranges::max_element(points_, {}, code_of)->estimate();
  }

  void run_points(const client::Client& client, const std::stop_token& stop) {
    const int kept = checkpoint_ ? checkpoint_->finished() : 0;
    if (checkpoint_ && checkpoint_->estimate(0) != nullptr) tell("continuing from " + line_.checkpoint);
    for (; current_ < std::ssize(grid_); ++current_) {
      v1::SweepPoint point =
          point_with(current_ < kept ? *checkpoint_->estimate(current_) : run_point(client, stop));
      if (current_ >= kept) note_progress(point);
      keep(point);
      line_.json ? print(proto::to_json(point) + "\n") : check_for_reader();
      if (point.estimate().stop_reason() == v1::STOP_REASON_CANCELLED) return;
    }
  }

  v1::EstimateResponse run_point(const client::Client& client, const std::stop_token& stop) {
    v1::EstimateRequest request = request_;
    request.mutable_model()->mutable_settings()->MergeFrom(grid_[current_]);
    if (current_ > 0) request.set_seed(points_.front().estimate().seed());
    if (const auto* saved = checkpoint_ ? checkpoint_->estimate(current_) : nullptr)
      request.set_state(saved->state());
    const auto on_update = [&](const v1::EstimateResponse& update) {
      const v1::SweepPoint point = point_with(update);
      note_progress(point);
      keep(point);
      check_for_reader();
    };
    return client.estimate(request, on_update, stop);
  }

  v1::SweepPoint point_with(const v1::EstimateResponse& estimate) const {
    v1::SweepPoint point;
    *point.mutable_settings() = grid_[current_];
    *point.mutable_estimate() = estimate;
    return point;
  }

  void note_progress(const v1::SweepPoint& point) {
    check_sweep_size(grid_.size(), point.estimate());
    show_live(fmt::format("{}/{} {} {}", current_ + 1, grid_.size(), client::format_point(point.settings()),
                          format_progress(point.estimate())));
    if (checkpoint_) checkpoint_->offer(current_, point);
  }

  // The table needs no state, which is most of an estimate.
  void keep(v1::SweepPoint point) {
    std::string().swap(*point.mutable_estimate()->mutable_state());
    points_.resize(current_);
    points_.push_back(std::move(point));
  }

  void print_table() const {
    print(line_.csv ? format_sweep_csv(points_) : format_sweep(points_));
    if (line_.csv) tell_beside_csv(request_, points_.front().estimate(), format_warnings(points_));
  }

  void conclude(bool printed) {
    erase_live();
    if (points_.empty()) return;
    if (points_.back().estimate().pilot().running()) points_.pop_back();  // Only its state is worth keeping.
    attempt_all({[&] {
                   if (!printed && !points_.empty()) print_table();
                 },
                 [&] {
                   if (plot_ && !points_.empty()) plot_->write(plot::sweep(points_));
                 },
                 [&] {
                   if (checkpoint_) checkpoint_->save();
                 }});
  }

  void tell_where_it_stopped() const {
    tell(fmt::format("the sweep stopped at {}, point {} of {}", client::format_point(grid_[current_]),
                     format_count(current_ + 1), format_count(grid_.size())));
  }

  const CommandLine& line_;
  v1::EstimateRequest request_;
  std::vector<Settings> grid_;
  std::unique_ptr<OutputFile> plot_;
  std::unique_ptr<SweepCheckpoint> checkpoint_;
  std::vector<v1::SweepPoint> points_;  // The last may be unfinished.
  int current_ = 0;
};

}  // namespace

int run_sweep(const CommandLine& line, const std::stop_token& stop) { return SweepCommand(line).run(stop); }

}  // namespace mcpi::cli
