// Models whose derivatives and Sobol' indices have closed forms.
#pragma once

#include <string>
#include <vector>

#include "engine/request.h"

namespace mcpi::test {

struct Studied {
  std::string name;
  model::Source source;
  std::vector<double> truths;  // Of the last results.

  Request request(u64 samples, Sampler sampler = Sampler::kPhilox) const;
};

std::vector<Studied> studied_models();
Studied studied(const std::string& name);

}  // namespace mcpi::test
