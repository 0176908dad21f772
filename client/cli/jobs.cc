#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>

#include "client/cli/commands.h"
#include "client/cli/numbers.h"
#include "client/cli/table.h"
#include "client/cli/terminal.h"
#include "proto/endpoint.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

// An embedded server would have no jobs, and so would hide that the real one is down.
client::Client connect_for_jobs(client::Options options) {
  if (options.server.empty()) options.server = proto::kDefaultAddress;
  return client::Client(std::move(options));
}

std::string format_jobs(const v1::ListJobsResponse& list) {
  if (list.jobs().empty()) return "no jobs\n";
  const auto or_dash = [](const std::string& text) { return text.empty() ? "-" : text; };
  std::vector<Row> rows = {
      {"id", "owner", "call", "problem", "sampler", "phase", "progress", "samples", "time"}};
  for (const v1::Job& job : list.jobs()) {
    const std::string phase =
        absl::AsciiStrToLower(absl::StripPrefix(v1::JobPhase_Name(job.phase()), "JOB_PHASE_"));
    rows.push_back({fmt::to_string(job.id()), or_dash(job.owner()), job.method(), or_dash(job.problem()),
                    job.sampler(), or_dash(phase), fmt::format("{:.1f}%", 100 * job.progress()),
                    format_count(job.samples()), format_time(job.elapsed_seconds())});
  }
  return format_table(rows, 6);
}

}  // namespace

int run_jobs(const CommandLine& line) {
  const v1::ListJobsResponse list = connect_for_jobs(line.connection).jobs();
  print(line.json ? proto::to_json(list) + "\n" : format_jobs(list));
  return kExitDone;
}

int run_cancel(const CommandLine& line) {
  connect_for_jobs(line.connection).cancel(line.job);
  return kExitDone;
}

}  // namespace mcpi::cli
