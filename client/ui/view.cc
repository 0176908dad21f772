#include "client/ui/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/cli/adaptation.h"
#include "client/cli/commands.h"
#include "client/cli/ending.h"
#include "client/cli/methods.h"
#include "client/cli/numbers.h"
#include "client/cli/ranking_table.h"
#include "client/cli/report.h"
#include "client/cli/sweep_table.h"
#include "client/cli/warnings.h"
#include "client/plot/sweep_plot.h"
#include "client/sweep_series.h"
#include "client/ui/charts.h"

namespace mcpi::ui {
namespace {

using cli::Row;

// More would make the page slow to answer its Stop button.
constexpr std::size_t kMostRows = 500;
constexpr std::size_t kMostCharts = 24;

constexpr std::size_t kRankingColumns = 6;  // The next has bars of text, and the page has a chart.

void add_note(const Row& note, page::View& view) {
  view.add_notes()->mutable_cells()->Add(note.begin(), note.end());
}

void add_table(std::vector<Row> rows, page::View& view) {
  if (rows.size() < 2) return;
  if (rows.size() > kMostRows) {
    rows[kMostRows - 1] = {cli::format_gap({0, rows.size() - kMostRows + 1}) + ", which the CSV has"};
    rows.resize(kMostRows);
  }
  page::Table& table = *view.add_tables();
  for (const Row& row : rows) table.add_rows()->mutable_cells()->Add(row.begin(), row.end());
}

// Those of convergence come last, as bars, histograms and curves say more.
void add_charts(const plot::Picture& picture, page::View& view) {
  for (const bool of_convergence : {false, true}) {
    for (const plot::Chart& chart : picture.charts) {
      if (chart.x().logarithmic == of_convergence && std::cmp_less(view.charts_size(), kMostCharts)) {
        *view.add_charts() = for_the_page(chart);
      }
    }
  }
  if (picture.charts.size() > kMostCharts)
    add_note({"charts", fmt::format("the first {}", kMostCharts)}, view);
}

void add_scatter(plot::Scatter scatter, const v1::EstimateResponse& run, page::View& view) {
  scatter.sampler = run.sampler();
  scatter.seed = run.seed();
  scatter.dimensions = 2;
  scatter.total = run.samples();
  *view.add_charts() = for_the_page(plot::points_chart(scatter));
}

void add_single_run(const v1::EstimateResponse& run, page::View& view) {
  add_table(cli::result_rows(run), view);
  std::vector<Row> rankings = cli::ranking_rows(run);
  for (Row& row : rankings) row.resize(kRankingColumns);
  add_table(rankings, view);

  std::vector<Row> notes = {{"confidence", cli::format_confidence(run)}};
  cli::note_if_brief(client::names_beside_rankings(run), notes);
  for (const auto& more : {cli::notes_on_methods({&run}), cli::notes_on_run(run)}) {
    notes.insert(notes.end(), more.begin(), more.end());
  }
  for (const Row& note : notes) add_note(note, view);
  for (const std::string& warning : cli::format_warnings(run)) view.add_warnings(warning);
  add_charts(plot::convergence_picture(run), view);
}

void add_sweep(const std::vector<v1::SweepPoint>& points, page::View& view) {
  add_table(cli::sweep_rows(points), view);
  for (const Row& note : cli::notes_on_sweep(points)) {
    if (note != cli::note_on_outlines()) add_note(note, view);
  }
  for (const std::string& warning : cli::format_warnings(points)) view.add_warnings(warning);
  add_charts(plot::sweep_picture(points), view);
}

page::View view_of(const Job& job, const Findings& findings) {
  page::View view;
  if (findings.points.empty()) return view;
  const v1::EstimateResponse& first = findings.points.front().estimate();
  job.is_sweep() ? add_sweep(findings.points, view) : add_single_run(first, view);
  if (first.has_hits()) add_scatter(findings.scatter, first, view);
  return view;
}

void add_advice(const Job& job, const std::vector<v1::SweepPoint>& points, page::View& view) {
  const auto missed = [](const v1::SweepPoint& point) {
    return cli::exit_code_of(point.estimate()) == cli::kExitToleranceMissed;
  };
  if (std::ranges::any_of(points, missed)) {
    const auto late =
        job.is_sweep() ? cli::late_results(points) : cli::late_results(points.front().estimate());
    view.add_warnings(cli::format_missed_tolerance(late, !view.warnings().empty()));
  }
  if (cli::should_try_adapting(job.request, cli::runs_in(points))) view.add_warnings(cli::kTryAdapting);
}

}  // namespace

page::View live_view(const Job& job, const Findings& findings, const v1::EstimateResponse& newest) {
  page::View view = view_of(job, findings);
  auto& notes = *view.mutable_notes();
  const auto stopped =
      std::ranges::find(notes, "stopped", [](const page::Row& note) { return note.cells(0); });
  if (stopped != notes.end()) notes.erase(stopped);

  const std::string point =
      fmt::format("{}, point {} of {}; ", client::format_point(job.grid[findings.current]),
                  findings.current + 1, job.grid.size());
  const std::string state =
      newest.results().empty()
          ? fmt::format("a pilot, with {} samples so far", cli::format_count(newest.pilot().samples()))
          : fmt::format("{} samples, {} left", cli::format_scaled(static_cast<double>(newest.samples())),
                        cli::format_time(newest.remaining_seconds()));
  view.set_status("Running: " + (job.is_sweep() ? point : "") + state);
  view.set_progress((static_cast<double>(findings.current) + newest.progress()) /
                    static_cast<double>(job.grid.size()));
  return view;
}

page::View final_view(const Job& job, const Findings& findings) {
  page::View view = view_of(job, findings);
  if (findings.points.empty()) {
    view.set_status("Stopped before the first estimate");
  } else if (findings.current < job.grid.size()) {
    view.set_status("Stopped, with the results so far");
  } else {
    view.set_status(
        fmt::format("Done, {}", cli::stop_in_words(findings.points.back().estimate().stop_reason())));
    add_advice(job, findings.points, view);
  }
  return view;
}

}  // namespace mcpi::ui
