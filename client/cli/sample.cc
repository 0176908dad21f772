#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "client/cli/commands.h"
#include "client/cli/result_csv.h"
#include "client/cli/terminal.h"
#include "client/cli/warnings.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

std::string csv_names(const v1::SampleResponse& rows) {
  Row names;
  for (const std::string& name : rows.names()) names.push_back(csv_text(name));
  return fmt::format("{}\n", fmt::join(names, ","));
}

// Each number has the fewest digits that read back as the same double.
std::string csv_samples(const v1::SampleResponse& rows) {
  fmt::memory_buffer text;
  for (int count = 0; const double value : rows.values()) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
    text.push_back(++count % rows.names_size() == 0 ? '\n' : ',');
  }
  return fmt::to_string(text);
}

}  // namespace

int run_sample(const CommandLine& line, const std::stop_token& stop) {
  v1::SampleRequest request = line.sample;
  *request.mutable_model() = line.estimate.model();
  request.set_device(device_kind(line.device));

  bool first = true;
  const auto on_rows = [&](const v1::SampleResponse& rows) {
    if (std::exchange(first, false)) {
      if (!request.has_seed()) tell(fmt::format("the seed is {}", rows.seed()));
      std::ranges::for_each(format_warnings(std::vector(rows.warnings().begin(), rows.warnings().end())),
                            tell);
      if (!line.json) print(csv_names(rows));
    }
    print(line.json ? proto::to_json(rows) + "\n" : csv_samples(rows));
  };
  client::Client(line.connection).sample(request, on_rows, stop);
  return kExitDone;
}

}  // namespace mcpi::cli
