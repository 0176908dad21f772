#include "client/cli/checkpoint.h"

#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "client/cli/terminal.h"
#include "client/histogram.h"
#include "proto/endpoint.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

constexpr const char* kCheckpointFormat = "mcpi checkpoint";

// A single run keeps the first version, so that earlier releases can continue it.
constexpr unsigned kRunVersion = 1;
constexpr unsigned kSweepVersion = 2;

constexpr std::size_t kMostCheckpointMebibytes = 256;

bool is_whole_point(const v1::SweepPoint& point) {
  const v1::EstimateResponse& run = point.estimate();
  return !run.state().empty() && run.results().empty() == run.pilot().running() &&
         client::histograms_fit(run);
}

v1::Checkpoint read_checkpoint(const std::string& path) {
  const std::string text(absl::StripPrefix(proto::read_file(path, kMostCheckpointMebibytes), "\uFEFF"));
  v1::Checkpoint saved;
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;  // So that a later version's file can be named as one.
  const bool parsed = google::protobuf::util::JsonStringToMessage(text, &saved, options).ok() &&
                      saved.format() == kCheckpointFormat;
  if (parsed && saved.version() > kSweepVersion) {
    throw std::invalid_argument(
        fmt::format("{} is a checkpoint of version {}, and this mcpi reads up to version {}", path,
                    saved.version(), kSweepVersion));
  }
  const auto& points = saved.sweep().points();
  const bool whole = saved.has_sweep() ? !points.empty() && std::ranges::all_of(points, is_whole_point) &&
                                             std::cmp_less_equal(saved.sweep().finished(), points.size())
                                       : !saved.state().empty();
  if (!parsed || saved.version() == 0 || !whole) {
    throw std::invalid_argument(fmt::format("{} is damaged, or is not an mcpi checkpoint", path));
  }
  return saved;
}

}  // namespace

Checkpoint::Checkpoint(std::string path, Of kind) : file_(std::move(path)) {
  // An empty file, as mktemp makes, holds nothing to lose.
  if (file_.exists() && !std::filesystem::is_empty(file_.path())) {
    contents_ = read_checkpoint(file_.path());
    if (contents_.has_sweep() != (kind == Of::kSweep)) {
      throw std::invalid_argument(fmt::format(
          "cannot continue from {}: it holds {}", file_.path(),
          contents_.has_sweep() ? "a sweep; give the same --sweep" : "a single run, not a sweep"));
    }
  }
  contents_.set_format(kCheckpointFormat);
  contents_.set_version(kind == Of::kSweep ? kSweepVersion : kRunVersion);
}

void Checkpoint::set_state(const std::string& state) {
  if (state == contents_.state()) return;
  contents_.set_state(state);
  changed_ = true;
}

v1::SavedSweep& Checkpoint::change_sweep() {
  changed_ = true;
  return *contents_.mutable_sweep();
}

void Checkpoint::offer() {
  const auto began = std::chrono::steady_clock::now();
  if (!changed_ || began < next_save_) return;
  try {
    save();
    failing_ = false;
  } catch (const std::system_error& error) {
    if (!std::exchange(failing_, true)) tell(fmt::format("{}; the run goes on", error.what()));
  }
  // A large file is saved less often, so that saving takes about a tenth of the time at most.
  const auto ended = std::chrono::steady_clock::now();
  next_save_ = ended + std::max<std::chrono::nanoseconds>(std::chrono::seconds(1), 10 * (ended - began));
}

void Checkpoint::save() {
  if (!changed_) return;
  // What could not be read again must not replace what can.
  const auto check_size = [&](std::size_t bytes) {
    if (bytes <= kMostCheckpointMebibytes << 20) return;
    throw std::system_error(
        std::make_error_code(std::errc::file_too_large),
        fmt::format("cannot write {} past its limit of {} MiB", path(), kMostCheckpointMebibytes));
  };
  check_size(contents_.ByteSizeLong());
  const std::string text = proto::to_json(contents_) + "\n";
  check_size(text.size());
  file_.write(text);
  changed_ = false;
}

}  // namespace mcpi::cli
