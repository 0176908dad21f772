// The user's browser.
#pragma once

#include <string>

namespace mcpi::ui {

// Asks xdg-open, and does not wait. Returns whether that could be started.
bool open_in_browser(std::string address);

}  // namespace mcpi::ui
