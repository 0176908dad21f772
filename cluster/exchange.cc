#include "cluster/exchange.h"

#include <algorithm>
#include <ctime>
#include <set>

namespace mcpi::cluster {
namespace {

// A message waits for a sixteenth of the quiet before it, within these bounds. The first is small beside a
// slice. The second is how late an idle rank may join a job, and sets what idling costs.
constexpr int kQuietShare = 16;
constexpr Seconds kShortestPause{0.0005};
constexpr Seconds kLongestPause{0.010};

constexpr std::chrono::seconds kBeatPeriod{1};
constexpr int kFewestSilentBeats = 3;

bool is_complete(MPI_Request& request) {
  int complete = 0;
  MPI_Test(&request, &complete, MPI_STATUS_IGNORE);
  return complete != 0;
}

Seconds thread_cpu_time() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

}  // namespace

Exchange::Exchange(const std::vector<int>& peers, Handlers handlers) : handlers_(std::move(handlers)) {
  for (const int peer : peers) peers_.emplace(peer, Peer{});
  thread_ = std::thread([this] { run(); });
}

void Exchange::send(int peer, Message message) {
  {
    const std::lock_guard lock(mutex_);
    if (closing_) return;
    outbox_.push_back({peer, kMessage, std::move(message)});
  }
  posted_.notify_one();
}

bool Exchange::close() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  posted_.notify_one();
  if (thread_.joinable()) thread_.join();
  return !lost_;
}

void Exchange::run() {
  for (Clock::time_point next_beat = Clock::now() + kBeatPeriod; !finished(); pause()) {
    take_outbox();
    start_receives();
    finish_transfers();
    if (Clock::now() >= next_beat) {
      beat();
      next_beat = Clock::now() + kBeatPeriod;
    }
  }
  cpu_time_ = thread_cpu_time();
}

void Exchange::take_outbox() {
  std::unique_lock lock(mutex_);
  std::vector<Transfer> taken = std::exchange(outbox_, {});
  const bool closing = closing_;
  lock.unlock();

  if (!taken.empty()) last_traffic_ = Clock::now();
  for (Transfer& transfer : taken) start_send(std::move(transfer));
  if (closing && !std::exchange(said_goodbye_, true)) send_to_all(kGoodbye);
}

void Exchange::start_send(Transfer transfer) {
  auto& [peer, tag, bytes, request] = leaving_.emplace_back(std::move(transfer));
  MPI_Isend(bytes->data(), static_cast<int>(bytes->size()), MPI_BYTE, peer, tag, MPI_COMM_WORLD, &request);
}

void Exchange::send_to_all(Tag tag) {
  const auto empty = std::make_shared<const std::string>();
  for (const auto& [peer, state] : peers_) start_send({peer, tag, empty});
}

void Exchange::start_receives() {
  // Open MPI looks at the network only after a probe has missed, so one miss proves nothing.
  for (int misses = 0; misses < 2;) {
    int found = 0;
    MPI_Message message{};
    MPI_Status status{};
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status);
    misses = found ? 0 : misses + 1;
    if (!found) continue;

    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    const auto bytes = std::make_shared<std::string>(size, '\0');
    arriving_.push_back({status.MPI_SOURCE, static_cast<Tag>(status.MPI_TAG), bytes});
    MPI_Imrecv(bytes->data(), size, MPI_BYTE, &message, &arriving_.back().request);
  }
}

void Exchange::finish_transfers() {
  for (auto at = leaving_.begin(); at != leaving_.end();) {
    at = is_complete(at->request) ? leaving_.erase(at) : std::next(at);
  }
  std::set<int> held_up;  // A short message must not overtake a long one.
  for (auto at = arriving_.begin(); at != arriving_.end();) {
    if (!held_up.contains(at->peer) && is_complete(at->request)) {
      deliver(*at);
      at = arriving_.erase(at);
    } else {
      held_up.insert(at++->peer);
    }
  }
}

void Exchange::deliver(const Transfer& transfer) {
  Peer& peer = peers_.at(transfer.peer);
  peer.silent_beats = 0;
  if (transfer.tag == kBeat || peer.gone) return;
  last_traffic_ = Clock::now();
  try {
    if (transfer.tag == kGoodbye) {
      peer.gone = true;
      handlers_.on_goodbye(transfer.peer);
    } else {
      handlers_.on_message(transfer.peer, *transfer.bytes);
    }
  } catch (const std::exception& error) {
    lose(transfer.peer, error.what());
  }
}

// Silence is counted in beats, not read from a clock, so that a cluster can be suspended as a whole.
void Exchange::beat() {
  if (!said_goodbye_) send_to_all(kBeat);
  const int limit = std::max(kFewestSilentBeats, static_cast<int>(patience_.load() / kBeatPeriod));
  for (auto& [rank, peer] : peers_) {
    if (!peer.gone && ++peer.silent_beats > limit)
      lose(rank, fmt::format("it has been silent for {} s", limit));
  }
}

void Exchange::lose(int peer, const std::string& cause) {
  peers_.at(peer).gone = true;
  lost_ = true;
  handlers_.on_lost(peer, cause);
}

bool Exchange::finished() const {
  if (!said_goodbye_) return false;
  const auto is_gone = [](const auto& entry) { return entry.second.gone; };
  return lost_ || (leaving_.empty() && std::ranges::all_of(peers_, is_gone));
}

void Exchange::pause() {
  const bool under_way = !leaving_.empty() || !arriving_.empty();  // These move only while MPI is called.
  const Seconds quiet = under_way ? Seconds{} : Clock::now() - last_traffic_;
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, std::clamp(quiet / kQuietShare, kShortestPause, kLongestPause),
                   [this] { return !outbox_.empty() || closing_ != said_goodbye_; });
}

}  // namespace mcpi::cluster
