// Command-line flags that take the API's values. Only a program's one file of flags includes this: CLI11 is
// slow to compile.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "proto/text.h"

namespace mcpi::proto {

// A flag whose value `take` reads, throwing std::invalid_argument if it is bad.
inline CLI::Option* add_flag(CLI::App& app, const std::string& name, const std::string& value_name,
                             const std::string& help, std::function<void(const std::string&)> take) {
  const auto checked = [name, take = std::move(take)](const std::string& text) {
    try {
      take(text);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return app.add_option_function<std::string>(name, checked, help)->type_name(value_name);
}

template <class T>
CLI::Option* add_choice(CLI::App& app, const std::string& name, const std::string& help,
                        const std::vector<std::pair<std::string, T>>& choices, T& chosen) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  return add_flag(
      app, name, fmt::to_string(fmt::join(words, "|")), help, [=, &chosen](const std::string& text) {
        const auto found = std::ranges::find(words, text);
        if (found == words.end()) {
          throw std::invalid_argument(fmt::format("{:?} is not one of {}", text, fmt::join(words, ", ")));
        }
        chosen = choices[found - words.begin()].second;
      });
}

template <class T>
T parse_count_in(const std::string& text, T least, T most) {
  const std::uint64_t count = parse_count(text);
  if (std::cmp_less(count, least) || std::cmp_greater(count, most)) {
    throw std::invalid_argument(fmt::format("{} is not from {} to {}", count, least, most));
  }
  return static_cast<T>(count);
}

// Gives each flag so far a variable: --max-jobs gets MCPI_MAX_JOBS.
inline void add_variables(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    std::string name = option->get_single_name();
    if (name == "help" || name == "version") continue;
    std::ranges::transform(name, name.begin(), [](char c) { return c == '-' ? '_' : std::toupper(c); });
    option->envname("MCPI_" + name);
  }
}

// An exit code, if it has printed the help, the version or an error.
inline std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "{}: {}\n", app.get_name(), error.what());
    return 2;
  }
}

}  // namespace mcpi::proto
