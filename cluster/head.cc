// Rank 0: mcpi-server, on the devices of every rank.
#include <unistd.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <numeric>

#include "cluster/backends.h"
#include "cluster/encoding.h"
#include "cluster/exchange.h"
#include "cluster/rank.h"
#include "engine/version.h"
#include "server/daemon.h"
#include "server/log.h"

namespace mcpi::cluster {
namespace {

using server::LogLevel;

std::vector<int> workers_of(const World& world) {
  std::vector<int> ranks(world.size() - 1);
  std::iota(ranks.begin(), ranks.end(), 1);
  return ranks;
}

void log_rank(std::uint64_t rank, const std::string& host, std::uint64_t pid) {
  server::log(LogLevel::kInfo, "rank", {{"rank", rank}, {"host", host}, {"pid", pid}});
}

void check_hello(int rank, const wire::Hello& hello) {
  if (hello.has_error()) {
    const Error error = decode(hello.error());
    fail(error.kind(), "rank {}{}: {}", rank, hello.host().empty() ? "" : " on " + hello.host(),
         error.what());
  }
  if (hello.release() != kRelease) {
    fail(Error::Kind::kFailed, "rank {} on {} runs release {}, and rank 0 runs {}", rank, hello.host(),
         hello.release(), kRelease);
  }
}

class Head {
 public:
  explicit Head(const World& world)
      : world_(world),
        caller_([this](int rank, Message message) { exchange_.send(rank, std::move(message)); }),
        exchange_(workers_of(world), {.on_message = std::bind_front(&Head::on_message, this),
                                      .on_goodbye = [](int /*rank*/) {},
                                      .on_lost = std::bind_front(&Head::on_lost, this)}) {}

  // Every rank opens its devices at the same time.
  Backends open(const server::Options& options) {
    exchange_.set_patience(options.slice_timeout);
    wire::Order order;
    order.mutable_setup()->set_devices(static_cast<u32>(options.devices));
    order.mutable_setup()->set_threads(options.threads);
    order.mutable_setup()->set_patience_seconds(options.slice_timeout.count());
    for (const int rank : workers_of(world_)) exchange_.send(rank, to_message(order));

    log_rank(0, world_.host(), getpid());
    Backends own = world_.open_devices(options);
    return join_backends(std::move(own), await_hellos(), caller_);
  }

  // False if a rank was lost.
  bool close() {
    const bool whole = exchange_.close();
    if (caller_.slices() > 0) {
      server::log(
          LogLevel::kInfo, "exchanged",
          {{"slices", std::uint64_t{caller_.slices()}}, {"cpu_seconds", exchange_.cpu_time().count()}});
    }
    return whole;
  }

 private:
  std::vector<wire::Hello> await_hellos() {
    std::unique_lock lock(mutex_);
    greeted_.wait(lock, [this] { return std::ssize(hellos_) == world_.size() - 1; });
    std::vector<wire::Hello> hellos;
    for (const auto& [rank, hello] : hellos_) {
      check_hello(rank, hello);
      log_rank(rank, hello.host(), hello.pid());
      hellos.push_back(hello);
    }
    return hellos;
  }

  void add_hello(int rank, const wire::Hello& hello) {
    const std::lock_guard lock(mutex_);
    hellos_.emplace(rank, hello);
    greeted_.notify_one();
  }

  void on_message(int rank, const std::string& bytes) {
    const auto report = parse<wire::Report>(bytes);
    if (report.has_reply()) caller_.receive(report.reply());
    if (report.has_hello()) add_hello(rank, report.hello());
    if (report.drain()) stop_this_rank();
  }

  // The engine hears of it only if the rank has work, and the server may not have started yet.
  void on_lost(int rank, const std::string& cause) {
    server::log(LogLevel::kError, "rank_lost",
                {{"rank", static_cast<std::uint64_t>(rank)}, {"error", cause}});
    caller_.lose(rank, cause);
    wire::Hello hello;
    *hello.mutable_error() = encode(Error(Error::Kind::kUnavailable, cause));
    add_hello(rank, hello);
    stop_this_rank();
  }

  const World& world_;
  std::mutex mutex_;
  std::condition_variable greeted_;
  std::map<int, wire::Hello> hellos_;
  Caller caller_;
  Exchange exchange_;
};

}  // namespace

int run_head(const World& world, int argc, char** argv) {
  Head head(world);
  const int exit_code = server::run_daemon(argc, argv, std::bind_front(&Head::open, &head), "mcpi-cluster");
  if (!head.close()) std::_Exit(1);
  return exit_code;
}

}  // namespace mcpi::cluster
