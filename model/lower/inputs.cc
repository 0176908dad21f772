#include "model/lower/inputs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/error.h"
#include "model/limits.h"
#include "model/syntax/text.h"

namespace mcpi::model {
namespace {

std::vector<std::string_view> declared(const Syntax& syntax, std::initializer_list<Statement::Kind> kinds) {
  std::vector<std::string_view> names;
  for (const Statement& statement : syntax.statements) {
    if (std::ranges::count(kinds, statement.kind) > 0) names.push_back(statement.name.text);
  }
  std::ranges::sort(names);
  return names;
}

void check_numbers(const Data& data) {
  if (data.values.empty()) refuse("the data for '{}' is empty", data.name);
  if (data.columns > 0 && data.values.size() % data.columns != 0)
    refuse("the {} values for '{}' do not fill rows of {}", data.values.size(), data.name, data.columns);
  const auto bad = std::ranges::find_if_not(data.values, [](double value) { return std::isfinite(value); });
  if (bad != data.values.end())
    refuse("value {} of the data for '{}' is {}", bad - data.values.begin() + 1, data.name, *bad);
}

}  // namespace

Inputs::Inputs(const Source& source, const Syntax& syntax, Nudges nudges) : nudges_(std::move(nudges)) {
  const auto numbers = declared(syntax, {Statement::Kind::kParam, Statement::Kind::kConst});
  const auto tables = declared(syntax, {Statement::Kind::kData, Statement::Kind::kMatrixData});

  for (const auto& [name, value] : source.settings) {
    if (std::ranges::binary_search(tables, std::string_view(name)))
      refuse("'{}' is a table; send it as data", name);
    if (!std::ranges::binary_search(numbers, std::string_view(name))) {
      refuse("the model has no param or const '{}' to set{}", printable(name), suggest(name, numbers));
    }
    if (std::isnan(value)) refuse("'{}' is set to NaN", name);
    if (!settings_.try_emplace(name, value).second) refuse("'{}' is set twice", name);
  }

  std::size_t count = 0;
  for (const Data& data : source.data) {
    if (!std::ranges::binary_search(tables, std::string_view(data.name))) {
      refuse("the model has no 'param {}[]' to take the data{}", printable(data.name),
             suggest(data.name, tables));
    }
    count += data.values.size();
    if (count > kMaxTableCells) refuse("the data has more than the limit of {} values", kMaxTableCells);
    check_numbers(data);
    if (!data_.try_emplace(data.name, &data).second) refuse("the data for '{}' is given twice", data.name);
  }

  for (const auto* names : {&source.derivatives, &source.second_derivatives}) {
    for (const std::string& name : *names) note_followed(name, syntax);
  }
}

void Inputs::note_followed(std::string_view name, const Syntax& syntax) {
  using enum Statement::Kind;
  constexpr std::size_t kListed = 24;
  const std::string_view whole = name.substr(0, name.find('['));
  const auto params = declared(syntax, {kParam, kData, kMatrixData});
  if (std::ranges::binary_search(params, whole)) {
    followed_.insert(name);
  } else if (name == "all" && !declared(syntax, {kParam}).empty()) {
    follows_all_ = true;
  } else {
    const bool is_const = std::ranges::binary_search(declared(syntax, {kConst}), whole);
    const std::string list = fmt::format("{}{}", fmt::join(params | std::views::take(kListed), ", "),
                                         params.size() > kListed ? " and more" : "");
    refuse("derivatives are taken in params, and '{}' is {}; {}", printable(name),
           is_const ? "a const" : "not one",
           params.empty() ? "the model has none, so declare one as in 'param spot = 100'"
                          : "the model's are " + list);
  }
}

bool Inputs::may_follow(std::string_view declared, bool is_data) const {
  return (follows_all_ && !is_data) || std::ranges::any_of(followed_, [&](std::string_view name) {
           return name.substr(0, name.find('[')) == declared;
         });
}

std::optional<double> Inputs::nudge(std::string_view declared, const std::string& cell, bool is_data) const {
  const bool is_followed =
      (follows_all_ && !is_data) || followed_.contains(declared) || followed_.contains(cell);
  if (!is_followed) return std::nullopt;
  const auto found = nudges_.find(cell);
  return found == nudges_.end() ? 0 : found->second;
}

std::optional<double> Inputs::setting(std::string_view name) const {
  const auto found = settings_.find(name);
  return found == settings_.end() ? std::nullopt : std::optional(found->second);
}

const Data* Inputs::data(std::string_view name) const {
  const auto found = data_.find(name);
  return found == data_.end() ? nullptr : found->second;
}

}  // namespace mcpi::model
