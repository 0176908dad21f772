// A small HTTP server on loopback, with a thread and one request for each connection.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

namespace mcpi::ui {

inline constexpr std::size_t kMostRequestMebibytes = 32;

// A request that is turned away, with this status.
struct Refusal : std::runtime_error {
  Refusal(int code, const std::string& message) : std::runtime_error(message), status(code) {}

  int status;
};

// A request whose head has been read, and its answer.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual std::string method() const = 0;
  virtual std::string target() const = 0;
  virtual std::string header(const char* name) const = 0;  // Empty if there is none.

  // Throws Refusal if it is too large, or cut short.
  virtual std::string read_body() = 0;

  // The answer's head, and then any number of pieces. If nobody reads them, they are dropped.
  virtual void begin(int status, std::string_view content_type) = 0;
  virtual void write(std::string_view piece) = 0;

  // It is stopped when the browser hangs up, or the server ends.
  virtual std::stop_source stop_source() const = 0;
};

class HttpServer {
 public:
  // Port 0 is any free one. Throws std::runtime_error if it cannot listen.
  explicit HttpServer(int port);
  ~HttpServer();

  int port() const;

  // Returns after a stop, once every handler has. A handler must not throw.
  void serve(const std::function<void(Exchange&)>& handle, const std::stop_token& stop);

 private:
  std::unique_ptr<struct Listener> listener_;
};

}  // namespace mcpi::ui
