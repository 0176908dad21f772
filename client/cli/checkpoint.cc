#include "client/cli/checkpoint.h"

#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>

#include "mcpi/v1/checkpoint.pb.h"
#include "proto/endpoint.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

constexpr const char* kCheckpointFormat = "mcpi checkpoint";
constexpr unsigned kCheckpointVersion = 1;

std::string read_state(const std::string& path) {
  const std::string text(absl::StripPrefix(proto::read_file(path), "\uFEFF"));
  v1::Checkpoint saved;
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;  // So that a later version's file can be named as one.
  const bool parsed = google::protobuf::util::JsonStringToMessage(text, &saved, options).ok() &&
                      saved.format() == kCheckpointFormat;
  if (parsed && saved.version() > kCheckpointVersion) {
    throw std::invalid_argument(
        fmt::format("{} is a checkpoint of version {}, and this mcpi reads version {}", path, saved.version(),
                    kCheckpointVersion));
  }
  if (!parsed || saved.version() == 0 || saved.state().empty()) {
    throw std::invalid_argument(fmt::format("{} is damaged, or is not an mcpi checkpoint", path));
  }
  return saved.state();
}

}  // namespace

Checkpoint::Checkpoint(std::string path) : file_(std::move(path)) {
  // An empty file, as mktemp makes, holds nothing to lose.
  if (file_.exists() && !std::filesystem::is_empty(file_.path())) state_ = read_state(file_.path());
}

void Checkpoint::offer(const std::string& state) {
  if (std::chrono::steady_clock::now() >= next_save_) save(state);
}

void Checkpoint::save(const std::string& state) {
  if (state == state_) return;
  v1::Checkpoint saved;
  saved.set_format(kCheckpointFormat);
  saved.set_version(kCheckpointVersion);
  saved.set_state(state);
  file_.write(proto::to_json(saved) + "\n");
  state_ = state;
  next_save_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
}

}  // namespace mcpi::cli
