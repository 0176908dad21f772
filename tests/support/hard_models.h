// Peaks, paths and rare events, on which plain sampling does badly, and their true values.
#pragma once

#include <string>
#include <vector>

#include "model/adapt/method.h"

namespace mcpi::test {

struct HardModel {
  std::string name;
  std::string text;
  double value;  // Of its first result.
  double error;  // The relative one that 2^16 adapted samples should be well within.
};

std::vector<HardModel> hard_models();

// Between them they have every kind of draw and of loop.
std::vector<std::string> models_to_change();

// Of every shape, with numbers that nothing has learned.
std::vector<model::Method> arbitrary_methods(const model::Program& program);

}  // namespace mcpi::test
