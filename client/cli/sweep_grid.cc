#include "client/cli/sweep_grid.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "client/cli/assignment.h"
#include "client/cli/numbers.h"
#include "client/cli/table_params.h"
#include "client/client.h"

namespace mcpi::cli {
namespace {

constexpr std::string_view kSweepUsage = "--sweep NAME=FROM:TO:STEP or NAME=A,B,C";

// A double's shortest decimal form, which is what the user typed: `digits` times ten to the `exponent`.
struct Decimal {
  __int128 digits = 0;
  int exponent = 0;

  static Decimal of(double number) {
    std::array<char, 32> buffer{};
    std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::scientific);
    std::string text = buffer.data();
    const std::size_t e = text.find('e');
    const std::size_t point = text.find('.');
    const int decimals = point == std::string::npos ? 0 : static_cast<int>(e - point - 1);
    const int exponent = std::stoi(text.substr(e + 1)) - decimals;
    std::erase(text, '.');
    return {std::stoll(text), exponent};
  }

  void lower_exponent_to(int lower) {
    for (; exponent > lower; --exponent) digits *= 10;
  }

  double nearest_double() const {
    return std::strtod(fmt::format("{}e{}", digits, exponent).c_str(), nullptr);
  }
};

// Reads the values of one flag, and blames the whole of it for any part that is wrong.
class SweepReader {
 public:
  explicit SweepReader(const std::string& word) : word_(word) {
    std::tie(name_, text_) = split_assignment(word, kSweepUsage);
    if (!is_model_name(name_)) reject("{:?} is not the name of a param or a const", name_);
  }

  const std::string& name() const { return name_; }

  std::vector<double> values() const {
    std::vector<double> values = text_.find(':') == std::string::npos ? numbers(',') : range();
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end())
      reject("{} comes twice", *twice);
    return values;
  }

  template <class... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> why, Args&&... args) const {
    constexpr std::size_t kShown = 60;
    throw std::invalid_argument(fmt::format("--sweep {}{}: {}", printable(word_.substr(0, kShown)),
                                            word_.size() > kShown ? "..." : "",
                                            fmt::format(why, std::forward<Args>(args)...)));
  }

 private:
  std::vector<double> numbers(char separator) const {
    std::vector<double> numbers;
    for (const absl::string_view part : absl::StrSplit(text_, separator)) {
      double& number = numbers.emplace_back();
      if (!absl::SimpleAtod(part, &number) || !std::isfinite(number)) {
        reject("{:?} is not a finite number; write {}", std::string(part), kSweepUsage);
      }
    }
    return numbers;
  }

  std::vector<double> range() const {
    const std::vector<double> parts = numbers(':');
    if (parts.size() != 3) reject("a range is FROM:TO:STEP, such as 80:120:5");
    const double from = parts[0];
    const double to = parts[1];
    const double step = parts[2];
    if (step == 0) reject("the step is 0");
    if (from == to) return {from};
    // MATLAB's order, with the step in the middle, ends in one of these.
    if ((to > from) != (step > 0))
      reject("a step of {} leads away from {}; the order is FROM:TO:STEP", step, to);
    std::vector<double> values = steps(from, to, step);
    if (values.size() == 1) reject("a step of {} goes past {} at once; the order is FROM:TO:STEP", step, to);
    return values;
  }

  // In whole numbers of the last decimal place, so that 0.1 + 2 * 0.1 is 0.3. It stops past the limit.
  std::vector<double> steps(double from, double to, double step) const {
    constexpr int kWidestGap = 17;  // With a double's 17 digits and the count's 4, that fills 128 bits.
    Decimal stride = Decimal::of(step);
    Decimal next = from == 0 ? Decimal{0, stride.exponent} : Decimal::of(from);
    if (std::abs(next.exponent - stride.exponent) > kWidestGap) {
      reject("the start and the step are too far apart in size; list the values");
    }
    next.lower_exponent_to(stride.exponent);
    stride.lower_exponent_to(next.exponent);

    std::vector<double> values;
    for (; values.size() <= kMostSweepPoints; next.digits += stride.digits) {
      const double value = next.nearest_double();
      if (step > 0 ? value > to : value < to) break;
      values.push_back(value);
    }
    return values;
  }

  std::string word_;
  std::string name_;
  std::string text_;
};

bool sets(const Settings& settings, const std::string& name) {
  return std::ranges::count(settings, name, &v1::Setting::name) > 0;
}

}  // namespace

std::vector<Settings> sweep_grid(const std::vector<std::string>& words, const Settings& fixed) {
  std::vector<Settings> grid(1);
  for (const std::string& word : words) {
    const SweepReader sweep(word);
    if (sets(fixed, sweep.name())) sweep.reject("--set gives '{}' too; leave one of them out", sweep.name());
    if (sets(grid.front(), sweep.name()))
      sweep.reject("'{}' is swept twice; list all its values in one flag", sweep.name());
    const std::vector<double> values = sweep.values();
    if (grid.size() * values.size() > kMostSweepPoints) {
      sweep.reject("that makes more than the limit of {} points", format_count(kMostSweepPoints));
    }

    std::vector<Settings> wider;
    for (const Settings& point : grid) {
      for (const double value : values) {
        v1::Setting& setting = *wider.emplace_back(point).Add();
        setting.set_name(sweep.name());
        setting.set_value(value);
      }
    }
    grid = std::move(wider);
  }
  return grid;
}

void check_sweep_size(std::size_t points, const v1::EstimateResponse& estimate) {
  constexpr std::size_t kMostSweepResults = 1'000'000;
  if (points * estimate.results_size() <= kMostSweepResults) return;
  throw client::Error(
      client::Error::Kind::kBadInput,
      fmt::format("{} points of {} results are more than a sweep's limit of {} in all", format_count(points),
                  format_count(estimate.results_size()), format_count(kMostSweepResults)));
}

}  // namespace mcpi::cli
