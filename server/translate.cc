#include "server/translate.h"

#include "engine/schedule/devices.h"
#include "engine/version.h"
#include "server/outcome.h"

namespace mcpi::server {
namespace {

template <class T>
std::optional<T> if_set(bool set, T value) {
  return set ? std::optional(value) : std::nullopt;
}

Sampler sampler_or_default(const std::string& name) {
  return name.empty() ? Sampler::kPhilox : sampler_named(name);
}

std::optional<DeviceKind> device_kind(v1::DeviceKind kind) {
  switch (kind) {
    case v1::DEVICE_KIND_UNSPECIFIED: return std::nullopt;
    case v1::DEVICE_KIND_CPU: return DeviceKind::kCpu;
    case v1::DEVICE_KIND_GPU: return DeviceKind::kGpu;
    case v1::DEVICE_KIND_OPENCL: return DeviceKind::kOpenCl;
    default: refuse("{} is not a kind of device", static_cast<int>(kind));
  }
}

Precision precision(v1::Precision precision) {
  switch (precision) {
    case v1::PRECISION_UNSPECIFIED:
    case v1::PRECISION_DOUBLE: return Precision::kDouble;
    case v1::PRECISION_SINGLE: return Precision::kSingle;
    default: refuse("{} is not a precision", static_cast<int>(precision));
  }
}

ModelRequest model_request(const v1::Model& message) {
  refuse_unknown_fields(message);
  model::Source source{message.text(), {message.variables().begin(), message.variables().end()}};
  for (const v1::Setting& setting : message.settings()) {
    refuse_unknown_fields(setting);
    source.settings.push_back({setting.name(), setting.value()});
  }
  for (const v1::DataTable& table : message.data()) {
    refuse_unknown_fields(table);
    source.data.push_back({table.name(), {table.values().begin(), table.values().end()}, table.columns()});
  }
  return {std::move(source), precision(message.precision())};
}

v1::DeviceKind to_proto(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::kCpu: return v1::DEVICE_KIND_CPU;
    case DeviceKind::kGpu: return v1::DEVICE_KIND_GPU;
    case DeviceKind::kOpenCl: return v1::DEVICE_KIND_OPENCL;
  }
  __builtin_unreachable();
}

v1::WarningCode to_proto(Warning::Code code) {
  switch (code) {
    case Warning::Code::kCountRounded: return v1::WARNING_CODE_COUNT_ROUNDED;
    case Warning::Code::kFewHits: return v1::WARNING_CODE_FEW_HITS;
    case Warning::Code::kNoSpread: return v1::WARNING_CODE_NO_SPREAD;
    case Warning::Code::kFewReplicates: return v1::WARNING_CODE_FEW_REPLICATES;
    case Warning::Code::kUnusedOption: return v1::WARNING_CODE_UNUSED_OPTION;
    case Warning::Code::kNoHits: return v1::WARNING_CODE_NO_HITS;
    case Warning::Code::kHeavyTail: return v1::WARNING_CODE_HEAVY_TAIL;
    case Warning::Code::kUnderflow: return v1::WARNING_CODE_UNDERFLOW;
    case Warning::Code::kResolution: return v1::WARNING_CODE_RESOLUTION;
    case Warning::Code::kStateMoved: return v1::WARNING_CODE_STATE_MOVED;
    case Warning::Code::kCpuFallback: return v1::WARNING_CODE_CPU_FALLBACK;
    case Warning::Code::kUnusedVariable: return v1::WARNING_CODE_UNUSED_VARIABLE;
    case Warning::Code::kUnsettled: return v1::WARNING_CODE_UNSETTLED;
    case Warning::Code::kNoDerivative: return v1::WARNING_CODE_NO_DERIVATIVE;
    case Warning::Code::kSlowDoubles: return v1::WARNING_CODE_SLOW_DOUBLES;
    case Warning::Code::kPadded: return v1::WARNING_CODE_PADDED;
    case Warning::Code::kUnevenWeights: return v1::WARNING_CODE_UNEVEN_WEIGHTS;
    case Warning::Code::kSmallDenominator: return v1::WARNING_CODE_SMALL_DENOMINATOR;
  }
  __builtin_unreachable();
}

void set_result(const Result& result, v1::Result& message) {
  message.set_name(result.name);
  message.set_value(result.value);
  message.set_standard_error(result.standard_error);
  message.set_lower(result.lower);
  message.set_upper(result.upper);
  if (result.replicate_variance) message.set_replicate_variance(*result.replicate_variance);
  if (result.gain) message.set_gain(*result.gain);
  if (result.tolerance_met) message.set_tolerance_met(*result.tolerance_met);
  message.set_exact(result.support == Support::kExact);
  message.set_on_atom(result.support == Support::kFull && result.lower == result.upper);
}

void add_results(const Summary& summary, google::protobuf::RepeatedPtrField<v1::Result>& messages) {
  for (const Result& result : summary.results) set_result(result, *messages.Add());
}

void set_histogram(const Histogram& histogram, v1::Histogram& message) {
  message.set_name(histogram.name);
  message.set_variable(histogram.variable);
  message.set_first_result(histogram.first_result);
  message.mutable_edges()->Add(histogram.edges.begin(), histogram.edges.end());
  set_result(histogram.below, *message.mutable_below());
  set_result(histogram.above, *message.mutable_above());
  message.set_integral(histogram.integral);
  for (const Histogram::Mark& mark : histogram.marks) {
    v1::Histogram::Mark& added = *message.add_marks();
    added.set_result(mark.result);
    added.set_share(mark.share);
  }
}

v1::DerivativeMethod to_proto(model::Derivative::Method method) {
  switch (method) {
    case model::Derivative::Method::kPathwise: return v1::DERIVATIVE_METHOD_PATHWISE;
    case model::Derivative::Method::kSmoothed: return v1::DERIVATIVE_METHOD_SMOOTHED;
    case model::Derivative::Method::kDifferences: return v1::DERIVATIVE_METHOD_DIFFERENCES;
  }
  __builtin_unreachable();
}

void set_derivative(const Derivative& derivative, v1::Derivative& message) {
  message.set_result(derivative.result);
  message.set_of(derivative.of);
  message.mutable_params()->Add(derivative.params.begin(), derivative.params.end());
  message.set_method(to_proto(derivative.method));
  message.set_step(derivative.step);
  message.set_bias(derivative.bias);
}

void set_sensitivity(const Sensitivity& sensitivity, v1::Sensitivity& message) {
  message.set_of(sensitivity.of);
  message.set_input(sensitivity.input);
  message.set_first(sensitivity.first);
  message.set_total(sensitivity.total);
}

void ask_for_study(const v1::EstimateRequest& message, std::optional<ModelRequest>& model) {
  if (message.derivatives().empty() && message.second_derivatives().empty() && !message.sensitivity()) return;
  if (!model) refuse("derivatives and sensitivity are of a model's results, and the request has none");
  model->source.derivatives.assign(message.derivatives().begin(), message.derivatives().end());
  model->source.second_derivatives.assign(message.second_derivatives().begin(),
                                          message.second_derivatives().end());
  model->source.sensitivity = message.sensitivity();
}

void set_adaptation(const Adaptation& adaptation, v1::Adaptation& message) {
  message.mutable_changes()->Add(adaptation.changes.begin(), adaptation.changes.end());
  message.set_description(adaptation.description);
  if (adaptation.gain) message.set_gain(*adaptation.gain);
  message.set_settled(adaptation.settled);
}

void add_warnings(const std::vector<Warning>& warnings,
                  google::protobuf::RepeatedPtrField<v1::Warning>& messages) {
  for (const Warning& warning : warnings) {
    v1::Warning& message = *messages.Add();
    message.set_code(to_proto(warning.code));
    message.set_result(warning.result);
    message.set_message(warning.message);
    message.set_option(warning.option);
    message.mutable_other_results()->Assign(warning.other_results.begin(), warning.other_results.end());
  }
}

void add_summary(const Summary& summary, v1::EstimateResponse& message) {
  add_results(summary, *message.mutable_results());
  message.set_samples(summary.samples);
  if (summary.hits) message.set_hits(*summary.hits);
  if (summary.replicates != 0) {
    message.set_replicates(summary.replicates);
    message.set_points(summary.samples / summary.replicates);
  }
  for (const Histogram& histogram : summary.histograms) set_histogram(histogram, *message.add_histograms());
  if (summary.effective_samples) message.set_effective_samples(*summary.effective_samples);
  add_warnings(summary.warnings, *message.mutable_warnings());
}

// The fields that both kinds of job have.
template <class Message>
Request job_request(const Message& message) {
  refuse_unknown_fields(message);
  Request request{
      .sampler = sampler_or_default(message.sampler()),
      .seed = if_set(message.has_seed(), message.seed()),
      .replicates = if_set(message.has_replicates(), message.replicates()),
      .generating_vector = {message.generating_vector().begin(), message.generating_vector().end()},
      .samples = if_set(message.has_samples(), message.samples()),
      .device = device_kind(message.device())};
  if (message.has_model()) request.model = model_request(message.model());
  return request;
}

v1::JobPhase to_proto(JobStatus::Phase phase) {
  switch (phase) {
    case JobStatus::Phase::kChecking: return v1::JOB_PHASE_CHECKING;
    case JobStatus::Phase::kCompiling: return v1::JOB_PHASE_COMPILING;
    case JobStatus::Phase::kPilot: return v1::JOB_PHASE_PILOT;
    case JobStatus::Phase::kSampling: return v1::JOB_PHASE_SAMPLING;
    case JobStatus::Phase::kSending: return v1::JOB_PHASE_SENDING;
  }
  __builtin_unreachable();
}

Method method_of(JobStatus::Kind kind) {
  if (kind == JobStatus::Kind::kEstimate) return Method::kEstimate;
  return kind == JobStatus::Kind::kRows ? Method::kSample : Method::kPoints;
}

}  // namespace

void refuse_unknown_fields(const google::protobuf::Message& message) {
  const google::protobuf::UnknownFieldSet& unknown = message.GetReflection()->GetUnknownFields(message);
  if (!unknown.empty()) {
    refuse("the request has a field, number {}, that mcpi {} does not know; the server may need an upgrade",
           unknown.field(0).number(), kRelease);
  }
}

Request from_proto(const v1::EstimateRequest& message) {
  Request request = job_request(message);
  if (message.has_pi()) refuse_unknown_fields(message.pi());
  if (message.has_tolerance()) request.tolerance = message.tolerance();
  if (message.has_relative_tolerance()) request.relative_tolerance = message.relative_tolerance();
  if (message.has_time_limit_seconds()) request.time = Seconds(message.time_limit_seconds());
  if (message.has_confidence()) request.confidence = message.confidence();
  if (message.has_forecast_tolerance()) request.forecast_tolerance = message.forecast_tolerance();
  if (message.has_forecast_relative_tolerance()) {
    request.forecast_relative_tolerance = message.forecast_relative_tolerance();
  }
  request.anytime = message.anytime();
  request.history = message.history();
  request.distribution = message.distribution();
  ask_for_study(message, request.model);
  request.adapt = message.adapt();
  if (request.adapt && message.sampler().empty() && !request.anytime) request.sampler = Sampler::kSobol;
  request.state = message.state();
  return request;
}

Request from_proto(const v1::SampleRequest& message) {
  Request request = job_request(message);
  request.rows = true;
  return request;
}

PointsRequest from_proto(const v1::PointsRequest& message) {
  refuse_unknown_fields(message);
  PointsRequest request{
      .sampler = sampler_or_default(message.sampler()),
      .seed = if_set(message.has_seed(), message.seed()),
      .generating_vector = {message.generating_vector().begin(), message.generating_vector().end()},
      .replicate = message.replicate()};
  if (message.has_samples()) request.samples = message.samples();
  if (message.has_dimensions()) request.dimensions = message.dimensions();
  return request;
}

v1::StopReason to_proto(StopReason reason) {
  switch (reason) {
    case StopReason::kNone: return v1::STOP_REASON_UNSPECIFIED;
    case StopReason::kSamples: return v1::STOP_REASON_SAMPLES;
    case StopReason::kTolerance: return v1::STOP_REASON_TOLERANCE;
    case StopReason::kTime: return v1::STOP_REASON_TIME;
    case StopReason::kCap: return v1::STOP_REASON_SERVER_CAP;
    case StopReason::kShutdown: return v1::STOP_REASON_SHUTDOWN;
    case StopReason::kCancelled: return v1::STOP_REASON_CANCELLED;
  }
  __builtin_unreachable();
}

v1::EstimateResponse to_proto(const Estimate& estimate) {
  v1::EstimateResponse message;
  add_summary(estimate.summary, message);
  message.set_seed(estimate.seed);
  message.set_dimensions(estimate.dimensions);
  message.set_device(estimate.device);
  message.set_elapsed_seconds(estimate.elapsed.count());
  message.set_stop_reason(to_proto(estimate.stop_reason));
  message.set_sampler(std::string(info(estimate.sampler).name));
  message.set_device_kind(to_proto(estimate.device_kind));
  message.set_confidence(estimate.confidence);
  message.set_anytime(estimate.anytime);
  if (estimate.tolerance_met) message.set_tolerance_met(*estimate.tolerance_met);
  message.set_samples_per_second(estimate.rate);
  message.set_progress(estimate.progress);
  message.set_remaining_seconds(estimate.remaining.count());
  if (estimate.forecast) message.set_forecast_seconds(estimate.forecast->count());
  for (const Summary& summary : estimate.history) {
    v1::Milestone& milestone = *message.add_history();
    milestone.set_samples(summary.samples);
    add_results(summary, *milestone.mutable_results());
  }
  if (estimate.pilot) {
    message.mutable_pilot()->set_samples(estimate.pilot->samples);
    message.mutable_pilot()->set_running(estimate.pilot->running);
    message.mutable_pilot()->set_seconds(estimate.pilot->time.count());
  }
  for (const Derivative& each : estimate.summary.derivatives)
    set_derivative(each, *message.add_derivatives());
  for (const Sensitivity& each : estimate.summary.sensitivities)
    set_sensitivity(each, *message.add_sensitivities());
  if (estimate.adaptation) set_adaptation(*estimate.adaptation, *message.mutable_adaptation());
  message.set_state(estimate.state);
  return message;
}

v1::SampleResponse to_proto(const Rows& rows) {
  v1::SampleResponse message;
  message.mutable_names()->Add(rows.names.begin(), rows.names.end());
  message.mutable_values()->Add(rows.values.begin(), rows.values.end());
  message.set_samples(rows.samples);
  message.set_seed(rows.seed);
  message.set_device(rows.device);
  add_warnings(rows.warnings, *message.mutable_warnings());
  return message;
}

v1::PointsResponse to_proto(const PointBatch& batch) {
  v1::PointsResponse message;
  message.set_seed(batch.seed);
  message.set_dimensions(batch.dimensions);
  message.mutable_cells()->Add(batch.cells.begin(), batch.cells.end());
  message.mutable_hits()->Add(batch.hits.begin(), batch.hits.end());
  return message;
}

v1::ListJobsResponse to_proto(const std::vector<JobStatus>& jobs) {
  v1::ListJobsResponse message;
  for (const JobStatus& status : jobs) {
    v1::Job& job = *message.add_jobs();
    job.set_id(status.id);
    job.set_owner(status.owner.name);
    job.set_method(std::string(name(method_of(status.kind))));
    if (status.kind != JobStatus::Kind::kPoints) job.set_problem(status.of_model ? "model" : "pi");
    job.set_sampler(std::string(info(status.sampler).name));
    job.set_device(status.device);
    job.set_phase(to_proto(status.phase));
    job.set_samples(status.samples);
    job.set_progress(status.progress);
    job.set_elapsed_seconds(status.elapsed.count());
  }
  return message;
}

v1::DescribeResponse describe(const Engine& engine) {
  v1::DescribeResponse message;
  message.set_version(std::string(kRelease));
  for (const auto& backend : engine.backends().list) {
    const bool on_request = is_on_request(backend->device(), engine.backends());
    v1::Device& device = on_request ? *message.add_devices_on_request() : *message.add_devices();
    device.set_id(backend->device().id);
    device.set_kind(to_proto(backend->device().kind));
    device.set_name(backend->device().name);
    device.set_architecture(backend->device().architecture);
    device.set_platform(backend->device().platform);
    device.set_driver(backend->device().driver);
    device.set_double_precision(backend->device().doubles);
  }
  message.set_gpu_note(engine.backends().why_no_gpu);
  message.set_opencl_note(engine.backends().why_no_opencl);
  for (const SamplerInfo& entry : kSamplers) {
    v1::Sampler& sampler = *message.add_samplers();
    sampler.set_name(std::string(entry.name));
    sampler.set_summary(std::string(entry.summary));
    sampler.set_quasi_random(entry.quasi_random());
    sampler.set_max_dimensions(entry.max_dimensions);
    if (entry.quasi_random()) sampler.set_max_points(entry.max_points);
  }
  const EngineOptions& options = engine.options();
  message.set_active_jobs(engine.active_jobs());
  message.set_max_jobs(options.max_jobs);
  message.set_max_samples(options.caps.samples);
  if (options.caps.time) message.set_max_seconds(options.caps.time->count());
  return message;
}

}  // namespace mcpi::server
