#include <algorithm>
#include <cstddef>
#include <set>

#include "core/bins/bins.h"
#include "core/error.h"
#include "model/ir/rewriter.h"
#include "model/passes/passes.h"

namespace mcpi::model {
namespace {

using Kind = Statistic::Kind;

std::size_t count_quantiles(const Program& program) {
  std::set<std::pair<int, double>> distinct;
  for (const Report& report : program.reports) {
    for (const Statistic& each : report.statistics) {
      if (each.kind == Kind::kQuantile || each.kind == Kind::kShortfall) distinct.emplace(each.x, each.share);
    }
  }
  return distinct.size();
}

// Many quantiles get coarser bins, which widens their bounds only past about 1e10 samples.
u32 bins_of_a_quantile(std::size_t quantiles) {
  if (quantiles > kMaxQuantiles) refuse("the model has more than the limit of {} quantiles", kMaxQuantiles);
  if (quantiles <= 64) return quantile_bins(6);
  return quantile_bins(quantiles <= 256 ? 5 : 4);
}

class Gatherer {
 public:
  Gatherer(const Program& program, Workspace& workspace)
      : old_(program),
        workspace_(workspace),
        rewriter_(program, workspace),
        builder_(rewriter_.builder_at(program.code.back())),
        results_(program.results),
        quantile_bins_(bins_of_a_quantile(count_quantiles(program))) {}

  Program run() && {
    for (const Instruction& step : old_.code) rewriter_.keep(step);
    if (old_.log_weight >= 0) weigh();
    for (const Histogram& histogram : old_.histograms) gather(histogram);
    for (const Report& report : old_.reports) {
      for (const Statistic& statistic : report.statistics) gather(statistic);
    }
    Program program = std::move(rewriter_).finish();
    program.results = std::move(results_);
    program.binnings = std::move(binnings_);
    program.gathering = std::move(gathering_);
    program.first_learned = old_.values;
    program.learned = program.values - old_.values;
    return program;
  }

 private:
  const std::string& name_of(int result) const { return old_.results[result].name; }

  Value value_of(int index) { return model::value_of(builder_, old_.results[index]); }

  int reserve_values(int count) {
    const auto first = static_cast<int>(workspace_.values().size());
    for (int i = 0; i < count; ++i) workspace_.add_value(constant(0));
    return first;
  }

  int add_column(std::string name, Value value) {
    if (results_.size() == kMaxResults) {
      refuse("with what their statistics need, the model has more than the limit of {} results", kMaxResults);
    }
    results_.push_back({.name = std::move(name), .value = builder_.register_of(value), .shown = false});
    return static_cast<int>(results_.size()) - 1;
  }

  int add_weighted_column(const std::string& name, Value value) {
    return add_column(weight_.is(1) ? name : "weight * " + name, builder_.multiply(weight_, value));
  }

  int add_binning(Binning binning) {
    const BinSizes before(binnings_);
    binning.rule = reserve_values(binning.values());
    binning.first_bin = before.bins;
    binning.first_sum = before.sums;
    binning.first_end = before.ends;
    binnings_.push_back(binning);
    if (BinSizes(binnings_).words() > kMaxBinWords)
      refuse("the bins of the model's quantiles and histograms pass the limit of {} MB", kMaxBinWords >> 17);
    return static_cast<int>(binnings_.size()) - 1;
  }

  void weigh() {
    const Value log_weight =
        builder_.seam(Seam::kSmooth, Op::kMax, value_of(old_.log_weight), constant(kLeastLogWeight));
    results_[old_.log_weight] = {
        .name = name_of(old_.log_weight), .value = builder_.register_of(log_weight), .shown = false};
    const int at = gathering_.weighing = reserve_values(Gathering::kWeighingValues);
    const Value shifted = builder_.subtract(log_weight, builder_.learned(at + Gathering::kShift));
    weight_ = builder_.apply(
        Op::kExp, builder_.seam(Seam::kSmooth, Op::kMin, shifted, builder_.learned(at + Gathering::kCap)));
    gathering_.weight = add_column("weight", weight_);
  }

  Value deviation(int x) {
    if (const auto found = deviations_.find(x); found != deviations_.end()) return found->second;
    Gathering::Centred& centred = gathering_.centred[x];
    centred.values = reserve_values(Gathering::kCentringValues);
    const Value distance =
        builder_.subtract(value_of(x), builder_.learned(centred.values + Gathering::kCentre));
    const Value scaled = builder_.multiply(distance, builder_.learned(centred.values + Gathering::kScale));
    if (!weight_.is(1)) centred.column = add_weighted_column(centred_name(x), scaled);
    return deviations_[x] = scaled;
  }

  std::string centred_name(int x) const { return fmt::format("({} - its median)", name_of(x)); }

  void add_product(int one, int other) {
    const auto [x, y] = std::minmax(one, other);
    if (gathering_.products.contains({x, y})) return;
    const Value first = deviation(x);
    const Value product = builder_.multiply(first, deviation(y));
    gathering_.products[{x, y}] =
        add_weighted_column(centred_name(x) + (x == y ? "^2" : " * " + centred_name(y)), product);
  }

  Gathering::Quantile& quantile(const Statistic& statistic) {
    const auto [entry, is_new] = gathering_.quantiles.try_emplace({statistic.x, statistic.share});
    if (is_new) {
      entry->second.binning =
          add_binning({Binning::Kind::kQuantile, statistic.x, gathering_.weight, quantile_bins_});
      entry->second.window = reserve_values(Gathering::kWindowingValues);
    }
    return entry->second;
  }

  void add_excess(const Statistic& statistic) {
    Gathering::Quantile& own = quantile(statistic);
    if (own.excess >= 0) return;
    static_assert(offsetof(QuantileRule, centre) == 0);
    const Value centre = builder_.learned(binnings_[own.binning].rule + 1);
    const Value excess =
        builder_.apply(Op::kMax, builder_.subtract(value_of(statistic.x), centre), constant(0));
    own.excess = add_weighted_column(fmt::format("max({} - its quantile, 0)", name_of(statistic.x)), excess);
  }

  void gather(const Histogram& histogram) {
    int weight = histogram.integrand < 0 ? gathering_.weight : histogram.integrand;
    if (histogram.integrand >= 0 && !weight_.is(1))
      weight = add_weighted_column(name_of(histogram.integrand), value_of(histogram.integrand));
    gathering_.histograms.push_back(
        add_binning({Binning::Kind::kEven, histogram.x, weight, static_cast<u32>(histogram.bins) + 2}));
  }

  void gather(const Statistic& statistic) {
    switch (statistic.kind) {
      case Kind::kMean:
        if (!weight_.is(1)) deviation(statistic.x);
        break;
      case Kind::kCorrelation:
        add_product(statistic.x, statistic.x);
        add_product(statistic.y, statistic.y);
        [[fallthrough]];
      case Kind::kCovariance:
      case Kind::kDeviation: add_product(statistic.x, statistic.y); break;
      case Kind::kQuantile: quantile(statistic); break;
      case Kind::kShortfall: add_excess(statistic); break;
      case Kind::kBin:
      case Kind::kColumn:
      case Kind::kLogEvidence: break;
    }
  }

  const Program& old_;
  Workspace& workspace_;
  Rewriter rewriter_;
  Builder& builder_;
  std::vector<Result> results_;
  std::vector<Binning> binnings_;
  Gathering gathering_;
  u32 quantile_bins_;
  Value weight_ = constant(1);
  std::map<int, Value> deviations_;  // By result.
};

}  // namespace

bool takes_only_means(const Program& program) {
  return std::ranges::all_of(program.reports, [](const Report& report) {
    return std::ranges::all_of(report.statistics,
                               [](const Statistic& each) { return each.kind == Kind::kMean; });
  });
}

Program gather(const Program& program, Workspace& workspace) { return Gatherer(program, workspace).run(); }

}  // namespace mcpi::model
