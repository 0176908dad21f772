#include "server/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <prometheus/exposer.h>

#include <mutex>

#include "cpu/cpu_backend.h"
#include "engine/schedule/devices.h"
#include "engine/schedule/machine.h"
#include "engine/version.h"
#include "gpu/backends.h"
#include "proto/endpoint.h"
#include "server/handoff.h"
#include "server/log.h"
#include "server/service.h"

namespace mcpi::server {
namespace {

constexpr std::chrono::seconds kLastWrites{1};

// The state of a model with many results takes most of this.
constexpr int kMaxMessageBytes = 64 << 20;

void set_connection_options(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // Otherwise a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Pings find a client that vanished without closing its connection, and clients may ping likewise.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
}

void log_devices(const Backends& backends) {
  for (const auto& backend : backends.list) {
    log(LogLevel::kInfo, "device", {{"id", backend->device().id}, {"name", backend->device().name}});
  }
  if (!backends.why_no_gpu.empty()) {
    log(backends.gpu_is_unusable ? LogLevel::kWarning : LogLevel::kInfo, "no_gpu",
        {{"reason", backends.why_no_gpu}});
  }
}

Backends open_wanted(gpu::Wanted wanted, const Options& options) {
  return gpu::make_backends({.wanted = wanted,
                             .process = options.process,
                             .processes = options.processes,
                             .kernel_cache = options.kernel_cache});
}

// Gives the flag as the reason for each kind that is missing, and has no other.
Backends limited_by(std::string_view device_flag, Backends backends) {
  const std::string why = fmt::format("it was started with --device {}", device_flag);
  if (backends.why_no_gpu.empty() && !has_device(backends, DeviceKind::kGpu)) backends.why_no_gpu = why;
  if (backends.why_no_opencl.empty() && !has_device(backends, DeviceKind::kOpenCl))
    backends.why_no_opencl = why;
  return backends;
}

Backends demanding(DeviceKind kind, Backends backends) {
  if (!has_device(backends, kind)) fail_for_want_of(backends, kind);
  return backends;
}

Backends with_cpu(int threads, Backends backends) {
  backends.list.push_back(cpu::make_backend(threads));
  return backends;
}

}  // namespace

Backends open_backends(const Options& options) {
  switch (options.devices) {
    case Devices::kAuto: return with_cpu(options.threads, open_wanted(gpu::Wanted::kAuto, options));
    case Devices::kCpu: return with_cpu(options.threads, limited_by("cpu", {}));
    case Devices::kGpu:
      return limited_by("gpu", demanding(DeviceKind::kGpu, open_wanted(gpu::Wanted::kGpus, options)));
    case Devices::kOpenCl:
      return limited_by("opencl", demanding(DeviceKind::kOpenCl, open_wanted(gpu::Wanted::kOpenCl, options)));
  }
  __builtin_unreachable();
}

struct Server::Parts {
  Parts(const Options& options, const OpenBackends& open, std::function<void()> on_lost)
      : drain_time(options.drain_time),
        on_device_lost(std::move(on_lost)),
        access(options),
        engine(open ? open(options) : open_backends(options), engine_options(options)),
        service(engine, access, *metrics) {
    log_devices(engine.backends());
    metrics->watch(engine);
    metrics->owners().add_names(access.names());
    if (!options.metrics.empty()) expose_metrics(proto::Address::parse(options.metrics));
    serve(options.listen);
    log(LogLevel::kInfo, "ready",
        {{"address", address}, {"metrics", metrics_address}, {"version", std::string(kRelease)}});
  }

  void reload() try {
    access.reload();
    metrics->owners().add_names(access.names());
    log(LogLevel::kInfo, "reloaded");
  } catch (const std::exception& error) {
    log(LogLevel::kError, "reload_failed", {{"error", error.what()}});
  }

  void shut_down() {
    set_unhealthy();
    engine.drain(drain_time);
    grpc_server->Shutdown(std::chrono::system_clock::now() + kLastWrites);
    take_from_grpc(metrics.get());  // Every call has ended.
  }

  EngineOptions engine_options(const Options& options) {
    return {.max_jobs = options.max_jobs,
            .max_jobs_per_owner = options.max_jobs_per_token.value_or(options.max_jobs),
            // The other half is for the program, requests on their way in, and the allocator's slack.
            .max_job_bytes = (options.max_memory ? *options.max_memory : usable_memory()) / 2,
            .caps = {std::min(options.max_samples.value_or(kMaxSamples), kMaxSamples), options.max_time},
            .slice_timeout = options.slice_timeout,
            .on_slice = std::bind_front(&Metrics::count_slice, metrics),
            .on_use = std::bind_front(&OwnerMetrics::count_use, &metrics->owners()),
            .on_device_lost = [this](const Error& error) {
              log(LogLevel::kError, "device_lost", {{"error", error.what()}});
              set_unhealthy();
              if (on_device_lost) on_device_lost();
            }};
  }

  void expose_metrics(proto::Address at) {
    try {
      exposer = std::make_unique<prometheus::Exposer>(
          at.host == "localhost" ? fmt::format("127.0.0.1:{}", at.port) : at.text());
    } catch (const std::exception&) {  // Its message does not say what failed.
      const char* otherwise = at.host.starts_with('[')
                                  ? "this system's civetweb library has no IPv6, so give an IPv4 address"
                                  : "the civetweb library did not start";
      fail(Error::Kind::kFailed, "cannot serve metrics on {}: {}", at.text(),
           at.why_unbindable().value_or(otherwise));
    }
    exposer->RegisterCollectable(metrics);
    at.port = exposer->GetListeningPorts().at(0);
    metrics_address = at.text();
  }

  void serve(const std::string& listen) {
    static std::once_flag once;
    std::call_once(once, [] {
      proto::skip_deadlock_detection();
      grpc::EnableDefaultHealthCheckService(true);
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    });
    grpc::ServerBuilder builder;
    set_connection_options(builder);
    builder.RegisterService(&service);
    proto::Address at;
    if (!listen.empty()) {
      at = proto::Address::parse(listen);
      builder.AddListeningPort(listen, access.credentials(), &at.port);
    }
    hand_to_grpc(&service);
    grpc_server = builder.BuildAndStart();
    if (!grpc_server) {
      fail(Error::Kind::kFailed, "cannot listen on {}: {}", listen,
           proto::Address::parse(listen).why_unbindable().value_or("gRPC did not start"));
    }
    if (!listen.empty()) address = at.text();

    const std::lock_guard lock(health_mutex);
    health = grpc_server->GetHealthCheckService();
    health->SetServingStatus(v1::EstimatorService::service_full_name(), true);
  }

  void set_unhealthy() {
    const std::lock_guard lock(health_mutex);
    if (health != nullptr) std::exchange(health, nullptr)->Shutdown();
  }

  std::string address;
  std::string metrics_address;
  Seconds drain_time;
  std::function<void()> on_device_lost;
  std::mutex health_mutex;
  grpc::HealthCheckServiceInterface* health = nullptr;  // While it reports serving.

  // Each of these uses the ones above it.
  Access access;
  std::shared_ptr<Metrics> metrics = std::make_shared<Metrics>();
  Engine engine;
  Service service;
  std::unique_ptr<prometheus::Exposer> exposer;
  std::unique_ptr<grpc::Server> grpc_server;
};

Server::Server(const Options& options, const OpenBackends& open, std::function<void()> on_device_lost)
    : parts_(std::make_unique<Parts>(options, open, std::move(on_device_lost))) {}

Server::~Server() { shut_down(); }

void Server::shut_down() { parts_->shut_down(); }
void Server::reload() { parts_->reload(); }
const std::string& Server::address() const { return parts_->address; }
const std::string& Server::metrics_address() const { return parts_->metrics_address; }

std::shared_ptr<grpc::Channel> Server::in_process_channel() const {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  return parts_->grpc_server->InProcessChannel(arguments);
}

}  // namespace mcpi::server
