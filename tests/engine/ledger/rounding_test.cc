#include "engine/ledger/rounding.h"

#include <gtest/gtest.h>

#include <cmath>

namespace mcpi {
namespace {

// More models than are remembered, and then each again.
TEST(Rounding, FollowsTheParamsWhateverWasMeasuredBefore) {
  for (const int step : {1, 1, 4, 4}) {
    for (int bits = 4; bits <= 15; bits += step) {
      const double offset = 1 << bits;
      const model::Source source{"param a = 0; (a + uniform(0, 1)) - a", {}, {{"a", offset}}};
      const model::Model model = model::compile(source);
      const double ulp = offset * 0x1p-23;
      EXPECT_NEAR(single_precision_errors(model, Fingerprint(model)).at(0), ulp / std::sqrt(12), ulp / 20)
          << offset;
    }
  }
}

}  // namespace
}  // namespace mcpi
