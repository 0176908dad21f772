#include "server/flags.h"

#include "engine/version.h"
#include "proto/endpoint.h"
#include "proto/flags.h"

namespace mcpi::server {
namespace {

using proto::add_choice;
using proto::add_flag;
using Text = const std::string&;

void add_network_flags(CLI::App& app, Options& options) {
  add_flag(app, "--listen", "HOST:PORT", "Where to serve gRPC; port 0 takes any free one [127.0.0.1:31415]",
           [&](Text text) { options.listen = proto::Address::parse(text).text(); });
  add_flag(app, "--metrics", "HOST:PORT|off", "Where to serve Prometheus metrics [127.0.0.1:31416]",
           [&](Text text) { options.metrics = text == "off" ? "" : proto::Address::parse(text).text(); });

  AccessOptions& access = options.access;
  const auto add_file = [&](Text name, Text help, std::string& path) {
    add_flag(app, name, "FILE", help, [&path](Text text) { path = text; });
  };
  add_file("--tls-cert", "Serve TLS with this PEM certificate chain", access.tls_cert);
  add_file("--tls-key", "The certificate's PEM key", access.tls_key);
  add_file("--tls-client-ca", "Require client certificates signed by this authority", access.tls_client_ca);
  add_file("--token-file", "Require one of the bearer tokens in this file, one a line", access.token_file);
  app.add_flag("--allow-unauthenticated", access.allow_unauthenticated,
               "Listen beyond loopback with no tokens or client certificates");
}

void add_work_flags(CLI::App& app, Options& options) {
  add_choice<Devices>(app, "--device", "What to run jobs on; auto is the CPU and any GPUs [auto]",
                      {{"auto", Devices::kAuto},
                       {"cpu", Devices::kCpu},
                       {"gpu", Devices::kGpu},
                       {"opencl", Devices::kOpenCl}},
                      options.devices);
  add_flag(app, "--threads", "N", "CPU threads for sampling [one for each processor]",
           [&](Text text) { options.threads = proto::parse_count_in(text, 1, 4096); });
  add_flag(app, "--kernel-cache", "on|off|FOLDER",
           "Keep GPU kernels on disk; on is the user's cache folder [off]",
           [&](Text text) { options.kernel_cache = text; });
  add_flag(app, "--max-jobs", "N", "Refuse requests while this many run [256]",
           [&](Text text) { options.max_jobs = proto::parse_count_in(text, 1, 100'000); });
  add_flag(app, "--max-jobs-per-token", "N", "Refuse a token's requests while it has this many [no cap]",
           [&](Text text) { options.max_jobs_per_token = proto::parse_count_in(text, 1, 100'000); });
  add_flag(app, "--max-memory", "SIZE",
           "Refuse jobs that could pass this, such as 4GiB [the container's limit]", [&](Text text) {
             options.max_memory = proto::parse_size(text);
             if (options.max_memory < 16 << 20)
               throw std::invalid_argument("it must be at least 16MiB; a bare number is bytes");
           });
  add_flag(app, "--max-samples", "N", "Cap the samples of a request [1e18]",
           [&](Text text) { options.max_samples = proto::parse_count_in<std::uint64_t>(text, 1, 1e18); });
  add_flag(app, "--max-time", "TIME", "Cap the time of a request [none]",
           [&](Text text) { options.max_time = proto::parse_time(text); });
  add_flag(app, "--drain-time", "TIME", "After SIGTERM, how long jobs have to finish [5s]",
           [&](Text text) { options.drain_time = proto::parse_time(text, /*zero_allowed=*/true); });
  add_flag(app, "--slice-timeout", "TIME", "Fail a job whose slice takes this long, or on a GPU, exit [30s]",
           [&](Text text) { options.slice_timeout = proto::parse_time(text); });
}

}  // namespace

std::variant<Flags, int> parse_flags(int argc, char** argv, const std::string& program) {
  Flags flags{.options = {.listen = proto::kDefaultAddress, .metrics = "127.0.0.1:31416"}};
  CLI::App app("Monte Carlo estimation on GPUs and CPUs, as a gRPC service.", program);
  app.set_version_flag("--version", fmt::format("{} {}", program, kRelease));
  add_network_flags(app, flags.options);
  add_work_flags(app, flags.options);
  add_choice<LogFormat>(app, "--log-format", "The form of the log on stderr [text]",
                        {{"text", LogFormat::kText}, {"json", LogFormat::kJson}}, flags.log_format);
  add_choice<LogLevel>(
      app, "--log-level", "The least level to log [info]",
      {{"info", LogLevel::kInfo}, {"warning", LogLevel::kWarning}, {"error", LogLevel::kError}},
      flags.log_level);
  proto::add_variables(app);
  if (const std::optional<int> exit_code = proto::parse_command_line(app, argc, argv)) return *exit_code;
  return flags;
}

}  // namespace mcpi::server
