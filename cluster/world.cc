#include "cluster/world.h"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <vector>

#include "cluster/shares.h"
#include "engine/schedule/machine.h"

namespace mcpi::cluster {
namespace {

// For each rank of the machine, the processors that the launcher has bound it to.
std::vector<std::vector<int>> gather_processors(MPI_Comm machine, int ranks) {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> sets(ranks);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, sets.data(), sizeof own, MPI_BYTE, machine);

  std::vector<std::vector<int>> allowed(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
      if (CPU_ISSET(processor, &sets[rank])) allowed[rank].push_back(processor);
    }
  }
  return allowed;
}

}  // namespace

World::World(int& argc, char**& argv, server::Server::OpenBackends open) : open_(std::move(open)) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED)
    fail(Error::Kind::kFailed, "this MPI library does not support threads");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);

  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  host_.assign(name.data(), length);

  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rank_on_host_);
  MPI_Comm_size(machine, &ranks_on_host_);
  threads_ = deal_processors(gather_processors(machine, ranks_on_host_)).at(rank_on_host_);
  MPI_Comm_free(&machine);
}

World::~World() { MPI_Finalize(); }

Backends World::open_devices(server::Options options) const {
  options.process = rank_on_host_;
  options.processes = ranks_on_host_;
  if (options.threads == 0) options.threads = std::min(threads_, usable_processors());
  return open_(options);
}

}  // namespace mcpi::cluster
