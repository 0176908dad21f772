#include "client/cli/data_file.h"

#include <optional>
#include <stdexcept>

#include "client/cli/data_block.h"
#include "client/cli/data_column.h"
#include "client/cli/data_refusal.h"
#include "client/cli/numbers.h"
#include "client/cli/text_file.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

template <class Step>
std::invoke_result_t<Step> naming_the_file(const std::string& name, const Step& step) {
  try {
    return step();
  } catch (const std::invalid_argument& error) {
    refuse_data("{}: {}", name, error.what());
  }
}

}  // namespace

DataFile::DataFile(const std::string& path) : name_(printable(path)), text_(read_text(path)) {}

DataFile::DataFile(const std::string& path, const std::string& bytes)
    : name_(printable(path)), text_(text_of_file(path, bytes)) {}

bool DataFile::has(const std::string& column) const {
  return naming_the_file(name_, [&] { return has_column(text_, column); });
}

DataValues DataFile::read(const TableParam& param, const std::string& part) const {
  return naming_the_file(name_, [&] { return param.matrix ? matrix(part) : vector(param.name, part); });
}

DataValues DataFile::matrix(const std::string& part) const {
  if (part.empty()) return read_block(text_);
  const std::optional<CellRange> range = CellRange::parse(part);
  if (!range)
    refuse_data("a matrix takes the whole file or a range such as B2:F6, not {}", quoted_cell(part));
  return read_range(text_, *range);
}

// A column may have a name such as A:B, which then comes first.
DataValues DataFile::vector(const std::string& name, const std::string& part) const {
  const std::optional<CellRange> range = CellRange::parse(part);
  if (!range || has_column(text_, part)) return read_column(text_, part);
  DataValues found = read_range(text_, *range);
  if (found.columns > 1 && found.columns < found.values.size()) {
    refuse_data("{0} has {1} rows and {2} columns; give one row or one column, or declare 'param {3}[,]'",
                printable(part), found.values.size() / found.columns, found.columns, printable(name));
  }
  return found;
}

void add_table(const TableParam& param, const DataValues& found, v1::Model& model) {
  std::size_t values = found.values.size();
  for (const v1::DataTable& earlier : model.data()) values += earlier.values_size();
  if (values > client::kMostDataValues) {
    refuse_data("the tables have more than the limit of {} values in all",
                format_count(client::kMostDataValues));
  }
  v1::DataTable& table = *model.add_data();
  table.set_name(param.name);
  table.mutable_values()->Add(found.values.begin(), found.values.end());
  if (param.matrix) table.set_columns(found.columns);
}

}  // namespace mcpi::cli
