// mcpi's C++ client. mcpi/v1/estimator.proto describes the requests and replies.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::client {

// Everything that Client throws, apart from what a caller's own callback throws.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    kBadInput,         // The request or the options are wrong.
    kBadState,         // The request's `state` is damaged, or belongs to another request.
    kNoDevice,         // The kind of device asked for is not there.
    kFull,             // The server has no room now.
    kUnauthenticated,  // The server wants a valid token.
    kUnavailable,      // The server cannot be reached, is stopping, or has lost a device.
    kInterrupted,      // A stop was requested before there was anything to return.
    kFailed,           // Anything else.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

struct Options {
  // HOST:PORT. If it is empty, jobs go to a server on this host's default port, or else run in this process.
  std::string server;

  bool local = false;     // Run in this process, whatever servers there are.
  bool cpu_only = false;  // In this process: start neither CUDA, which takes a third of a second, nor OpenCL.
  int threads = 0;        // In this process: CPU threads, or 0 for one for each processor.

  bool tls = false;         // With the system's authorities. Any of the next three implies it.
  std::string tls_ca;       // The path of a PEM authority to trust instead.
  std::string client_cert;  // The path of a PEM certificate to present,
  std::string client_key;   // and of its key.
  std::string token;        // A bearer token.

  // How long to keep reconnecting when a job loses its server.
  std::chrono::duration<double> retry_time{60};

  // Hears sentences for the user, such as that the job runs embedded or that the connection was lost.
  std::function<void(const std::string&)> on_notice;

  bool opencl_only = false;  // In this process, unless `cpu_only`: start OpenCL alone, or fail without it.
};

// Thread-safe. Callbacks run on the calling thread; an exception from one cancels the call and passes
// through.
class Client {
 public:
  explicit Client(Options options = {});
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  // Runs a job, and returns its last estimate. `on_update` hears the ones before that.
  //
  // If the server restarts or the connection drops, the job continues from its newest state, on whichever
  // server answers at the address, to the result of an unbroken run. The times and history in the estimates
  // then cover all of its calls. After a stop request it returns the newest estimate, as
  // STOP_REASON_CANCELLED.
  //
  // While `pilot().running()`, an update has a state and no results. So has what a job returns if it is
  // cancelled then. A limit that ends a job in its pilot is an Error.
  v1::EstimateResponse estimate(const v1::EstimateRequest& request,
                                const std::function<void(const v1::EstimateResponse&)>& on_update = {},
                                const std::stop_token& stop = {}) const;

  // The server makes samples only as fast as `on_rows` takes them.
  void sample(const v1::SampleRequest& request, const std::function<void(const v1::SampleResponse&)>& on_rows,
              const std::stop_token& stop = {}) const;

  void points(const v1::PointsRequest& request,
              const std::function<void(const v1::PointsResponse&)>& on_batch,
              const std::stop_token& stop = {}) const;

  v1::DescribeResponse describe() const;

  // The jobs of this client's token, or every job if that token is an operator's.
  v1::ListJobsResponse jobs() const;

  // Ends one of those, or else throws kBadInput. Its own caller gets the estimate so far.
  void cancel(std::uint64_t job) const;

  // Whether the server is taking jobs. It needs no token.
  bool serving() const;

  // The server's address, or nothing if it is embedded.
  const std::string& address() const;

 private:
  std::unique_ptr<class Connection> connection_;
};

}  // namespace mcpi::client
