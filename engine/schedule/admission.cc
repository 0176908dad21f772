#include "engine/schedule/admission.h"

namespace mcpi {

Admission::Place::~Place() {
  const std::lock_guard lock(admission_.mutex_);
  admission_.bytes_ -= bytes_;
  if (!owner_) return;
  --admission_.jobs_;
  if (--admission_.jobs_of_[*owner_] == 0) admission_.jobs_of_.erase(*owner_);
  admission_.left_.notify_all();
}

void Admission::Place::resize(u64 bytes) {
  const std::lock_guard lock(admission_.mutex_);
  admission_.grow(bytes_, bytes);
  bytes_ = bytes;
}

std::unique_ptr<Admission::Place> Admission::take_place(OwnerId owner, u64 bytes) {
  const std::lock_guard lock(mutex_);
  if (closed_) throw Error(*closed_);
  if (jobs_ >= limits_.jobs) {
    fail(Error::Kind::kFull, "the server is at its limit of {} jobs; try again later", limits_.jobs);
  }
  if (const auto own = jobs_of_.find(owner); own != jobs_of_.end() && own->second >= limits_.jobs_per_owner) {
    fail(Error::Kind::kFull, "this token is at its limit of {} jobs; wait for one to end, or cancel one",
         limits_.jobs_per_owner);
  }
  grow(0, bytes);
  ++jobs_;
  ++jobs_of_[owner];
  return std::make_unique<Place>(*this, owner, bytes);
}

std::unique_ptr<Admission::Place> Admission::hold(u64 bytes) {
  const std::lock_guard lock(mutex_);
  bytes_ += bytes;
  return std::make_unique<Place>(*this, std::nullopt, bytes);
}

void Admission::grow(u64 from, u64 to) {
  const auto mebibytes = [](u64 bytes) { return static_cast<double>(bytes) / (1 << 20); };
  if (to > limits_.bytes) {
    fail(Error::Kind::kFull,
         "this job needs {:.1f} MiB of memory, and the server has {:.1f} MiB for all jobs", mebibytes(to),
         mebibytes(limits_.bytes));
  }
  if (to > from && bytes_ - from > limits_.bytes - to) {
    fail(Error::Kind::kFull, "the server has no memory free for this job's {:.1f} MiB; try again later",
         mebibytes(to));
  }
  bytes_ += to - from;
}

void Admission::close(const Error& why) {
  const std::lock_guard lock(mutex_);
  if (!closed_) closed_ = why;
}

void Admission::await_empty(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  left_.wait_until(lock, deadline, [this] { return jobs_ == 0; });
}

int Admission::jobs() const {
  const std::lock_guard lock(mutex_);
  return jobs_;
}

u64 Admission::bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_;
}

}  // namespace mcpi
