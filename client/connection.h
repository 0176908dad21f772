// The way to a server: finding it, credentials, and making calls.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/async_stream.h>

#include <memory>
#include <mutex>

#include "client/call_queue.h"
#include "client/client.h"

namespace mcpi::client {

template <class Stub, class Request, class Message>
using Prepare = std::unique_ptr<grpc::ClientAsyncReader<Message>> (Stub::*)(grpc::ClientContext*,
                                                                            const Request&,
                                                                            grpc::CompletionQueue*);

// Thread-safe.
class Connection {
 public:
  explicit Connection(Options options);

  const Options& options() const { return options_; }
  bool embedded() const { return options_.server.empty(); }

  std::shared_ptr<grpc::Channel> channel() const;

  // Starts afresh, so that the name is resolved again and gRPC's own backoff is forgotten.
  void redial() const;

  // A context with the token.
  std::unique_ptr<grpc::ClientContext> new_call() const;

  // Throws Error unless the status is OK. With the request, it can name what an older server lacks.
  void check(const grpc::Status& status, const grpc::ClientContext& call,
             const google::protobuf::Message* request = nullptr) const;

  bool serving() const;
  void notify(const std::string& notice) const;

  // Makes a streaming call by one of the stub's PrepareAsync methods. Passes each message to `take`, and then
  // checks the status.
  template <class Stub, class Request, class Message, class Take>
  void read_all(Stub& stub, Prepare<Stub, Request, Message> prepare, const Request& request,
                const std::stop_token& stop, Take take) const {
    CallQueue queue;
    const auto call = new_call();
    const auto reader = (stub.*prepare)(call.get(), request, queue.get());
    const std::stop_callback cancel(stop, [&call] { call->TryCancel(); });
    Message message;
    const auto read = [&] {
      reader->Read(&message, &queue);
      return queue.await();
    };
    const auto finish = [&] {
      grpc::Status status;
      reader->Finish(&status, &queue);
      queue.await();
      return status;
    };

    reader->StartCall(&queue);
    try {
      if (queue.await()) {
        while (read()) take(message);
      }
    } catch (...) {
      call->TryCancel();
      while (read()) {
      }
      finish();
      throw;
    }
    const grpc::Status status = finish();
    if (!status.ok() && stop.stop_requested()) throw Error(Error::Kind::kInterrupted, "interrupted");
    check(status, *call, &request);
  }

 private:
  bool default_server_answers();

  Options options_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace mcpi::client
