// An estimate, in words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "client/cli/table.h"
#include "client/result_tables.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// Whether it is a single number, which needs no table.
bool has_one_result(const v1::EstimateResponse& estimate);

std::string format_confidence(const v1::EstimateResponse& estimate);
std::string kind_name(v1::DeviceKind kind);  // "cpu", "gpu" or "opencl"
std::string kind_name(const v1::EstimateResponse& estimate);
std::string_view stop_in_words(v1::StopReason reason);

// As a count. Nothing for a model without weights.
std::string format_effective_samples(const v1::EstimateResponse& estimate);

// What stands for the middle of a long table.
std::string format_gap(const client::BriefLine& gap);

// Adds a note on how to get all the results, if only some are shown.
void note_if_brief(const client::ResultNames& names, std::vector<Row>& notes);

// The same for the bins of histograms that are shown in outline.
Row note_on_outlines();

// One line, for a job that is running.
std::string format_progress(const v1::EstimateResponse& estimate);

// Headings, and then a row for each result that is neither a bin nor an index. A row's last cell is a remark.
std::vector<Row> result_rows(const v1::EstimateResponse& estimate);

// How it was run: its samples, sampler, seed, device and so on.
std::vector<Row> notes_on_run(const v1::EstimateResponse& estimate);

// Several lines, for a job that has ended.
std::string format_report(const v1::EstimateResponse& estimate);

}  // namespace mcpi::cli
