#include <fmt/format.h>

#include "client/cli/commands.h"
#include "client/cli/numbers.h"
#include "client/cli/table.h"
#include "client/cli/terminal.h"
#include "proto/endpoint.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

std::vector<Row> device_rows(const v1::DescribeResponse& server) {
  std::vector<Row> rows = {{"device", "architecture", "doubles", "name"}};
  const auto note = [&](const std::string& label, const std::string& text) {
    if (!text.empty()) rows.push_back({label, "", "", text});
  };
  const auto add = [&](const v1::Device& device) {
    const bool doubles = !device.has_double_precision() || device.double_precision();
    rows.push_back({device.id(), device.architecture(), doubles ? "yes" : "no", device.name()});
    if (!device.platform().empty()) {
      note("", fmt::format("platform {}, driver {}", device.platform(), device.driver()));
    }
  };
  for (const v1::Device& device : server.devices()) add(device);
  for (const v1::Device& device : server.devices_on_request()) {
    add(device);
    note("", "only --device opencl takes it");
  }
  note("no GPU", server.gpu_note());
  note("no OpenCL", server.opencl_note());
  return rows;
}

std::string format_description(const v1::DescribeResponse& server, const std::string& address) {
  std::string caps = format_count(server.max_samples()) + " samples";
  if (server.has_max_seconds()) caps += ", " + format_time(server.max_seconds());
  const std::vector<Row> summary = {
      {"server", address.empty() ? "embedded" : address},
      {"version", server.version()},
      {"jobs", fmt::format("{} of {}", server.active_jobs(), server.max_jobs())},
      {"caps", caps}};

  std::vector<Row> samplers = {{"sampler", "kind", "what", "dimensions"}};
  for (const v1::Sampler& sampler : server.samplers()) {
    samplers.push_back({sampler.name(), sampler.quasi_random() ? "quasi-random" : "pseudo-random",
                        sampler.summary(), format_count(sampler.max_dimensions())});
  }
  return format_table(summary, 2) + "\n" + format_table(device_rows(server), 4) + "\n" +
         format_table(samplers, 3);
}

}  // namespace

int run_info(const CommandLine& line) {
  const client::Client client(line.connection);
  const v1::DescribeResponse server = client.describe();
  print(line.json ? proto::to_json(server) + "\n" : format_description(server, client.address()));
  return kExitDone;
}

int run_health(const CommandLine& line) {
  // Falling back to an embedded server would call a dead one healthy.
  client::Options options = line.connection;
  if (options.server.empty()) options.server = proto::kDefaultAddress;
  const bool serving = client::Client(options).serving();
  print(serving ? "serving\n" : "not serving\n");
  return serving ? kExitDone : kExitFailed;
}

}  // namespace mcpi::cli
