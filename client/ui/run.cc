#include "client/ui/run.h"

#include <chrono>

#include "client/cli/points.h"
#include "client/cli/result_csv.h"
#include "client/cli/text_file.h"
#include "client/ui/repeat.h"
#include "client/ui/view.h"

namespace mcpi::ui {
namespace {

class Run {
 public:
  Run(const Job& job, const client::Client& client, const Send& send, std::stop_token stop)
      : job_(job), client_(client), send_(send), stop_(std::move(stop)), request_(job.request) {
    request_.set_history(!job.is_sweep());
  }

  void run(const client::Options& where) {
    page::Update last;
    last.set_last(true);
    try {
      if (!request_.has_model()) fetch_scatter();
      run_points();
    } catch (const client::Error& error) {
      const bool refused = error.kind() == client::Error::Kind::kBadInput;
      if (refused) so_far_.points.resize(so_far_.current);  // A value that is not finite voids its estimates.
      if (error.kind() != client::Error::Kind::kInterrupted) {
        last.mutable_failure()->set_message(cli::as_text(error.what()));
        last.mutable_failure()->set_in_model(refused);
      }
    }
    *last.mutable_view() = final_view(job_, so_far_);
    if (!so_far_.points.empty()) {
      page::Exports& exports = *last.mutable_exports() = how_to_repeat(job_, so_far_.points, where);
      exports.set_csv(job_.is_sweep() ? cli::format_sweep_csv(so_far_.points)
                                      : cli::format_csv(so_far_.points.front().estimate()));
    }
    send_(last);
  }

 private:
  using Clock = std::chrono::steady_clock;

  // The run takes their seed, so they are its own first points.
  void fetch_scatter() {
    constexpr int kScatteredPoints = 2048;
    v1::PointsRequest wanted;
    wanted.set_sampler(request_.sampler());
    wanted.set_samples(kScatteredPoints);
    if (request_.has_seed()) wanted.set_seed(request_.seed());
    const auto on_batch = [&](const v1::PointsResponse& batch) {
      request_.set_seed(batch.seed());
      cli::keep_for_plot(batch, so_far_.scatter);
    };
    client_.points(wanted, on_batch, stop_);
  }

  void run_points() {
    for (; so_far_.current < job_.grid.size(); ++so_far_.current) {
      v1::EstimateRequest request = request_;
      if (job_.is_sweep()) request.mutable_model()->mutable_settings()->MergeFrom(job_.grid[so_far_.current]);
      const auto last = client_.estimate(request, [this](const auto& update) { keep(update); }, stop_);
      keep(last);
      if (last.stop_reason() == v1::STOP_REASON_CANCELLED) return;
      request_.set_seed(last.seed());
    }
  }

  void keep(const v1::EstimateResponse& estimate) {
    cli::check_sweep_size(job_.grid.size(), estimate);
    if (!estimate.results().empty()) {
      so_far_.points.resize(so_far_.current + 1);
      v1::SweepPoint& point = so_far_.points.back();
      *point.mutable_settings() = job_.grid[so_far_.current];
      *point.mutable_estimate() = estimate;
      std::string().swap(*point.mutable_estimate()->mutable_state());
    }
    if (Clock::now() >= next_view_) show(estimate);
  }

  // The views of a long sweep are slow to make, and get at most a fifth of the time.
  void show(const v1::EstimateResponse& newest) {
    constexpr std::chrono::milliseconds kLeastPause{80};
    const Clock::time_point start = Clock::now();
    page::Update update;
    *update.mutable_view() = live_view(job_, so_far_, newest);
    send_(update);
    next_view_ = Clock::now() + std::max<Clock::duration>(4 * (Clock::now() - start), kLeastPause);
  }

  const Job& job_;
  const client::Client& client_;
  const Send& send_;
  std::stop_token stop_;
  v1::EstimateRequest request_;
  Findings so_far_;
  Clock::time_point next_view_;
};

}  // namespace

void run_job(const Job& job, const client::Client& client, const client::Options& where, const Send& send,
             const std::stop_token& stop) {
  Run(job, client, send, stop).run(where);
}

}  // namespace mcpi::ui
