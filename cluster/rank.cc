#include "cluster/rank.h"

#include <unistd.h>

#include <csignal>

#include "server/daemon.h"

namespace mcpi::cluster {

void stop_this_rank() { kill(getpid(), SIGTERM); }

int run_rank(int argc, char** argv, const server::Server::OpenBackends& open) try {
  server::block_stop_signals();
  // Open MPI's launcher answers SIGTERM by killing the ranks, but may pass this one on.
  std::signal(SIGUSR1, [](int /*signal*/) { stop_this_rank(); });
  const World world(argc, argv, open);
  return world.rank() == 0 ? run_head(world, argc, argv) : run_worker(world);
} catch (const std::exception& error) {
  fmt::print(stderr, "mcpi-cluster: {}\n", error.what());
  return 1;
}

}  // namespace mcpi::cluster
