#include "client/c/translate.h"

#include <utf8.h>

#include <algorithm>
#include <stdexcept>

#include "client/histogram.h"
#include "client/param_list.h"

namespace mcpi::c {
namespace {

// The header's numbers are the API's.
static_assert(int{MCPI_DEVICE_CPU} == v1::DEVICE_KIND_CPU && int{MCPI_DEVICE_GPU} == v1::DEVICE_KIND_GPU &&
              int{MCPI_DEVICE_OPENCL} == v1::DEVICE_KIND_OPENCL);
static_assert(int{MCPI_STOP_SAMPLES} == v1::STOP_REASON_SAMPLES &&
              int{MCPI_STOP_TOLERANCE} == v1::STOP_REASON_TOLERANCE &&
              int{MCPI_STOP_TIME} == v1::STOP_REASON_TIME &&
              int{MCPI_STOP_SERVER_CAP} == v1::STOP_REASON_SERVER_CAP &&
              int{MCPI_STOP_CANCELLED} == v1::STOP_REASON_CANCELLED);
static_assert(int{MCPI_METHOD_PATHWISE} == v1::DERIVATIVE_METHOD_PATHWISE &&
              int{MCPI_METHOD_SMOOTHED} == v1::DERIVATIVE_METHOD_SMOOTHED &&
              int{MCPI_METHOD_DIFFERENCES} == v1::DERIVATIVE_METHOD_DIFFERENCES);
static_assert(int{MCPI_METHOD_DIFFERENCES} == v1::DerivativeMethod_MAX,
              "name the new method in mcpi.h and mcpi.f90");
static_assert(int{MCPI_WARNING_SLOW_DOUBLES} == v1::WarningCode_MAX,
              "name the new code in mcpi.h and mcpi.f90");

std::string or_empty(const char* bytes) { return bytes != nullptr ? bytes : ""; }

// An empty path, taken for none, would silently turn TLS off.
std::string path_of(const char* path, const std::string& name) {
  if (path != nullptr && *path == '\0') throw std::invalid_argument(name + " is empty; give a path, or NULL");
  return or_empty(path);
}

template <class Message>
bool misses_tolerance(const Message& message) {
  return message.has_tolerance_met() && !message.tolerance_met();
}

mcpi_result result_of(const v1::Result& result) {
  return {result.name().c_str(), result.value(), result.standard_error(), result.lower(),
          result.upper(),        result.exact(), misses_tolerance(result)};
}

std::vector<mcpi_result> results_of(const v1::EstimateResponse& response) {
  std::vector<mcpi_result> results(response.results_size());
  std::ranges::transform(response.results(), results.begin(), result_of);
  return results;
}

std::vector<mcpi_sensitivity> sensitivities_of(const v1::EstimateResponse& response) {
  std::vector<mcpi_sensitivity> sensitivities;
  for (const v1::Sensitivity& each : response.sensitivities())
    sensitivities.push_back({each.of().c_str(), each.input().c_str(), each.first(), each.total()});
  return sensitivities;
}

bool lists_params(const char* list) { return list != nullptr && *list != '\0'; }

void add_listed_params(const char* list, google::protobuf::RepeatedPtrField<std::string>& params) {
  if (!lists_params(list)) return;
  for (std::string& param : client::split_param_list(list)) params.Add(std::move(param));
}

template <class T>
std::vector<const T*> pointers_to(const std::vector<T>& items) {
  std::vector<const T*> pointers(items.size());
  std::ranges::transform(items, pointers.begin(), [](const T& item) { return &item; });
  return pointers;
}

// The fields that both kinds of request have.
template <class Request>
Request request_of(const mcpi_job& job) {
  if (job.device < MCPI_DEVICE_AUTO || job.device > MCPI_DEVICE_OPENCL) {
    throw std::invalid_argument("the device is not an MCPI_DEVICE_ value");
  }
  if (job.replicates < 0) throw std::invalid_argument("the number of replicates is negative");

  Request request;
  if (job.samples != 0) request.set_samples(job.samples);
  if (job.seed != 0 || job.keep_zero_seed != 0) request.set_seed(job.seed);
  if (job.replicates != 0) request.set_replicates(job.replicates);
  request.set_sampler(text_of(job.sampler));
  request.set_device(static_cast<v1::DeviceKind>(job.device));
  return request;
}

}  // namespace

std::string text_of(const char* bytes) { return utf8::replace_invalid(or_empty(bytes)); }

client::Options to_options(const mcpi_options& options) {
  if (options.threads < 0 || options.threads > 4096) {
    throw std::invalid_argument("threads must be from 1 to 4096, or 0 for one for each processor");
  }
  client::Options result{.server = or_empty(options.server),
                         .local = options.local != 0,
                         .cpu_only = options.cpu_only != 0,
                         .threads = options.threads,
                         .tls = options.tls != 0,
                         .tls_ca = path_of(options.tls_ca, "tls_ca"),
                         .client_cert = path_of(options.client_cert, "client_cert"),
                         .client_key = path_of(options.client_key, "client_key"),
                         .token = or_empty(options.token)};
  // gRPC ends the process over a line end in a call's metadata.
  if (!std::ranges::all_of(result.token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw std::invalid_argument("a token is printable ASCII with no spaces");
  }
  if (options.retry_seconds != 0) {
    result.retry_time = std::chrono::duration<double>(std::max(0.0, options.retry_seconds));
  }
  return result;
}

v1::EstimateRequest to_request(const mcpi_job& job) {
  auto request = request_of<v1::EstimateRequest>(job);
  if (job.tolerance != 0) request.set_tolerance(job.tolerance);
  if (job.relative_tolerance != 0) request.set_relative_tolerance(job.relative_tolerance);
  if (job.seconds != 0) request.set_time_limit_seconds(job.seconds);
  if (job.confidence != 0) request.set_confidence(job.confidence);
  if (job.state != nullptr) request.set_state(job.state, job.state_size);
  request.set_anytime(job.anytime != 0);
  request.set_distribution(job.distribution != 0);
  request.set_adapt(job.adapt != 0);
  add_listed_params(job.derivatives, *request.mutable_derivatives());
  add_listed_params(job.second_derivatives, *request.mutable_second_derivatives());
  request.set_sensitivity(job.sensitivity != 0);
  return request;
}

v1::SampleRequest to_sample_request(const mcpi_job& job) {
  if (job.tolerance != 0 || job.relative_tolerance != 0 || job.seconds != 0 || job.state != nullptr) {
    throw std::invalid_argument("a job of rows has no tolerance, time or state; give it a count of samples");
  }
  if (job.adapt != 0)
    throw std::invalid_argument("a job of rows gives the model's own samples, and cannot adapt");
  if (lists_params(job.derivatives) || lists_params(job.second_derivatives) || job.sensitivity != 0)
    throw std::invalid_argument("a job of rows has no derivatives or sensitivity; ask mcpi_run for them");
  return request_of<v1::SampleRequest>(job);
}

Warnings::Warnings(const google::protobuf::RepeatedPtrField<v1::Warning>& messages) {
  for (const v1::Warning& warning : messages) {
    warnings_.push_back({warning.result().c_str(), warning.message().c_str(), warning.code()});
  }
  pointers_ = pointers_to(warnings_);
}

Rows::Rows(const v1::SampleResponse& response) : mcpi_rows{}, warnings_(response.warnings()) {
  for (const std::string& name : response.names()) names_.push_back(name.c_str());
  static_cast<mcpi_rows&>(*this) = {.names = names_.data(),
                                    .name_count = names_.size(),
                                    .values = response.values().data(),
                                    .row_count = response.values().size() / names_.size(),
                                    .samples = response.samples(),
                                    .seed = response.seed(),
                                    .warnings = warnings_.data(),
                                    .warning_count = warnings_.size()};
}

Histograms::Histograms(const v1::EstimateResponse& response, const std::vector<const mcpi_result*>& results) {
  for (const v1::Histogram& histogram : response.histograms()) {
    histograms_.push_back({.name = histogram.name().c_str(),
                           .variable = histogram.variable().c_str(),
                           .bins = &results.at(histogram.first_result()),
                           .bin_count = static_cast<std::size_t>(client::bin_count(histogram)),
                           .edges = histogram.edges().data(),
                           .below = &outside_.emplace_back(result_of(histogram.below())),
                           .above = &outside_.emplace_back(result_of(histogram.above())),
                           .integral = histogram.integral()});
  }
  pointers_ = pointers_to(histograms_);
}

Adaptation::Adaptation(const v1::Adaptation& message) : mcpi_adaptation{} {
  for (const std::string& change : message.changes()) changes_.push_back(change.c_str());
  static_cast<mcpi_adaptation&>(*this) = {.changes = changes_.data(),
                                          .change_count = changes_.size(),
                                          .description = message.description().c_str(),
                                          .gain = message.gain(),
                                          .settled = message.settled()};
}

Derivatives::Derivatives(const v1::EstimateResponse& response) {
  for (const v1::Derivative& derivative : response.derivatives()) {
    std::vector<const char*>& params = params_.emplace_back();
    for (const std::string& param : derivative.params()) params.push_back(param.c_str());
    derivatives_.push_back({.result = derivative.result(),
                            .of = derivative.of().c_str(),
                            .params = params.data(),
                            .param_count = params.size(),
                            .method = derivative.method(),
                            .step = derivative.step(),
                            .bias = derivative.bias()});
  }
  pointers_ = pointers_to(derivatives_);
}

Estimate::Estimate(v1::EstimateResponse response)
    : mcpi_estimate{},
      response_(std::move(response)),
      results_(results_of(response_)),
      result_pointers_(pointers_to(results_)),
      histograms_(response_, result_pointers_),
      adaptation_(response_.adaptation()),
      derivatives_(response_),
      sensitivities_(sensitivities_of(response_)),
      sensitivity_pointers_(pointers_to(sensitivities_)),
      warnings_(response_.warnings()) {
  static_cast<mcpi_estimate&>(*this) = {.results = result_pointers_.data(),
                                        .result_count = results_.size(),
                                        .warnings = warnings_.data(),
                                        .warning_count = warnings_.size(),
                                        .samples = response_.samples(),
                                        .hits = response_.hits(),
                                        .seed = response_.seed(),
                                        .device = response_.device().c_str(),
                                        .elapsed_seconds = response_.elapsed_seconds(),
                                        .progress = response_.progress(),
                                        .stop_reason = response_.stop_reason(),
                                        .tolerance_missed = misses_tolerance(response_),
                                        .state = response_.state().data(),
                                        .state_size = response_.state().size(),
                                        .histograms = histograms_.data(),
                                        .histogram_count = histograms_.size(),
                                        .effective_samples = response_.effective_samples(),
                                        .pilot_samples = response_.pilot().samples(),
                                        .pilot_running = response_.pilot().running(),
                                        .pilot_seconds = response_.pilot().seconds(),
                                        .adaptation = response_.has_adaptation() ? &adaptation_ : nullptr,
                                        .derivatives = derivatives_.data(),
                                        .derivative_count = derivatives_.size(),
                                        .sensitivities = sensitivity_pointers_.data(),
                                        .sensitivity_count = sensitivities_.size()};
}

}  // namespace mcpi::c
