#include "client/cli/sweep_checkpoint.h"

#include <fmt/format.h>

#include <functional>
#include <stdexcept>

#include "client/cli/text_file.h"
#include "client/sweep_series.h"

namespace mcpi::cli {
namespace {

// Should another build hash differently, the points only continue from their states instead.
std::uint64_t request_checksum(v1::EstimateRequest request, std::uint64_t saved_seed) {
  if (!request.has_seed()) request.set_seed(saved_seed);
  request.clear_device();
  return std::hash<std::string>()(request.SerializeAsString());
}

}  // namespace

SweepCheckpoint::SweepCheckpoint(const std::string& path, const std::vector<Settings>& grid,
                                 v1::EstimateRequest request)
    : file_(path, Checkpoint::Of::kSweep),
      points_(static_cast<int>(grid.size())),
      request_(std::move(request)) {
  const v1::SavedSweep& saved = file_.sweep();
  for (int i = 0; i < saved.points_size(); ++i) {
    const std::string theirs = client::format_point(saved.points(i).settings());
    if (i < points_ && theirs == client::format_point(grid[i])) continue;
    throw std::invalid_argument(
        fmt::format("cannot continue from {}: it holds another sweep, whose point {} is {}. Points may be "
                    "added only at the end",
                    path, i + 1, printable(theirs)));
  }
  if (saved.points().empty()) return;
  checksum_ = request_checksum(request_, saved.points(0).estimate().seed());
  if (checksum_ == saved.request_checksum()) finished_ = static_cast<int>(saved.finished());
}

const v1::EstimateResponse* SweepCheckpoint::estimate(int point) const {
  return point < file_.sweep().points_size() ? &file_.sweep().points(point).estimate() : nullptr;
}

void SweepCheckpoint::offer(int index, const v1::SweepPoint& point) {
  const v1::StopReason reason = point.estimate().stop_reason();
  const bool ended = reason != v1::STOP_REASON_UNSPECIFIED && reason != v1::STOP_REASON_CANCELLED;
  finished_ = ended ? index + 1 : index;
  if (!checksum_) checksum_ = request_checksum(request_, point.estimate().seed());

  v1::SavedSweep& saved = file_.change_sweep();
  *(index < saved.points_size() ? saved.mutable_points(index) : saved.add_points()) = point;
  saved.set_finished(finished_ == points_ ? 0 : finished_);
  saved.set_request_checksum(*checksum_);
  file_.offer();
}

}  // namespace mcpi::cli
