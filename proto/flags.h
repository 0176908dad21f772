// Command-line flags that take the API's values. Only a program's one file of flags includes this: CLI11 is
// slow to compile.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/text.h"

namespace mcpi::proto {

// A flag whose value `take` reads, throwing std::invalid_argument if it is bad. If the value's name starts
// with FILE it may not be empty, as an unset shell variable would leave it.
inline CLI::Option* add_flag(CLI::App& app, const std::string& name, const std::string& value_name,
                             const std::string& help, std::function<void(const std::string&)> take) {
  const auto checked = [name, value_name, take = std::move(take)](const std::string& text) {
    if (text.empty() && value_name.starts_with("FILE")) throw CLI::ValidationError(name, "the path is empty");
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

// CLI11 takes an empty variable for an unset one. For a credential or a cap, that would silently drop it.
inline void refuse_empty_guards(const CLI::App& app) {
  for (const CLI::Option* option : app.get_options()) {
    const std::string& name = option->get_single_name();
    const bool guards = option->get_type_name() == "FILE" || name == "tls" || name.starts_with("max-");
    const char* value = std::getenv(option->get_envname().c_str());
    if (guards && option->empty() && value != nullptr && *value == '\0') {
      throw CLI::ValidationError(option->get_envname() + " is empty; give it a value, or unset it");
    }
  }
  for (const CLI::App* part : app.get_subcommands({})) {
    const bool is_group = part->get_name().empty();
    if (is_group || part->parsed()) refuse_empty_guards(*part);
  }
}

// CLI11 reads --flag= as --flag, which turns a switch on, or takes the next word for the value.
inline void refuse_empty_assignments(std::span<char*> words) {
  for (const std::string_view word : words) {
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      throw CLI::ValidationError(fmt::format("{} has no value", word));
    }
  }
}

// An exit code, if it has printed the help, the version or an error.
inline std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  try {
    refuse_empty_assignments(std::span(argv, argc));
    app.parse(argc, argv);
    refuse_empty_guards(app);
    return std::nullopt;
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "{}: {}\n", app.get_name(), error.what());
    return 2;
  }
}

}  // namespace mcpi::proto
