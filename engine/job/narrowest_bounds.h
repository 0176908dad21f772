// The narrowest sound bound that each result of a quasi-random run has had.
#pragma once

#include <vector>

#include "engine/estimate.h"
#include "engine/state/records.h"

namespace mcpi {

// On a smooth integrand, replicates may come to agree to the last bit. They then show no error, and their
// bound falls back to the weight of one point. A tolerance that fewer samples met, before the run might stop,
// must not be lost by that.
class NarrowestBounds {
 public:
  void note(const Summary& summary);

  // Gives each result whose replicates agree the bound that it had, if that is narrower.
  void narrow(Summary& summary) const;

  void save(Records& state) const;
  void restore(const Records& state);

 private:
  std::vector<double> half_widths_;  // By result, with the reports.
};

}  // namespace mcpi
