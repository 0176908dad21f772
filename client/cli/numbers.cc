#include "client/cli/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

namespace mcpi::cli {
namespace {

constexpr int kDoubleDigits = 17;

// The power of ten of the first digit, once the number is rounded to `digits` digits.
int leading_place(double number, int digits) {
  const std::string text = fmt::format("{:.{}e}", number, digits - 1);
  return std::stoi(text.substr(text.find('e') + 1));
}

struct Unit {
  double size;
  std::string_view name;
};

// Three significant digits, in the largest unit that the amount reaches.
std::string in_units(double amount, std::span<const Unit> units) {
  const Unit* unit = units.data();
  for (const Unit& larger : units) {
    if (amount >= larger.size * 0.9995) unit = &larger;
  }
  const double scaled = amount / unit->size;
  if (!std::isfinite(scaled) || scaled >= 1e4) return fmt::format("{:.1e}{}", scaled, unit->name);
  return fmt::format("{:.{}f}{}", scaled, std::clamp(2 - leading_place(scaled, 3), 0, 3), unit->name);
}

}  // namespace

std::string format_value(double value, double bound) {
  if (bound <= 0 || !std::isfinite(bound) || !std::isfinite(value)) return fmt::format("{}", value);
  const int last_place = leading_place(bound, 2) - 1;
  const int first_place =
      std::max(value != 0 ? leading_place(value, kDoubleDigits) : last_place, last_place + 1);
  const int digits = std::min(first_place - last_place + 1, kDoubleDigits);
  if (first_place >= -4 && last_place <= 0 && first_place < kDoubleDigits) {
    return fmt::format("{:.{}f}", value, digits - first_place - 1);
  }
  return fmt::format("{:.{}e}", value, digits - 1);
}

std::string format_bound(double bound) { return format_value(bound, std::abs(bound)); }

std::string format_count(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string format_scaled(double amount) {
  static constexpr std::array<Unit, 6> kUnits = {
      {{1, ""}, {1e3, " k"}, {1e6, " M"}, {1e9, " G"}, {1e12, " T"}, {1e15, " P"}}};
  return amount < 999.5e15 ? in_units(amount, kUnits) : fmt::format("{:.1e}", amount);
}

std::string format_time(double seconds) {
  static constexpr std::array<Unit, 7> kUnits = {{{1e-6, " us"},
                                                  {1e-3, " ms"},
                                                  {1, " s"},
                                                  {60, " min"},
                                                  {3600, " h"},
                                                  {86400, " days"},
                                                  {365.25 * 86400, " years"}}};
  return in_units(seconds, kUnits);
}

}  // namespace mcpi::cli
