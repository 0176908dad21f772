// Builds the words of a DrawTable for each distribution that has one. Host only.
//
// Each takes the arguments of its quantile. It gives nothing if they are bad, or if no table of modest size
// keeps the accuracy, as for shapes far below 1e-3. Each length is a multiple of 4, so that tables can lie
// end to end.
#pragma once

#include <vector>

#include "core/portable.h"

namespace mcpi {

// One to stand in for those. Its counts() are blank too.
std::vector<u32> blank_draw_table();

std::vector<u32> tabulate_poisson(double mean);
std::vector<u32> tabulate_gamma(double shape);
std::vector<u32> tabulate_beta(double a, double b);
std::vector<u32> tabulate_student_t(double freedom);
std::vector<u32> tabulate_truncated_normal(double low, double high);
std::vector<u32> tabulate_binomial(double n, double p);
std::vector<u32> tabulate_negative_binomial(double successes, double p);

}  // namespace mcpi
