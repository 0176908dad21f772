// The reports that are derivatives of a model's results and reports.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/derive/bases.h"
#include "model/derive/columns.h"
#include "model/source.h"

namespace mcpi::model {

// Each holds one param, or two, by their places in the trace. Refuses a cell that no table has.
std::vector<std::vector<int>> wanted_orders(const Source& source, std::span<const Trace::Param> params);

// As in d(price)/d(spot).
std::string derivative_name(std::string_view of, std::span<const int> order,
                            std::span<const Trace::Param> params);

struct DerivedReport {
  Report report;
  std::optional<Column> differenced;  // The last of its columns that takes differences.
};

// The program has its bases. `columns` comes to want all that the reports take.
std::vector<DerivedReport> derive_reports(const Program& program, const Bases& bases,
                                          std::span<const double> learned,
                                          std::span<const std::vector<int>> orders,
                                          std::span<const Trace::Param> params, Columns& columns);

}  // namespace mcpi::model
