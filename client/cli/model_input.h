// A model, from the command line's words and the files that they name. Functions throw
// std::invalid_argument, whose message names the cause.
#pragma once

#include <string>
#include <vector>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

struct ModelInput {
  std::vector<std::string> operands;  // An expression and ranges, in any order.
  std::string file;
  std::vector<std::string> settings;  // NAME=NUMBER
  std::vector<std::string> data;      // [NAME=]FILE[:COLUMN or :RANGE]
  v1::Precision precision = v1::PRECISION_UNSPECIFIED;

  bool empty() const {
    return operands.empty() && file.empty() && settings.empty() && data.empty() &&
           precision == v1::PRECISION_UNSPECIFIED;
  }
};

v1::Setting read_setting(const std::string& word);

// Says on stderr what it read from each data file.
v1::Model load_model(const ModelInput& input);

// A message from the server, with our flag for data, and the model's file named if it points to a line there.
std::string in_our_words(const ModelInput& input, const std::string& message);

}  // namespace mcpi::cli
