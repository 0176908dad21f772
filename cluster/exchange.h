// Carries messages between ranks over MPI, and notices when a rank falls silent.
#pragma once

#include <mpi.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "cluster/message.h"
#include "engine/backend.h"

namespace mcpi::cluster {

// MPI's blocking calls spin, so one thread polls and sleeps in between. While it runs, no other thread may
// call MPI. Messages from one rank to another arrive in order.
class Exchange {
 public:
  // These are called on the exchange's thread, and must not block. If one throws, the peer is lost.
  struct Handlers {
    std::function<void(int peer, const std::string& bytes)> on_message;
    std::function<void(int peer)> on_goodbye;  // It has closed its end, and nothing follows.
    std::function<void(int peer, const std::string& cause)> on_lost;
  };

  Exchange(const std::vector<int>& peers, Handlers handlers);
  ~Exchange() { close(); }

  // Thread-safe, and does not block. After `close`, messages are dropped.
  void send(int peer, Message message);

  // How long a peer may be silent before it is lost. Each says something every second.
  void set_patience(Seconds patience) { patience_ = patience; }

  // Says goodbye, and waits until every peer has. False if one is lost: then MPI_Finalize could wait for
  // ever.
  bool close();

  // The processor time that its thread used, handlers included. Known after `close`.
  Seconds cpu_time() const { return cpu_time_; }

 private:
  using Clock = std::chrono::steady_clock;

  enum Tag : std::uint8_t { kMessage, kBeat, kGoodbye };

  struct Transfer {
    int peer;
    Tag tag;
    Message bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  struct Peer {
    int silent_beats = 0;
    bool gone = false;  // It has said goodbye, or is lost.
  };

  // These run on the thread.
  void run();
  void take_outbox();
  void start_send(Transfer transfer);
  void send_to_all(Tag tag);
  void start_receives();
  void finish_transfers();
  void deliver(const Transfer& transfer);
  void beat();
  void lose(int peer, const std::string& cause);
  bool finished() const;
  void pause();

  const Handlers handlers_;
  std::atomic<Seconds> patience_{Seconds(30)};

  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<Transfer> outbox_;
  bool closing_ = false;

  // The thread owns these.
  std::map<int, Peer> peers_;
  std::list<Transfer> leaving_;
  std::list<Transfer> arriving_;
  Clock::time_point last_traffic_ = Clock::now();
  bool said_goodbye_ = false;
  bool lost_ = false;
  Seconds cpu_time_{};

  std::thread thread_;
};

}  // namespace mcpi::cluster
