#include "client/ui/command.h"

#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/ui/api.h"
#include "client/ui/assets.h"
#include "client/ui/browser.h"

namespace mcpi::ui {

int run_ui(const cli::CommandLine& line, const std::stop_token& stop) {
  if (library_files().empty()) {
    throw std::runtime_error(
        "this build has no page, as it found no libjs-codemirror and libjs-chart.js; see docs/ui.md");
  }
  HttpServer server(line.port);
  Access access(server.port());
  Api api(access, line.connection, cli::device_kind(line.device));

  cli::print(access.address() + "\n");
  if (!line.no_browser && !open_in_browser(access.one_time_address())) {
    cli::tell("there is no xdg-open to start a browser, so open that address yourself");
  }
  cli::tell("the page is at that address, for you alone, until Ctrl-C");
  server.serve([&](Exchange& exchange) { api.handle(exchange); }, stop);
  return cli::kExitDone;
}

}  // namespace mcpi::ui
