#include "model/derive/smooth_statistics.h"

namespace mcpi::model {

// A window's width and its columns' weighted means.
struct SmoothStatistics::Near {
  Symbol width;
  Symbol centre;  // Where u is 0.
  Symbol above;
  Symbol excess;
  std::array<Symbol, 3> moments;
};

Symbol SmoothStatistics::formula_of(const Report& report) {
  std::vector<Symbol> registers(report.registers);
  const auto read = [&](Register id) { return id == kNoRegister ? Value() : registers[id].value; };
  for (std::size_t k = 0; k < report.inputs.size(); ++k)
    registers[report.inputs[k]] = of_statistic(report.statistics[k]);
  for (const Instruction& step : report.code) {
    if (step.op == Op::kLiteral) {
      registers[step.out] = step.number;
    } else if (step.op == Op::kValue) {
      const auto traced = bases_.values.find(step.n);
      registers[step.out] =
          traced == bases_.values.end() ? formulas_.value(step.n) : formulas_.mean(traced->second);
    } else {
      registers[step.out] = formulas_.apply(step, {read(step.a), read(step.b), read(step.c)});
    }
  }
  return registers[report.value];
}

Symbol SmoothStatistics::of_statistic(const Statistic& statistic) {
  using enum Statistic::Kind;
  const int x = statistic.x;
  const int y = statistic.y;
  switch (statistic.kind) {
    case kMean:
      if (gathering_.weight < 0 || program_.results[x].constant) return formulas_.mean(x);
      return centring(x, Gathering::kCentre) + offset(x) / centring(x, Gathering::kScale);
    case kCovariance: return comoment(x, y) / centring(x, Gathering::kScale) / centring(y, Gathering::kScale);
    case kDeviation: return of(Op::kSqrt, comoment(x, x)) / centring(x, Gathering::kScale);
    case kCorrelation: return comoment(x, y) / of(Op::kSqrt, comoment(x, x) * comoment(y, y));
    case kQuantile: return quantile(statistic);
    case kShortfall: return shortfall(statistic);
    case kLogEvidence:
      return formulas_.value(gathering_.weighing + Gathering::kShift) +
             of(Op::kLog, formulas_.mean(gathering_.weight));
    case kBin:
    case kColumn: break;
  }
  __builtin_unreachable();
}

Symbol SmoothStatistics::weighted_mean(int column) {
  const Symbol plain = formulas_.mean(column);
  return gathering_.weight < 0 ? plain : plain / formulas_.mean(gathering_.weight);
}

Symbol SmoothStatistics::centring(int x, Gathering::Centring which) {
  return formulas_.value(gathering_.centred.at(x).values + which);
}

// The mean of Gathering's d.
Symbol SmoothStatistics::offset(int x) {
  if (const int column = gathering_.centred.at(x).column; column >= 0) return weighted_mean(column);
  return (formulas_.mean(x) - centring(x, Gathering::kCentre)) * centring(x, Gathering::kScale);
}

Symbol SmoothStatistics::comoment(int x, int y) {
  return weighted_mean(gathering_.products.at({std::min(x, y), std::max(x, y)})) - offset(x) * offset(y);
}

Symbol SmoothStatistics::quantile(Statistic statistic) {
  statistic.kind = Statistic::Kind::kQuantile;
  return formulas_.statistic(statistic,
                             [this, statistic](int param) { return quantile_slope(statistic, param); });
}

Symbol SmoothStatistics::shortfall(const Statistic& statistic) {
  return formulas_.statistic(statistic,
                             [this, statistic](int param) { return shortfall_slope(statistic, param); });
}

Symbol SmoothStatistics::share_of(const Statistic& statistic) {
  return statistic.traced_share < 0 ? statistic.share
                                    : formulas_.mean(bases_.values.at(statistic.traced_share));
}

SmoothStatistics::Near SmoothStatistics::near(const Statistic& statistic) {
  const bool is_coarse = formulas_.is_coarse();
  const Window& window = bases_.windows.at({statistic.x, statistic.share, is_coarse});
  const Gathering::Quantile& own = gathering_.quantiles.at({statistic.x, statistic.share});
  const Symbol width = formulas_.value(own.window + Gathering::kWidth) * Window::stretch(is_coarse);
  return {
      width,
      formulas_.value(own.window + Gathering::kMiddle) + width * Window::shift(is_coarse),
      weighted_mean(window.above),
      weighted_mean(window.excess),
      {weighted_mean(window.moments[0]), weighted_mean(window.moments[1]), weighted_mean(window.moments[2])}};
}

// With g(x) the speed at which the values at x move, the mean of any f(x) moves by that of f'(x) g(x). So the
// window's columns give the first two moments of g there. A straight line through them is read at the
// quantile. On an atom, their mean is all there is.
Symbol SmoothStatistics::quantile_slope(const Statistic& statistic, int param) {
  const auto [width, centre, above, excess, moments] = near(statistic);
  const Symbol rise = formulas_.derivative(above, param);
  const int window = gathering_.quantiles.at({statistic.x, statistic.share}).window;
  if (learned_[window + Gathering::kIsAtom - program_.first_learned] != 0)
    return rise.value.is(0) ? rise : rise * width / moments[0];
  const Symbol bulge = formulas_.derivative(moments[0], param);
  const Symbol share_slope = formulas_.derivative(share_of(statistic), param);
  const Symbol u = (quantile(statistic) - centre) / width;
  const Symbol middle = moments[1] / moments[0];
  Symbol slope = 0;
  if (!rise.value.is(0)) {
    const Symbol spread = moments[2] / moments[0] - middle * middle;
    slope = rise - (bulge + middle * rise) / spread * (u - middle);
  }
  // The density's logarithm is taken to be straight too.
  if (!share_slope.value.is(0)) slope = slope + share_slope * of(Op::kExp, middle * (middle / 2 - u));
  return slope.value.is(0) ? slope : slope * width / moments[0];
}

// It is the mean of g beyond the quantile. The window's soft edge holds a little more or less than that tail,
// which moves as the window does.
Symbol SmoothStatistics::shortfall_slope(const Statistic& statistic, int param) {
  const auto [width, centre, above, excess, moments] = near(statistic);
  const Symbol tail = 1 - share_of(statistic);
  const Symbol rise = formulas_.derivative(above, param);
  const Symbol share_slope = formulas_.derivative(share_of(statistic), param);
  Symbol slope = 0;
  if (!rise.value.is(0))
    slope = width * (formulas_.derivative(excess, param) + rise / moments[0] * (tail - above));
  if (!share_slope.value.is(0)) slope = slope + share_slope * (shortfall(statistic) - quantile(statistic));
  return slope.value.is(0) ? slope : slope / tail;
}

}  // namespace mcpi::model
