// Every rank but 0: it lends its devices to rank 0, until that says goodbye.
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <future>
#include <optional>

#include "cluster/device_host.h"
#include "cluster/encoding.h"
#include "cluster/exchange.h"
#include "cluster/rank.h"
#include "engine/version.h"
#include "server/daemon.h"

namespace mcpi::cluster {
namespace {

class Worker {
 public:
  explicit Worker(const World& world)
      : world_(world),
        exchange_({0}, {.on_message = [this](int /*rank*/, const std::string& bytes) { on_message(bytes); },
                        .on_goodbye = [this](int /*rank*/) { on_goodbye(); },
                        .on_lost = [this](int /*rank*/, const std::string& cause) { give_up(cause); }}) {}

  void run() {
    if (const std::optional<wire::Setup> setup = setup_.get_future().get()) {
      open(*setup);
      await_goodbye();
    }
    host_.reset();
    exchange_.close();
  }

 private:
  // Rank 0 reports a failure, so that it is said once however many ranks have it.
  void open(const wire::Setup& setup) {
    exchange_.set_patience(Seconds(setup.patience_seconds()));
    wire::Report report;
    wire::Hello& hello = *report.mutable_hello();
    hello.set_release(std::string(kRelease));
    hello.set_host(world_.host());
    hello.set_pid(getpid());
    try {
      host_ = std::make_unique<DeviceHost>(
          world_.open_devices(
              {.devices = static_cast<server::Devices>(setup.devices()), .threads = setup.threads()}),
          [this](Message message) { exchange_.send(0, std::move(message)); });
      host_->describe_devices(hello);
    } catch (const std::exception& error) {
      *hello.mutable_error() = encode(Error(Error::Kind::kFailed, error.what()));
    }
    exchange_.send(0, to_message(report));
  }

  // A stop signal to any rank drains the whole cluster, and jobs need this one's devices until that is done.
  void await_goodbye() {
    const sigset_t signals = server::block_stop_signals();
    wire::Report drain;
    drain.set_drain(true);
    for (int signal = 0; sigwait(&signals, &signal) == 0 && !dismissed_;) {
      if (signal != SIGHUP) exchange_.send(0, to_message(drain));  // Only rank 0 has files to reload.
    }
  }

  void on_message(const std::string& bytes) {
    auto order = parse<wire::Order>(bytes);
    if (order.has_setup()) {
      set_up_ = true;
      setup_.set_value(order.setup());
    } else {
      host_->obey(std::move(order));
    }
  }

  void on_goodbye() {
    if (!set_up_) setup_.set_value(std::nullopt);  // Rank 0 has printed the help, or refused a flag.
    dismissed_ = true;
    stop_this_rank();
  }

  [[noreturn]] void give_up(const std::string& cause) const {
    fmt::print(stderr, "mcpi-cluster: rank {} has lost rank 0: {}\n", world_.rank(), cause);
    std::_Exit(1);
  }

  const World& world_;
  std::promise<std::optional<wire::Setup>> setup_;
  bool set_up_ = false;
  std::atomic<bool> dismissed_ = false;
  std::unique_ptr<DeviceHost> host_;
  Exchange exchange_;
};

}  // namespace

int run_worker(const World& world) {
  Worker(world).run();
  return 0;
}

}  // namespace mcpi::cluster
