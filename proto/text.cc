#include "proto/text.h"

#include <fmt/format.h>
#include <google/protobuf/stubs/common.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace mcpi::proto {
namespace {

// Reads one count, and blames the whole text for any part that is wrong.
class CountReader {
 public:
  explicit CountReader(std::string_view text) : text_(text) {}

  std::uint64_t read() const {
    std::string plain(text_);
    std::erase(plain, '_');
    if (plain.starts_with('-')) reject("is negative");
    if (const auto [base, exponent] = split(plain, "^"); base.size() < plain.size()) {
      return scale(1, whole(base), whole(exponent));
    }
    const auto [mantissa, exponent] = split(plain, "eE");
    const auto [units, fraction] = split(mantissa, ".");
    std::string digits = std::string(units).append(fraction);
    auto tens = (mantissa.size() < plain.size() ? signed_exponent(exponent) : 0) - std::ssize(fraction);
    for (; tens < 0 && digits.size() > 1 && digits.ends_with('0'); ++tens) digits.pop_back();
    if (tens < 0 && digits.find_first_not_of("0123456789") == std::string::npos && digits != "0") {
      reject("is not a whole number");
    }
    return scale(whole(digits), 10, std::max<std::int64_t>(tens, 0));
  }

 private:
  static std::pair<std::string_view, std::string_view> split(std::string_view text, std::string_view marks) {
    const std::size_t at = text.find_first_of(marks);
    return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
  }

  std::uint64_t whole(std::string_view digits) const {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error == std::errc::result_out_of_range) reject("is too large");
    if (error != std::errc() || end != digits.end())
      reject("is not a count; write one as 1000000, 1e6 or 2^20");
    return value;
  }

  std::int64_t signed_exponent(std::string_view text) const {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    const auto size = static_cast<std::int64_t>(std::min<std::uint64_t>(whole(text), 1 << 30));
    return negative ? -size : size;
  }

  std::uint64_t scale(std::uint64_t value, std::uint64_t base, std::uint64_t exponent) const {
    // After 64 factors the value has overflowed, or no longer changes.
    for (exponent = std::min<std::uint64_t>(exponent, 64); exponent > 0; --exponent) {
      if (__builtin_mul_overflow(value, base, &value)) reject("is too large");
    }
    return value;
  }

  [[noreturn]] void reject(std::string_view why) const {
    throw std::invalid_argument(fmt::format("{:?} {}", text_, why));
  }

  std::string_view text_;
};

}  // namespace

std::uint64_t parse_count(std::string_view text) { return CountReader(text).read(); }

std::chrono::duration<double> parse_time(std::string_view text, bool zero_allowed) {
  static constexpr std::array<std::pair<std::string_view, double>, 8> kUnits = {
      {{"", 1}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}}};
  constexpr double kCentury = 100 * 365.25 * 86400;  // Any more would overflow a clock.

  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  std::string_view name(end, text.end());
  if (name.starts_with(' ')) name.remove_prefix(1);
  const auto* const unit = std::ranges::find(kUnits, name, &decltype(kUnits)::value_type::first);
  if (error != std::errc() || unit == kUnits.end() || !std::isfinite(number)) {
    throw std::invalid_argument(fmt::format("{:?} is not a time; write one as 500ms, 10s, 5m or 2h", text));
  }
  const double seconds = number * unit->second;
  if (seconds < 0 || (seconds == 0 && !zero_allowed)) {
    throw std::invalid_argument(fmt::format("{:?} is not a time above zero", text));
  }
  if (seconds > kCentury) throw std::invalid_argument(fmt::format("{:?} is more than 100 years", text));
  return std::chrono::duration<double>(seconds);
}

std::uint64_t parse_size(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, double>, 9> kUnits = {{{"", 1},
                                                                                 {"k", 1e3},
                                                                                 {"M", 1e6},
                                                                                 {"G", 1e9},
                                                                                 {"T", 1e12},
                                                                                 {"Ki", 0x1p10},
                                                                                 {"Mi", 0x1p20},
                                                                                 {"Gi", 0x1p30},
                                                                                 {"Ti", 0x1p40}}};

  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  std::string_view name(end, text.end());
  if (name.starts_with(' ')) name.remove_prefix(1);
  if (name.ends_with('B')) name.remove_suffix(1);
  const auto* const unit = std::ranges::find(kUnits, name, &decltype(kUnits)::value_type::first);
  const double bytes = error == std::errc() && unit != kUnits.end() ? number * unit->second : 0;
  if (std::isnan(bytes) || bytes < 1 || bytes > 0x1p63) {
    throw std::invalid_argument(fmt::format("{:?} is not a size; write one as 500MB or 4GiB", text));
  }
  return static_cast<std::uint64_t>(bytes);
}

std::string to_json(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
#if GOOGLE_PROTOBUF_VERSION < 5026000
  options.always_print_primitive_fields = true;
#else
  options.always_print_fields_with_no_presence = true;
#endif
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw std::runtime_error("cannot write JSON: " + status.ToString());
  return json;
}

}  // namespace mcpi::proto
