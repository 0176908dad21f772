// A rank as a process. Rank 0 is the head, which serves; the rest are workers.
#pragma once

#include "cluster/world.h"
#include "server/server.h"

namespace mcpi::cluster {

// The whole of a main function, for every rank. Rank 0 returns as server::run_daemon does, and the others
// return 0 when it has. A rank that loses a device or another rank ends the process with 1.
int run_rank(int argc, char** argv, const server::Server::OpenBackends& open = server::open_backends);

int run_head(const World& world, int argc, char** argv);
int run_worker(const World& world);

// Does what a SIGTERM does. Safe in a signal handler.
void stop_this_rank();

}  // namespace mcpi::cluster
