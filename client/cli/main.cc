#include <csignal>
#include <cstdlib>
#include <thread>

#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/ui/command.h"
#include "proto/library_log.h"

namespace mcpi::cli {
namespace {

// The first SIGINT or SIGTERM asks for a stop, and a second does not wait. Threads inherit the signal mask,
// so this must come before any library starts one.
std::stop_token stop_on_signal() {
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const std::stop_source source;
  std::thread([signals, source] {
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    sigwait(&signals, &signal);
    std::_Exit(kExitInterrupted);
  }).detach();
  return source.get_token();
}

int run_command(CommandLine& line, const std::stop_token& stop) {
  line.connection.on_notice = tell;
  line.connection.cpu_only = line.device == DeviceChoice::kCpu || line.command == Command::kPoints;
  line.connection.opencl_only = line.device == DeviceChoice::kOpenCl;
  if (line.command == Command::kIntegrate || line.command == Command::kSample || !line.model.empty()) {
    *line.estimate.mutable_model() = load_model(line.model);
  }
  switch (line.command) {
    case Command::kEstimate:
    case Command::kIntegrate: return line.sweeps.empty() ? run_estimate(line, stop) : run_sweep(line, stop);
    case Command::kCompare: return run_compare(line, stop);
    case Command::kSample: return run_sample(line, stop);
    case Command::kPoints: return run_points(line, stop);
    case Command::kUi: return ui::run_ui(line, stop);
    case Command::kJobs: return run_jobs(line);
    case Command::kCancel: return run_cancel(line);
    case Command::kInfo: return run_info(line);
    case Command::kHealth: return run_health(line);
  }
  __builtin_unreachable();
}

int exit_code(client::Error::Kind kind) {
  switch (kind) {
    case client::Error::Kind::kBadInput:
    case client::Error::Kind::kBadState: return kExitBadInput;
    case client::Error::Kind::kInterrupted: return kExitInterrupted;
    default: return kExitFailed;
  }
}

int run(int argc, char** argv) {
  const std::stop_token stop = stop_on_signal();
  proto::divert_library_log([](const char*, const std::string&) {});  // What matters reaches us as a status.
  CommandLine line;
  try {
    const std::optional<int> code = parse_command_line(argc, argv, line);
    return code ? *code : run_command(line, stop);
  } catch (const ClosedPipe&) {
    return kExitDone;
  } catch (const client::Error& error) {
    tell(in_our_words(line.model, error.what()));
    return exit_code(error.kind());
  } catch (const std::invalid_argument& error) {
    tell(error.what());
    return kExitBadInput;
  } catch (const std::exception& error) {
    tell(error.what());
    return kExitFailed;
  }
}

}  // namespace
}  // namespace mcpi::cli

int main(int argc, char** argv) { return mcpi::cli::run(argc, argv); }
