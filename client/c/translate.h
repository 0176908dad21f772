// The C interface's structs, to and from the C++ client's. Bad input throws std::invalid_argument.
#pragma once

#include <deque>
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

// The warnings of a reply, which must outlive them.
class Warnings {
 public:
  explicit Warnings(const google::protobuf::RepeatedPtrField<v1::Warning>& messages);
  Warnings(const Warnings&) = delete;
  Warnings& operator=(const Warnings&) = delete;

  const mcpi_warning* const* data() const { return pointers_.data(); }
  std::size_t size() const { return pointers_.size(); }

 private:
  std::vector<mcpi_warning> warnings_;
  std::vector<const mcpi_warning*> pointers_;
};

// It points into the reply.
class Rows : public mcpi_rows {
 public:
  explicit Rows(const v1::SampleResponse& response);

 private:
  std::vector<const char*> names_;
  Warnings warnings_;
};

// The histograms of a reply, which must outlive them, as must the `results` made from it.
class Histograms {
 public:
  Histograms(const v1::EstimateResponse& response, const std::vector<const mcpi_result*>& results);
  Histograms(const Histograms&) = delete;
  Histograms& operator=(const Histograms&) = delete;

  const mcpi_histogram* const* data() const { return pointers_.data(); }
  std::size_t size() const { return pointers_.size(); }

 private:
  std::deque<mcpi_result> outside_;
  std::vector<mcpi_histogram> histograms_;
  std::vector<const mcpi_histogram*> pointers_;
};

// It points into the message.
class Adaptation : public mcpi_adaptation {
 public:
  explicit Adaptation(const v1::Adaptation& message);
  Adaptation(const Adaptation&) = delete;
  Adaptation& operator=(const Adaptation&) = delete;

 private:
  std::vector<const char*> changes_;
};

// The derivatives of a reply, which must outlive them.
class Derivatives {
 public:
  explicit Derivatives(const v1::EstimateResponse& response);
  Derivatives(const Derivatives&) = delete;
  Derivatives& operator=(const Derivatives&) = delete;

  const mcpi_derivative* const* data() const { return pointers_.data(); }
  std::size_t size() const { return pointers_.size(); }

 private:
  std::deque<std::vector<const char*>> params_;
  std::vector<mcpi_derivative> derivatives_;
  std::vector<const mcpi_derivative*> pointers_;
};

// An estimate with the storage that it points into.
class Estimate : public mcpi_estimate {
 public:
  explicit Estimate(v1::EstimateResponse response);
  Estimate(const Estimate&) = delete;
  Estimate& operator=(const Estimate&) = delete;

 private:
  v1::EstimateResponse response_;
  std::vector<mcpi_result> results_;
  std::vector<const mcpi_result*> result_pointers_;
  Histograms histograms_;
  Adaptation adaptation_;
  Derivatives derivatives_;
  std::vector<mcpi_sensitivity> sensitivities_;
  std::vector<const mcpi_sensitivity*> sensitivity_pointers_;
  Warnings warnings_;
};

}  // namespace mcpi::c
