// A server as a process: flags, signals and exit codes.
#pragma once

#include <csignal>

#include "server/server.h"

namespace mcpi::server {

// Blocks SIGINT, SIGTERM and SIGHUP, for `sigwait`. Threads inherit the mask, so this must come before any
// library starts one. `run_daemon` begins with it.
sigset_t block_stop_signals();

// The whole of a main function. It returns 0 after SIGTERM or SIGINT, 2 for bad flags or files, and 1 if the
// server cannot start. If a device is lost, it ends the process with 1.
int run_daemon(int argc, char** argv, const Server::OpenBackends& open = {},
               const std::string& program = "mcpi-server");

}  // namespace mcpi::server
