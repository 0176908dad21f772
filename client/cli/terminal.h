// Results go to stdout. Notices go to stderr, as does a live line if that is a terminal.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace mcpi::cli {

// Nobody reads stdout any more, as after `| head`.
struct ClosedPipe : std::exception {};

// Writes and flushes. Throws ClosedPipe, or std::system_error for any other failure.
void print(std::string_view text);

// Throws ClosedPipe, for a job that would not otherwise write until its end.
void check_for_reader();

void tell(const std::string& notice);

// Replaces the live line, which any other output erases.
void show_live(std::string_view line);
void erase_live();

}  // namespace mcpi::cli
