#include "client/cli/data_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "client/cli/assignment.h"
#include "client/cli/data_block.h"
#include "client/cli/data_column.h"
#include "client/cli/data_refusal.h"
#include "client/cli/numbers.h"
#include "client/cli/table_params.h"
#include "client/cli/terminal.h"
#include "client/cli/text_file.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

constexpr std::string_view kDataUsage = "--data NAME=FILE.csv, NAME=FILE.csv:COLUMN or NAME=FILE.csv:B2:F6";

bool path_exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// Both a path and a column's name may hold a colon, so the longest path that exists wins.
std::pair<std::string, std::string> split_path_and_part(const std::string& source) {
  std::size_t likeliest = source.rfind(':');
  for (std::size_t end = source.size(); end != std::string::npos && end > 0;
       end = source.rfind(':', end - 1)) {
    const std::string part = source.substr(std::min(end + 1, source.size()));
    if (path_exists(source.substr(0, end))) return {source.substr(0, end), part};
    if (CellRange::parse(part)) likeliest = end;
  }
  return {source.substr(0, likeliest), ""};
}

// A path may hold an equals sign too, but seldom right after a name.
bool is_bare_file(const std::string& word) {
  if (word.find('=') == std::string::npos) return true;
  return path_exists(word) && !is_model_name(word.substr(0, word.find('=')));
}

class DataFile {
 public:
  explicit DataFile(const std::string& path) : name_(printable(path)), text_(read_text(path)) {}

  const std::string& name() const { return name_; }

  bool has(const std::string& column) const {
    return naming_the_file([&] { return has_column(text_, column); });
  }

  // `part` is what follows the path's colon.
  v1::DataTable read(const TableParam& param, const std::string& part) const {
    const DataValues found =
        naming_the_file([&] { return param.matrix ? matrix(part) : vector(param.name, part); });
    tell(fmt::format("read {} from {}: {}", printable(param.name), name_, found.account));
    if (!found.doubt.empty()) tell(fmt::format("{}: {}", name_, found.doubt));

    v1::DataTable table;
    table.set_name(param.name);
    table.mutable_values()->Add(found.values.begin(), found.values.end());
    if (param.matrix) table.set_columns(found.columns);
    return table;
  }

 private:
  template <class Step>
  std::invoke_result_t<Step> naming_the_file(const Step& step) const {
    try {
      return step();
    } catch (const std::invalid_argument& error) {
      refuse_data("{}: {}", name_, error.what());
    }
  }

  DataValues matrix(const std::string& part) const {
    if (part.empty()) return read_block(text_);
    const std::optional<CellRange> range = CellRange::parse(part);
    if (!range)
      refuse_data("a matrix takes the whole file or a range such as B2:F6, not {}", quoted_cell(part));
    return read_range(text_, *range);
  }

  // A column may have a name such as A:B, which then comes first.
  DataValues vector(const std::string& name, const std::string& part) const {
    const std::optional<CellRange> range = CellRange::parse(part);
    if (!range || has_column(text_, part)) return read_column(text_, part);
    DataValues found = read_range(text_, *range);
    if (found.columns > 1 && found.columns < found.values.size()) {
      refuse_data("{0} has {1} rows and {2} columns; give one row or one column, or declare 'param {3}[,]'",
                  printable(part), found.values.size() / found.columns, found.columns, printable(name));
    }
    return found;
  }

  std::string name_;
  std::string text_;
};

class DataLoader {
 public:
  explicit DataLoader(v1::Model& model) : model_(model), params_(find_table_params(model.text())) {}

  void load_named(const std::string& word) {
    const auto [name, source] = split_assignment(word, kDataUsage);
    const auto [path, part] = split_path_and_part(source);
    // The server refuses a name that the model lacks.
    const auto declared = std::ranges::find(params_, name, &TableParam::name);
    add(DataFile(path).read(declared != params_.end() ? *declared : TableParam{name}, part));
  }

  // Gives each `param NAME[]` that is still empty its column, from the one file that has it.
  void load_columns(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      if (!path_exists(path) && path.find(':') != std::string::npos)
        refuse_data("write {}, not {:?}", kDataUsage, path);
    }
    const std::vector<DataFile> files(paths.begin(), paths.end());
    std::vector<const DataFile*> used;
    for (const TableParam& param : params_) {
      if (param.matrix || is_filled(param) || files.empty()) continue;
      used.push_back(&file_with(files, param.name));
      add(used.back()->read(param, param.name));
    }
    for (const DataFile& file : files) {
      if (std::ranges::count(used, &file) > 0) continue;
      refuse_data(
          "{0}: no 'param NAME[]' is left to take a column of it; to fill a matrix or another name, write "
          "--data NAME={0}",
          file.name());
    }
  }

 private:
  // If none has it, the first will say what it does have.
  static const DataFile& file_with(const std::vector<DataFile>& files, const std::string& column) {
    if (files.size() == 1) return files.front();
    const auto has_it = [&](const DataFile& file) { return file.has(column); };
    const auto found = std::ranges::find_if(files, has_it);
    if (found == files.end()) return files.front();
    if (const auto other = std::find_if(found + 1, files.end(), has_it); other != files.end()) {
      refuse_data("both {0} and {1} have a column {2}; choose one, as in --data {2}={0}:{2}", found->name(),
                  other->name(), column);
    }
    return *found;
  }

  bool is_filled(const TableParam& param) const {
    return std::ranges::count(model_.data(), param.name, &v1::DataTable::name) > 0;
  }

  void add(v1::DataTable table) {
    values_ += table.values_size();
    if (values_ > client::kMostDataValues) {
      refuse_data("the tables have more than the limit of {} values in all",
                  format_count(client::kMostDataValues));
    }
    *model_.add_data() = std::move(table);
  }

  v1::Model& model_;
  std::vector<TableParam> params_;
  std::size_t values_ = 0;
};

}  // namespace

void add_data(const std::vector<std::string>& words, v1::Model& model) {
  DataLoader loader(model);
  std::vector<std::string> bare_files;
  for (const std::string& word : words)
    is_bare_file(word) ? bare_files.push_back(word) : loader.load_named(word);
  loader.load_columns(bare_files);
}

}  // namespace mcpi::cli
