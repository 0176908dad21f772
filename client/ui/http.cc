#include "client/ui/http.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>

#include <array>
#include <atomic>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <chrono>
#include <limits>
#include <list>
#include <thread>

namespace mcpi::ui {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostConnections = 64;
constexpr std::uint32_t kMostHeadBytes = 32 * 1024;  // It has the cookies of every other server on this host.
constexpr std::chrono::seconds kPatience{30};        // With a connection that no handler is working for.
constexpr int kWatchMilliseconds = 100;

// On every answer. The page may load nothing but our own files, and may turn no string into markup.
constexpr std::string_view kPolicies =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'\r\n"
    "Cross-Origin-Opener-Policy: same-origin\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cache-Control: no-store\r\n"
    "Connection: close\r\n";

bool has_event(int descriptor, short event, int milliseconds) {
  pollfd watched{.fd = descriptor, .events = event};
  return poll(&watched, 1, milliseconds) > 0;
}

class Connection final : public Exchange {
 public:
  Connection(Tcp::socket socket, const std::function<void(Exchange&)>& handle)
      : socket_(std::move(socket)), thread_([this, &handle] { converse(handle); }) {}

  ~Connection() override { cut(); }

  std::string method() const override { return std::string(parser_.get().method_string()); }
  std::string target() const override { return std::string(parser_.get().target()); }
  std::string header(const char* name) const override { return std::string(parser_.get()[name]); }
  std::stop_source stop_source() const override { return stop_; }

  std::string read_body() override {
    if (parser_.chunked()) throw Refusal(411, "a request must give its length");
    if (parser_.content_length().value_or(0) > kMostRequestMebibytes << 20) {
      throw Refusal(413, fmt::format("the model and its files are larger than the limit of {} MiB in all",
                                     kMostRequestMebibytes));
    }
    buffer_.reserve(std::size_t{64} * 1024);  // Beast reads no more at a time than there is room for.
    boost::system::error_code error;
    http::read(socket_, buffer_, parser_, error);
    if (error) throw Refusal(400, "the request was cut short");
    return std::move(parser_.get().body());
  }

  void begin(int status, std::string_view content_type) override {
    write(fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}\r\n{}\r\n", status,
                      std::string(http::obsolete_reason(http::int_to_status(status))), content_type,
                      kPolicies));
  }

  void write(std::string_view piece) override {
    boost::system::error_code error;
    asio::write(socket_, asio::buffer(piece), error);
    if (error) stop_.request_stop();
  }

  // For the listener's thread to call often. Returns whether the connection has ended.
  bool watch() {
    if (has_event(descriptor_, POLLRDHUP, 0)) stop_.request_stop();
    if (Clock::now() > deadline_.load()) cut();
    return ended_;
  }

 private:
  void converse(const std::function<void(Exchange&)>& handle) {
    parser_.header_limit(kMostHeadBytes);
    parser_.body_limit(
        std::numeric_limits<std::uint64_t>::max());  // read_body has a limit, and words for it.
    boost::system::error_code error;
    http::read_header(socket_, buffer_, parser_, error);
    if (error) {
      // A browser opens connections ahead of need, and would take a refusal on one for its next answer.
      if (parser_.got_some()) begin(error == http::error::header_limit ? 431 : 400, "text/plain");
    } else {
      deadline_ = Clock::time_point::max();
      handle(*this);
      deadline_ = Clock::now() + kPatience;
    }
    linger();
    ended_ = true;
  }

  // To close with a refused body unread would reset the connection, and lose the refusal.
  void linger() {
    shutdown(descriptor_, SHUT_WR);
    std::array<char, 16384> unread{};
    for (boost::system::error_code error; !error;) socket_.read_some(asio::buffer(unread), error);
  }

  void cut() {
    stop_.request_stop();
    shutdown(descriptor_, SHUT_RDWR);
  }

  Tcp::socket socket_;
  int descriptor_ = socket_.native_handle();
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  std::stop_source stop_;
  std::atomic<Clock::time_point> deadline_{Clock::now() + kPatience};
  std::atomic<bool> ended_ = false;
  std::jthread thread_;
};

}  // namespace

struct Listener {
  asio::io_context context;
  Tcp::acceptor acceptor;

  explicit Listener(int port) : acceptor(context, {asio::ip::address_v4::loopback(), std::uint16_t(port)}) {
    acceptor.non_blocking(true);
    fcntl(acceptor.native_handle(), F_SETFD, FD_CLOEXEC);  // Or the browser would keep the port.
  }
};

HttpServer::HttpServer(int port) {
  try {
    listener_ = std::make_unique<Listener>(port);
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("cannot listen on 127.0.0.1:{}: {}", port, error.code().message()));
  }
}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return listener_->acceptor.local_endpoint().port(); }

void HttpServer::serve(const std::function<void(Exchange&)>& handle, const std::stop_token& stop) {
  std::list<Connection> connections;
  while (!stop.stop_requested()) {
    const bool called = has_event(listener_->acceptor.native_handle(), POLLIN, kWatchMilliseconds);
    connections.remove_if([](Connection& each) { return each.watch(); });
    if (!called) continue;
    boost::system::error_code error;
    Tcp::socket socket = listener_->acceptor.accept(error);
    if (!error && connections.size() < kMostConnections) connections.emplace_back(std::move(socket), handle);
  }
}

}  // namespace mcpi::ui
