// The C interface's structs, to and from the C++ client's. Bad input throws std::invalid_argument.
#pragma once

#include <string>
#include <vector>

#include "client/c/mcpi.h"
#include "client/client.h"

namespace mcpi::c {

// Valid UTF-8, as the API's strings must be. NULL is the empty string.
std::string text_of(const char* bytes);

client::Options to_options(const mcpi_options& options);

// All but the model.
v1::EstimateRequest to_request(const mcpi_job& job);
v1::SampleRequest to_sample_request(const mcpi_job& job);

// An estimate with the storage that it points into.
class Estimate : public mcpi_estimate {
 public:
  explicit Estimate(v1::EstimateResponse response);
  Estimate(const Estimate&) = delete;
  Estimate& operator=(const Estimate&) = delete;

 private:
  v1::EstimateResponse response_;
  std::vector<mcpi_result> results_;
  std::vector<mcpi_warning> warnings_;
  std::vector<const mcpi_result*> result_pointers_;
  std::vector<const mcpi_warning*> warning_pointers_;
};

}  // namespace mcpi::c
