#include "client/cli/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

namespace mcpi::cli {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

bool live_line_shown = false;

}  // namespace

void print(std::string_view text) {
  erase_live();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  if (errno == EPIPE) throw ClosedPipe();
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

void check_for_reader() {
  pollfd output{.fd = STDOUT_FILENO};
  if (poll(&output, 1, 0) > 0 && (output.revents & POLLERR) != 0) throw ClosedPipe();
}

void tell(const std::string& notice) {
  erase_live();
  std::fputs(("mcpi-client: " + notice + "\n").c_str(), stderr);
}

void show_live(std::string_view line) {
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  const std::size_t columns =
      terminal.ws_col > 0 ? terminal.ws_col : 80;  // A line that wrapped could not be erased.
  std::fputs(std::string(kEraseLine).append(line.substr(0, columns - 1)).c_str(), stderr);
  live_line_shown = true;
}

void erase_live() {
  if (std::exchange(live_line_shown, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace mcpi::cli
