#include "bench/server_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace mcpi::bench {

std::string path_of(const Launch& launch) {
  return std::filesystem::canonical("/proc/self/exe").replace_filename(launch.program);
}

ServerProcess::ServerProcess(std::vector<std::string> flags, const Launch& launch) {
  flags.insert(flags.begin(), {path_of(launch), "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"});
  flags.insert(flags.begin(), launch.launcher.begin(), launch.launcher.end());
  const std::string program = flags.front();
  std::vector<char*> arguments(flags.size() + 1);
  std::ranges::transform(flags, arguments.begin(), [](std::string& flag) { return flag.data(); });

  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  std::ifstream log(fmt::format("/proc/self/fd/{}", ends[0]));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  const int error = posix_spawnp(&pid_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  close(ends[1]);
  if (error != 0) throw std::system_error(error, std::generic_category(), program);

  constexpr std::string_view kReady = "ready address=\"";
  std::string said;
  for (std::string line; address_.empty(); said += line + "\n") {
    if (!std::getline(log, line)) throw std::runtime_error("the server did not start:\n" + said);
    if (const std::size_t at = line.find(kReady); at != std::string::npos) {
      line.erase(0, at + kReady.size());
      address_ = line.substr(0, line.find('"'));
    }
  }
  const std::size_t rank_zero = said.find(" pid=");
  serving_pid_ = rank_zero == std::string::npos ? pid_ : std::stoi(said.substr(rank_zero + 5));
  log_reader_ = std::jthread([this, log = std::move(log)]() mutable { std::getline(log, log_, '\0'); });
}

const std::string& ServerProcess::stop() {
  if (log_reader_.joinable()) {
    kill(serving_pid_, SIGTERM);
    waitpid(pid_, nullptr, 0);
    log_reader_.join();
  }
  return log_;
}

double ServerProcess::cpu_seconds() const {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(pid_, &clock) != 0 || clock_gettime(clock, &used) != 0) {
    throw std::runtime_error("cannot read the server's CPU time");
  }
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

double ServerProcess::status_bytes(std::string_view key) const {
  std::ifstream status(fmt::format("/proc/{}/status", pid_));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return 1024 * std::stod(line.substr(key.size()));
  }
  throw std::runtime_error("cannot read the server's memory use");
}

}  // namespace mcpi::bench
