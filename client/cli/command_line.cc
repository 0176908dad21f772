#include "client/cli/command_line.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <limits>
#include <span>

#include "client/param_list.h"
#include "proto/endpoint.h"
#include "proto/flags.h"
#include "proto/tokens.h"

namespace mcpi::cli {
namespace {

using proto::add_choice;
using proto::add_flag;
using proto::parse_count;
using Text = const std::string&;

double parse_number(Text text) {
  double number = 0;
  if (!absl::SimpleAtod(text, &number))
    throw std::invalid_argument(fmt::format("{:?} is not a number", text));
  return number;
}

std::uint32_t parse_word(Text text) {
  return proto::parse_count_in<std::uint32_t>(text, 0, std::numeric_limits<std::uint32_t>::max());
}

void add_connection_flags(CLI::App& command, client::Options& options) {
  CLI::App& app = *command.add_option_group("Where it runs");
  add_flag(app, "--server", "HOST:PORT", "The server [one on this host's default port, else embedded]",
           [&](Text text) { options.server = proto::Address::parse(text).text(); });
  app.add_flag("--tls", options.tls, "Use TLS, with the system's authorities");
  add_flag(app, "--tls-ca", "FILE", "Use TLS, with this PEM authority",
           [&](Text text) { options.tls_ca = text; });
  add_flag(app, "--client-cert", "FILE", "Present this PEM certificate",
           [&](Text text) { options.client_cert = text; });
  add_flag(app, "--client-key", "FILE", "The certificate's PEM key",
           [&](Text text) { options.client_key = text; });
  add_flag(app, "--token-file", "FILE", "Send the first token in this file",
           [&](Text text) { options.token = proto::read_token_file(text).front().secret; });
  add_flag(app, "--retry-time", "TIME", "How long to reconnect for, if a job loses its server [60s]",
           [&](Text text) { options.retry_time = proto::parse_time(text, /*zero_allowed=*/true); });
  proto::add_variables(app);

  CLI::Option* local = app.add_flag("--local", options.local, "Run embedded, whatever server is named");
  add_flag(app, "--threads", "N", "With --local: CPU threads [one for each processor]", [&](Text text) {
    options.threads = proto::parse_count_in(text, 1, 4096);
  })->needs(local);
}

// All kinds of request have these fields.
template <class Request>
void add_stream_flags(CLI::App& app, Request& request, Text samples_help) {
  add_flag(app, "--samples", "N", samples_help, [&](Text text) { request.set_samples(parse_count(text)); });
  add_flag(app, "--seed", "N", "Fixes the points [a fresh one, which is reported]",
           [&](Text text) { request.set_seed(parse_count(text)); });
  add_flag(app, "--generating-vector", "N,N,...", "Your own odd numbers for the lattice sampler",
           [&](Text text) {
             for (const absl::string_view entry : absl::StrSplit(text, ',')) {
               request.add_generating_vector(parse_word(std::string(absl::StripAsciiWhitespace(entry))));
             }
           });
}

template <class Request>
void add_sampler_flag(CLI::App& app, Request& request, std::string_view by_default = "philox") {
  add_flag(app, "--sampler", "NAME",
           fmt::format("philox, sfc32, mrg31k3p, curand, sobol or lattice [{}]", by_default),
           [&](Text text) { request.set_sampler(text); });
}

template <class Request>
void add_replicates_flag(CLI::App& app, Request& request) {
  add_flag(app, "--replicates", "N", "Independent replicates of a quasi-random sampler [16]",
           [&](Text text) { request.set_replicates(parse_word(text)); });
}

void add_plot_flag(CLI::App& app, CommandLine& line, Text help) {
  add_flag(app, "--plot", "FILE.svg", help, [&](Text text) {
    if (!absl::EndsWithIgnoreCase(text, ".svg")) {
      throw std::invalid_argument(fmt::format("plots are SVG, and {:?} does not end in .svg", text));
    }
    line.plot = text;
  });
}

// What every command that runs a job has.
void add_job_flags(CLI::App& app, v1::EstimateRequest& request) {
  add_flag(app, "--time", "TIME", "Stop after this long, such as 500ms, 10s or 2h",
           [&](Text text) { request.set_time_limit_seconds(proto::parse_time(text).count()); });
  add_flag(app, "--confidence", "P", "The chance that the interval covers the truth [0.95]",
           [&](Text text) { request.set_confidence(parse_number(text)); });
  add_replicates_flag(app, request);
}

std::vector<std::pair<std::string, DeviceChoice>> device_choices() {
  return {{"auto", DeviceChoice::kAuto},
          {"cpu", DeviceChoice::kCpu},
          {"gpu", DeviceChoice::kGpu},
          {"opencl", DeviceChoice::kOpenCl}};
}

void add_device_flag(CLI::App& app, CommandLine& line) {
  add_choice(app, "--device", "What to run on [auto: the GPUs, if there are any]", device_choices(),
             line.device);
}

void add_model_flags(CLI::App& app, ModelInput& model) {
  // These two are for the help: take_operands leaves them nothing.
  app.add_option("EXPRESSION")->description("What to integrate or average, such as 'exp(-x^2)'");
  app.add_option("RANGE")->description("One for each variable, such as x=0:1 or y=-inf:inf")->expected(0, -1);
  add_flag(app, "--file", "FILE", "Read the model from this file", [&](Text text) { model.file = text; });
  add_flag(app, "--set", "NAME=NUMBER", "Change a param or a const; may be repeated", [&](Text text) {
    model.settings.push_back(text);
  })->trigger_on_parse();
  add_flag(app, "--data", "[NAME=]FILE.csv[:PART]",
           "Fill 'param NAME[]' or 'param NAME[,]' from a file, its column, or a range such as B2:F6. "
           "Without a name, each 'param NAME[]' takes its column; may be repeated",
           [&](Text text) { model.data.push_back(text); })
      ->trigger_on_parse();
  add_choice(app, "--precision", "What to evaluate in; sums are always in double [double]",
             {{"double", v1::PRECISION_DOUBLE}, {"single", v1::PRECISION_SINGLE}}, model.precision);
}

// What `estimate` and `integrate` share.
void add_run_flags(CLI::App& app, CommandLine& line, std::string_view default_sampler,
                   std::string_view default_samples) {
  v1::EstimateRequest& request = line.estimate;
  add_sampler_flag(app, request, default_sampler);
  add_stream_flags(app, request,
                   fmt::format("Stop after this many, such as 1e9 or 2^30 [{}, if there is no other rule]",
                               default_samples));
  add_flag(app, "--tolerance", "X", "Stop when the interval's half-width is this small",
           [&](Text text) { request.set_tolerance(parse_number(text)); });
  add_flag(app, "--relative-tolerance", "X", "Stop when it is this share of the estimate",
           [&](Text text) { request.set_relative_tolerance(parse_number(text)); });
  add_job_flags(app, request);
  app.add_flag_callback(
      "--anytime", [&] { request.set_anytime(true); }, "Bounds that hold at every update at once");
  add_device_flag(app, line);
  add_flag(app, "--checkpoint", "FILE", "Save progress here, and continue from it if it exists",
           [&](Text text) { line.checkpoint = text; });
  add_plot_flag(
      app, line,
      "Draw any histograms and rankings, and each interval as the samples grow or along a table or a sweep");
}

void add_distribution_flag(CLI::App& app, v1::EstimateRequest& request) {
  app.add_flag_callback(
      "--distribution", [&] { request.set_distribution(true); },
      "Also report each result's sd, median, 5% and 95% quantiles, and histogram");
}

void add_adapt_flag(CLI::App& app, v1::EstimateRequest& request) {
  app.add_flag_callback(
      "--adapt", [&] { request.set_adapt(true); },
      "Let a pilot learn a faster way to sample peaks, paths and rare events");
}

void add_params_flag(CLI::App& app, Text name, Text help,
                     google::protobuf::RepeatedPtrField<std::string>& params) {
  add_flag(app, name, "PARAM,...|all", help, [&params](Text text) {
    for (std::string& param : client::split_param_list(text)) params.Add(std::move(param));
  })->trigger_on_parse();
}

// How the results depend on the params and on the draws.
void add_study_flags(CLI::App& app, v1::EstimateRequest& request) {
  add_params_flag(app, "--derivatives",
                  "Also report each result's derivative in these params, such as spot,w[2]; may be repeated",
                  *request.mutable_derivatives());
  add_params_flag(app, "--second-derivatives", "Likewise, and the second derivatives in each pair of them",
                  *request.mutable_second_derivatives());
  app.add_flag_callback(
      "--sensitivity", [&] { request.set_sensitivity(true); },
      "Also rank each result's inputs by their share of its variance: Sobol' indices");
}

void add_estimate_flags(CLI::App& app, CommandLine& line) { add_run_flags(app, line, "philox", "1e9"); }

void add_integrate_flags(CLI::App& app, CommandLine& line) {
  add_model_flags(app, line.model);
  add_distribution_flag(app, line.estimate);
  add_adapt_flag(app, line.estimate);
  add_study_flags(app, line.estimate);
  add_flag(app, "--sweep", "NAME=VALUES",
           "A run for each of FROM:TO:STEP or A,B,C, with one seed; several make a grid",
           [&](Text text) { line.sweeps.push_back(text); })
      ->trigger_on_parse();
  add_run_flags(app, line, "philox, or sobol with --adapt", "2^20");
}

void add_compare_flags(CLI::App& app, CommandLine& line) {
  v1::EstimateRequest& request = line.estimate;
  add_model_flags(app, line.model);
  add_distribution_flag(app, request);
  add_adapt_flag(app, request);
  add_study_flags(app, request);
  add_stream_flags(app, request, "Samples for each sampler [2^30, or 2^20 for a model, without --time]");
  add_flag(app, "--tolerance", "X", "Forecast the time that each needs for this half-width [1e-6 for pi]",
           [&](Text text) { request.set_forecast_tolerance(parse_number(text)); });
  add_flag(app, "--relative-tolerance", "X", "Or for this share of the estimate [1e-4 for a model]",
           [&](Text text) { request.set_forecast_relative_tolerance(parse_number(text)); });
  add_job_flags(app, request);
  auto choices = device_choices();
  choices.emplace_back("all", DeviceChoice::kAll);
  add_choice(app, "--device", "What to run on; all sets the CPU beside the GPUs [auto]", choices,
             line.device);
  add_plot_flag(app, line, "Draw each sampler's error against its samples");
}

void add_sample_flags(CLI::App& app, CommandLine& line) {
  add_model_flags(app, line.model);
  add_sampler_flag(app, line.sample);
  add_stream_flags(app, line.sample, "How many rows [1024]");
  add_replicates_flag(app, line.sample);
  add_device_flag(app, line);
}

void add_points_flags(CLI::App& app, CommandLine& line) {
  v1::PointsRequest& request = line.points;
  add_sampler_flag(app, request);
  add_stream_flags(app, request, "How many points [1024]");
  add_flag(app, "--dimensions", "N", "Coordinates in each point [2]",
           [&](Text text) { request.set_dimensions(parse_word(text)); });
  add_flag(app, "--replicate", "N", "Which replicate of a quasi-random sampler, from 0 [0]",
           [&](Text text) { request.set_replicate(parse_count(text)); });
  add_plot_flag(app, line, "Draw the first two coordinates");
}

void add_ui_flags(CLI::App& app, CommandLine& line) {
  add_flag(app, "--port", "N", "The page's port on 127.0.0.1 [any free one]",
           [&](Text text) { line.port = proto::parse_count_in(text, 0, 65535); });
  app.add_flag("--no-browser", line.no_browser, "Print the page's address, and do not open it");
  add_device_flag(app, line);
}

void add_cancel_flags(CLI::App& app, CommandLine& line) {
  add_flag(app, "ID", "N", "The job's id, as `jobs` shows it", [&](Text text) {
    line.job = parse_count(text);
  })->required();
}

// CLI11 would read -x^2 as the flag -x, and -h*2 as a call for help. So a command that takes a model first
// moves every word that is neither a flag nor a flag's value to `operands`. Returns the other words.
std::vector<char*> take_operands(CLI::App& app, std::span<char*> words, std::vector<std::string>& operands) {
  const auto commands = app.get_subcommands([&](CLI::App* each) {
    return words.size() > 1 && each->check_name(words[1]) && each->get_option_no_throw("EXPRESSION");
  });
  if (commands.empty()) return {words.begin(), words.end()};

  const bool has_h = std::ranges::any_of(words, [](std::string_view word) { return word.starts_with("h="); });
  std::vector<char*> rest = {words[0], words[1]};
  for (auto at = words.begin() + 2; at != words.end(); ++at) {
    const std::string word = *at;
    if (word == "--") {
      operands.insert(operands.end(), at + 1, words.end());
      break;
    }
    if (!word.starts_with("--") && (word != "-h" || has_h)) {
      operands.push_back(word);
      continue;
    }
    rest.push_back(*at);
    const CLI::Option* flag = commands.front()->get_option_no_throw(word);
    if (flag != nullptr && flag->get_items_expected_max() > 0 && at + 1 != words.end()) rest.push_back(*++at);
  }
  return rest;
}

}  // namespace

std::optional<int> parse_command_line(int argc, char** argv, CommandLine& line) {
  CLI::App app("Monte Carlo estimates with error bounds, from a server or embedded.", "mcpi-client");
  app.set_version_flag("--version", "mcpi-client " MCPI_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(40);

  const auto add_command = [&](Command command, Text name, Text help,
                               void (*add_flags)(CLI::App&, CommandLine&)) {
    CLI::App& subcommand = *app.add_subcommand(name, help);
    if (add_flags != nullptr) add_flags(subcommand, line);
    if (command != Command::kHealth && command != Command::kCancel && command != Command::kUi)
      subcommand.add_flag("--json", line.json, "Print the replies as JSON lines");
    if (command == Command::kEstimate || command == Command::kIntegrate || command == Command::kCompare)
      subcommand.add_flag("--csv", line.csv, "Print the final results as CSV")->excludes("--json");
    add_connection_flags(subcommand, line.connection);
    // With a plain callback, CLI11 would apply the variables of every other command too, over the flags.
    subcommand.parse_complete_callback([&line, command] { line.command = command; });
  };
  add_command(Command::kEstimate, "estimate", "Estimate pi", add_estimate_flags);
  add_command(Command::kIntegrate, "integrate", "Estimate an integral, or a model's results",
              add_integrate_flags);
  add_command(Command::kCompare, "compare", "Run every sampler side by side, on pi or a model",
              add_compare_flags);
  add_command(Command::kSample, "sample", "Print each of a model's samples as CSV", add_sample_flags);
  add_command(Command::kPoints, "points", "Print a sampler's points as CSV", add_points_flags);
  add_command(Command::kUi, "ui", "Open a page to write a model and watch it converge", add_ui_flags);
  add_command(Command::kJobs, "jobs", "List your jobs on the server, or everyone's for an operator", nullptr);
  add_command(Command::kCancel, "cancel", "End a job; its client gets the estimate so far", add_cancel_flags);
  add_command(Command::kInfo, "info", "Describe the server and its devices", nullptr);
  add_command(Command::kHealth, "health", "Exit with 0 if the server is taking jobs", nullptr);

  std::vector<char*> words = take_operands(app, std::span(argv, argc), line.model.operands);
  if (const auto exit_code = proto::parse_command_line(app, static_cast<int>(words.size()), words.data())) {
    return exit_code;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return 2;
  }
  return std::nullopt;
}

CommandLine parse_integrate_flags(const std::vector<std::string>& words) {
  CommandLine line;
  CLI::App app;
  add_integrate_flags(app, line);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(error.what());
  }
  return line;
}

}  // namespace mcpi::cli
