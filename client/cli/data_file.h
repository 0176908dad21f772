// One data file, and the tables that are taken from it. Functions throw std::invalid_argument, whose message
// names the cause.
#pragma once

#include <string>

#include "client/cli/data_values.h"
#include "client/cli/table_params.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

class DataFile {
 public:
  explicit DataFile(const std::string& path);
  DataFile(const std::string& path, const std::string& bytes);

  const std::string& name() const { return name_; }
  bool has(const std::string& column) const;

  // `part` is a column or a range, as it would follow the path's colon.
  DataValues read(const TableParam& param, const std::string& part) const;

 private:
  DataValues matrix(const std::string& part) const;
  DataValues vector(const std::string& name, const std::string& part) const;

  std::string name_;
  std::string text_;
};

void add_table(const TableParam& param, const DataValues& found, v1::Model& model);

}  // namespace mcpi::cli
