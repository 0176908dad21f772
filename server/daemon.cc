#include "server/daemon.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <future>
#include <memory>
#include <thread>

#include "core/error.h"
#include "server/flags.h"
#include "server/log.h"

namespace mcpi::server {
namespace {

constexpr std::chrono::seconds kLongestFarewell{2};

void serve_until(const sigset_t& signals, const Options& options, const Server::OpenBackends& open) {
  std::atomic<bool> device_lost = false;
  auto server = std::make_unique<Server>(options, open, [&device_lost] {
    device_lost = true;
    kill(getpid(), SIGTERM);
  });
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) server->reload();
  log(LogLevel::kInfo, "draining");

  // gRPC waits, past any deadline, for a frozen client to take its farewell, and nothing can stop an
  // OpenCL driver's compiler.
  std::atomic<bool> clients_gone = false;
  std::promise<void> stopped;
  const std::jthread last_resort([&, done = stopped.get_future()] {
    if (done.wait_for(options.drain_time + kLongestFarewell) == std::future_status::ready) return;
    if (!clients_gone) log(LogLevel::kWarning, "stopped", {{"message", "some clients did not answer"}});
    std::_Exit(device_lost ? 1 : 0);
  });
  server->shut_down();
  clients_gone = true;
  log(LogLevel::kInfo, "stopped");
  if (device_lost) std::_Exit(1);  // Releasing a lost device may never return.
  server.reset();
  stopped.set_value();
}

int fail_to_start(const std::exception& error, int exit_code) {
  log(LogLevel::kError, "cannot_start", {{"error", error.what()}});
  return exit_code;
}

}  // namespace

sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

int run_daemon(int argc, char** argv, const Server::OpenBackends& open, const std::string& program) {
  const sigset_t signals = block_stop_signals();
  const std::variant<Flags, int> parsed = parse_flags(argc, argv, program);
  if (const int* exit_code = std::get_if<int>(&parsed)) return *exit_code;
  const auto& flags = std::get<Flags>(parsed);
  start_log(flags.log_format, flags.log_level);
  try {
    serve_until(signals, flags.options, open);
    return 0;
  } catch (const Error& error) {
    return fail_to_start(error, error.kind() == Error::Kind::kBadInput ? 2 : 1);
  } catch (const std::invalid_argument& error) {
    return fail_to_start(error, 2);
  } catch (const std::exception& error) {
    return fail_to_start(error, 1);
  }
}

}  // namespace mcpi::server
