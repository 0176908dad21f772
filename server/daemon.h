// A server as a process: flags, signals and exit codes.
#pragma once

#include "server/server.h"

namespace mcpi::server {

// The whole of a main function. It returns 0 after SIGTERM or SIGINT, 2 for bad flags or files, and 1 if the
// server cannot start. If a device is lost, it ends the process with 1.
int run_daemon(int argc, char** argv, const Server::OpenBackends& open = {});

}  // namespace mcpi::server
