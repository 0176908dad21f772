// Reports as formulas that have derivatives. docs/derivatives.md gives the methods.
#pragma once

#include "model/derive/bases.h"
#include "model/derive/formulas.h"

namespace mcpi::model {

class SmoothStatistics {
 public:
  // The program has been gathered. All four must outlive it, and it must outlive any use of its formulas.
  SmoothStatistics(const Program& program, const Bases& bases, std::span<const double> learned,
                   MeanFormulas& formulas)
      : program_(program),
        gathering_(program.gathering),
        bases_(bases),
        learned_(learned),
        formulas_(formulas) {}

  Symbol formula_of(const Report& report);

 private:
  struct Near;

  Symbol of_statistic(const Statistic& statistic);
  Symbol weighted_mean(int column);
  Symbol centring(int x, Gathering::Centring which);
  Symbol offset(int x);
  Symbol comoment(int x, int y);

  Symbol quantile(Statistic statistic);
  Symbol shortfall(const Statistic& statistic);
  Symbol share_of(const Statistic& statistic);
  Near near(const Statistic& statistic);
  Symbol quantile_slope(const Statistic& statistic, int param);
  Symbol shortfall_slope(const Statistic& statistic, int param);

  const Program& program_;
  const Gathering& gathering_;
  const Bases& bases_;
  std::span<const double> learned_;
  MeanFormulas& formulas_;
};

}  // namespace mcpi::model
