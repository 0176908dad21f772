// The way to a server: finding it, credentials, and its statuses as errors.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/sync_stream.h>

#include <memory>
#include <mutex>

#include "client/client.h"

namespace mcpi::client {

// Thread-safe.
class Connection {
 public:
  explicit Connection(Options options);

  const Options& options() const { return options_; }
  bool embedded() const { return options_.server.empty(); }

  std::shared_ptr<grpc::Channel> channel() const;

  // Starts afresh, so that the name is resolved again and gRPC's own backoff is forgotten.
  void redial();

  // A context with the token.
  std::unique_ptr<grpc::ClientContext> new_call() const;

  // Throws Error unless the status is OK.
  void check(const grpc::Status& status, const grpc::ClientContext& call) const;

  bool serving() const;
  void notify(const std::string& notice) const;

  // Passes each message of a streaming call to `take`, and then checks its status.
  template <class Message, class Take>
  void read_all(grpc::ClientContext& call, grpc::ClientReader<Message>& reader, const std::stop_token& stop,
                Take take) const {
    const std::stop_callback cancel(stop, [&call] { call.TryCancel(); });
    Message message;
    try {
      while (reader.Read(&message)) take(message);
    } catch (...) {
      call.TryCancel();
      while (reader.Read(&message)) {
      }
      reader.Finish();
      throw;
    }
    const grpc::Status status = reader.Finish();
    if (!status.ok() && stop.stop_requested()) throw Error(Error::Kind::kInterrupted, "interrupted");
    check(status, call);
  }

 private:
  bool default_server_answers();

  Options options_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  mutable std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace mcpi::client
