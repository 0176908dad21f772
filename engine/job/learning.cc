#include "engine/job/learning.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

#include "core/learn/even_rule.h"
#include "core/learn/quantile_rule.h"
#include "engine/job/pilot.h"

namespace mcpi {
namespace {

using model::Gathering;

class ValueLearner {
 public:
  ValueLearner(std::span<const double> rows, const Plan& run)
      : rows_(rows),
        run_(run),
        program_(run.problem.model->model.program),
        gathering_(program_.gathering),
        is_single_(run.problem.model->precision == Precision::kSingle),
        values_(run.problem.model->model.values) {}

  std::vector<double> run() && {
    if (program_.log_weight >= 0) learn_weighing();
    for (const auto& [x, centred] : gathering_.centred) learn_centring(x, centred.values);
    for (const auto& [key, quantile] : gathering_.quantiles) {
      learn_quantile(program_.binnings[quantile.binning], key.second);
      const learn::Window window = learn::window_about(sorted(key.first), key.second);
      values_[quantile.window + Gathering::kMiddle] = window.centre;
      values_[quantile.window + Gathering::kWidth] = window.width;
      values_[quantile.window + Gathering::kIsAtom] = window.is_atom ? 1 : 0;
    }
    for (std::size_t i = 0; i < program_.histograms.size(); ++i)
      learn_histogram(program_.binnings[gathering_.histograms[i]], program_.histograms[i]);
    return std::move(values_);
  }

 private:
  std::vector<double> column(int result) const {
    std::vector<double> values;
    values.reserve(rows_.size() / program_.results.size());
    for (std::size_t at = result; at < rows_.size(); at += program_.results.size())
      values.push_back(rows_[at]);
    return values;
  }

  const learn::PilotValues& sorted(int result) {
    auto found = sorted_.find(result);
    if (found == sorted_.end()) found = sorted_.try_emplace(result, column(result), weights_).first;
    return found->second;
  }

  // A power of two that takes this size near 1.
  double scale_for(double size) const {
    const double limit = is_single_ ? 0x1p120 : 0x1p1000;
    return size > 0 ? std::clamp(inverse_of_unit(unit_of(size)), 1 / limit, limit) : 1;
  }

  template <class Rule>
  void set_rule(const Binning& binning, double weight_scale, const Rule& rule) {
    values_[binning.rule] = weight_scale;
    std::ranges::copy(std::bit_cast<std::array<double, sizeof(Rule) / sizeof(double)>>(rule),
                      &values_[binning.rule + 1]);
  }

  // The cap leaves room to multiply a weight by a large deviation's square.
  void learn_weighing() {
    weights_ = column(program_.log_weight);
    const double largest = weights_.empty() ? model::kLeastLogWeight : std::ranges::max(weights_);
    const double shift = largest > model::kLeastLogWeight ? largest : 0;
    for (double& weight : weights_) weight = std::exp(weight - shift);
    values_[gathering_.weighing + Gathering::kShift] = shift;
    values_[gathering_.weighing + Gathering::kCap] = is_single_ ? 40 : 500;
  }

  // The scale comes from all the samples, since a few may carry the weight.
  void learn_centring(int x, int at) {
    const double centre = sorted(x).quantile(0.5);
    double farthest = 0;
    for (const double value : column(x)) farthest = std::max(farthest, std::abs(value / 2 - centre / 2));
    values_[at + Gathering::kCentre] = centre;
    values_[at + Gathering::kScale] = scale_for(farthest > 0 ? farthest : std::abs(centre));
  }

  // A run a few times as long as the pilot has its bound well inside the pilot's window. Weights make no such
  // promise.
  void learn_quantile(const Binning& binning, double share) {
    constexpr double kPilotsEarly = 4;
    const double early =
        kPilotsEarly * static_cast<double>(pilot_samples(*run_.problem.model)) / run_.layout.replicates();
    set_rule(binning, 1,
             learn::quantile_rule(sorted(binning.result), share, run_.facts->results[binning.result].range,
                                  binning.is_weighted() ? kInfinity : early));
  }

  void learn_histogram(const Binning& binning, const model::Histogram& histogram) {
    double largest = 0;
    if (histogram.integrand >= 0) {
      for (std::size_t i = 0; const double value : column(histogram.integrand))
        largest = std::max(largest, std::abs(value) * (weights_.empty() ? 1 : weights_[i++]));
    }
    const Precision precision = run_.problem.model->precision;
    const std::optional<ValueRange>& range = histogram.range;
    set_rule(binning, scale_for(largest),
             range ? learn::even_rule(range->low, range->high, histogram.bins, precision)
                   : learn::even_rule(sorted(histogram.x), histogram.bins, precision));
  }

  std::span<const double> rows_;
  const Plan& run_;
  const model::Program& program_;
  const Gathering& gathering_;
  bool is_single_;
  std::vector<double> values_;
  std::vector<double> weights_;  // Empty if the model has none.
  std::map<int, learn::PilotValues> sorted_;
};

}  // namespace

// A sample with a value that is not finite is left out: the run finds and explains its own.
std::vector<double> learned_values(std::vector<double> rows, const Plan& run) {
  const auto size = std::ssize(run.problem.model->model.program.results);
  auto kept = rows.begin();
  for (auto row = rows.begin(); row != rows.end(); row += size) {
    if (!std::all_of(row, row + size, [](double value) { return std::isfinite(value); })) continue;
    kept = kept == row ? row + size : std::copy_n(row, size, kept);
  }
  return ValueLearner({rows.begin(), kept}, run).run();
}

}  // namespace mcpi
