#include "client/ui/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "client/cli/command_line.h"
#include "client/cli/data_file.h"
#include "client/cli/numbers.h"
#include "client/cli/text_file.h"
#include "client/limits.h"

namespace mcpi::ui {
namespace {

// None of these names a file or a server.
constexpr auto kFlagsOfAnyJob = std::to_array<std::string_view>(
    {"samples", "time", "tolerance", "relative-tolerance", "sampler", "seed", "confidence"});
constexpr auto kFlagsOfAModel = std::to_array<std::string_view>(
    {"set", "sweep", "adapt", "distribution", "sensitivity", "derivatives", "second-derivatives"});

std::vector<std::string> words_of(const page::Form& form) {
  std::vector<std::string> words;
  for (const page::Flag& flag : form.flags()) {
    const auto is_in = [&](const auto& names) { return std::ranges::count(names, flag.name()) > 0; };
    if (!is_in(kFlagsOfAnyJob) && (form.pi() || !is_in(kFlagsOfAModel))) {
      throw std::invalid_argument(fmt::format("this job has no setting {:?}", flag.name()));
    }
    words.push_back(fmt::format("--{}{}{}", flag.name(), flag.value().empty() ? "" : "=", flag.value()));
  }
  return words;
}

struct Reading {
  cli::TableParam param;
  std::string part;
  cli::DataValues found;
};

Reading read_upload(const page::Upload& upload) {
  const cli::DataFile file(upload.name(), upload.content());
  Reading reading{{upload.param(), upload.matrix()}, upload.part()};
  if (upload.part().empty() && !upload.matrix() && file.has(upload.param())) reading.part = upload.param();
  reading.found = file.read(reading.param, reading.part);
  return reading;
}

void add_model(const page::Form& form, const std::vector<std::string>& settings, Job& job) {
  if (form.model().size() > client::kMostModelBytes) {
    throw std::invalid_argument(
        fmt::format("the model is longer than the limit of {} bytes; put long tables in a data file",
                    cli::format_count(client::kMostModelBytes)));
  }
  v1::Model& model = *job.request.mutable_model();
  model.set_text(form.model());
  for (const std::string& word : settings) *model.add_settings() = cli::read_setting(word);
  for (const page::Upload& upload : form.uploads()) {
    const auto [param, part, found] = read_upload(upload);
    cli::add_table(param, found, model);
    job.flags.push_back(
        {"data", fmt::format("{}={}{}{}", param.name, upload.name(), part.empty() ? "" : ":", part)});
  }
}

}  // namespace

Job read_job(const page::Form& form, v1::DeviceKind device) {
  const cli::CommandLine line = cli::parse_integrate_flags(words_of(form));
  Job job{.request = line.estimate};
  job.request.set_device(device);
  if (!form.pi()) add_model(form, line.model.settings, job);
  for (const page::Flag& flag : form.flags()) job.flags.push_back({flag.name(), flag.value()});
  job.grid = cli::sweep_grid(line.sweeps, job.request.model().settings());
  return job;
}

page::Preview preview(const page::Upload& upload) {
  constexpr std::size_t kShownRows = 4;
  constexpr std::size_t kShownCells = 8;
  const cli::DataValues found = read_upload(upload).found;
  page::Preview shown;
  shown.set_account(cli::as_text(found.account));
  shown.set_doubt(cli::as_text(found.doubt));

  const std::size_t width = upload.matrix() ? found.columns : found.values.size();
  const std::size_t height = found.values.size() / width;
  for (std::size_t i = 0; i < std::min(height, kShownRows); ++i) {
    page::Row& row = *shown.add_rows();
    for (std::size_t j = 0; j < std::min(width, kShownCells); ++j) {
      row.add_cells(fmt::to_string(found.values[i * width + j]));
    }
    if (width > kShownCells) row.add_cells("…");
  }
  if (height > kShownRows) {
    const std::vector<std::string> dots(std::min(width, kShownCells), "⋮");
    shown.add_rows()->mutable_cells()->Add(dots.begin(), dots.end());
  }
  return shown;
}

}  // namespace mcpi::ui
