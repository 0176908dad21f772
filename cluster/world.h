// A rank's place in the cluster and on its machine.
#pragma once

#include <string>

#include "engine/backend.h"
#include "server/options.h"
#include "server/server.h"

namespace mcpi::cluster {

// Starts MPI, and ends it. Every rank makes one, and both ends wait for the others.
class World {
 public:
  // `open` stands in for server::open_backends.
  World(int& argc, char**& argv, server::Server::OpenBackends open);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  int rank() const { return rank_; }
  int size() const { return size_; }
  const std::string& host() const { return host_; }

  // This rank's share of the machine's GPUs and, unless the options give a number of threads, its processors.
  Backends open_devices(server::Options options) const;

 private:
  server::Server::OpenBackends open_;
  int rank_ = 0;
  int size_ = 1;
  std::string host_;
  int rank_on_host_ = 0;
  int ranks_on_host_ = 1;
  int threads_ = 1;
};

}  // namespace mcpi::cluster
