#include "client/cli/data_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "client/cli/assignment.h"
#include "client/cli/cell_range.h"
#include "client/cli/data_file.h"
#include "client/cli/data_refusal.h"
#include "client/cli/table_params.h"
#include "client/cli/terminal.h"
#include "client/cli/text_file.h"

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

class DataLoader {
 public:
  explicit DataLoader(v1::Model& model) : model_(model), params_(find_table_params(model.text())) {}

  void load_named(const std::string& word) {
    const auto [name, source] = split_assignment(word, kDataUsage);
    const auto [path, part] = split_path_and_part(source);
    // The server refuses a name that the model lacks.
    const auto declared = std::ranges::find(params_, name, &TableParam::name);
    add(DataFile(path), declared != params_.end() ? *declared : TableParam{name}, part);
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
      add(*used.back(), param, param.name);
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

  void add(const DataFile& file, const TableParam& param, const std::string& part) {
    const DataValues found = file.read(param, part);
    tell(fmt::format("read {} from {}: {}", printable(param.name), file.name(), found.account));
    if (!found.doubt.empty()) tell(fmt::format("{}: {}", file.name(), found.doubt));
    add_table(param, found, model_);
  }

  v1::Model& model_;
  std::vector<TableParam> params_;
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
