#include "client/cli/points.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <optional>

#include "client/cli/commands.h"
#include "client/cli/output_file.h"
#include "client/cli/terminal.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

constexpr std::size_t kMostPlottedPoints = 20'000;  // More would be a solid block, in a file of megabytes.

double cell_centre(std::uint32_t cell) { return (cell + 0.5) * 0x1p-32; }

std::string csv_header(std::uint32_t dimensions) {
  if (dimensions == 2) return "x,y,hit\n";
  std::string header;
  for (std::uint32_t j = 1; j <= dimensions; ++j)
    header += fmt::format("x{}{}", j, j < dimensions ? ',' : '\n');
  return header;
}

// Each number has the fewest digits that read back as the same double.
std::string csv_rows(const v1::PointsResponse& batch) {
  const auto dimensions = static_cast<int>(batch.dimensions());
  fmt::memory_buffer text;
  for (int i = 0; i < batch.cells_size(); ++i) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), cell_centre(batch.cells(i)));
    const bool last = (i + 1) % dimensions == 0;
    if (last && !batch.hits().empty())
      text.append(std::string_view(batch.hits(i / dimensions) ? ",1" : ",0"));
    text.push_back(last ? '\n' : ',');
  }
  return fmt::to_string(text);
}

}  // namespace

void keep_for_plot(const v1::PointsResponse& batch, plot::Scatter& scatter) {
  const auto dimensions = static_cast<int>(batch.dimensions());
  for (int i = 0; i < batch.cells_size() / dimensions; ++i, ++scatter.total) {
    if (scatter.total >= kMostPlottedPoints) continue;
    const bool hit = !batch.hits().empty() && batch.hits(i);
    (hit ? scatter.hits : scatter.others)
        .push_back({cell_centre(batch.cells(i * dimensions)), cell_centre(batch.cells(i * dimensions + 1))});
  }
}

int run_points(const CommandLine& line, const std::stop_token& stop) {
  const v1::PointsRequest& request = line.points;
  std::optional<OutputFile> plot_file;
  if (!line.plot.empty()) {
    if (request.dimensions() == 1) throw std::invalid_argument("--plot needs at least two dimensions");
    plot_file.emplace(line.plot);
  }

  plot::Scatter scatter{.sampler = request.sampler().empty() ? "philox" : request.sampler()};
  const auto on_batch = [&](const v1::PointsResponse& batch) {
    const bool first = scatter.dimensions == 0;
    scatter.seed = batch.seed();
    scatter.dimensions = batch.dimensions();
    if (plot_file) keep_for_plot(batch, scatter);
    if (first && !request.has_seed()) tell(fmt::format("the seed is {}", batch.seed()));
    if (first && !line.json) print(csv_header(batch.dimensions()));
    print(line.json ? proto::to_json(batch) + "\n" : csv_rows(batch));
  };
  const auto draw = [&] {
    if (plot_file) plot_file->write(plot::points(scatter));
  };
  try {
    client::Client(line.connection).points(request, on_batch, stop);
  } catch (const ClosedPipe&) {
    draw();
    throw;
  }
  draw();
  return kExitDone;
}

}  // namespace mcpi::cli
