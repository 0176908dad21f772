// States that 0.2.0 saved, against the results that it went on to.
#include <boost/algorithm/hex.hpp>
#include <cmath>
#include <sstream>

#include "tests/released/pins.h"
#include "tests/support/conformance.h"

namespace mcpi::test {
namespace {

// In single precision a comparison now and then falls the other way.
void expect_same_to_rounding(const Summary& summary, const std::string& sums, const Request& request) {
  const double share = request.model && request.model->precision == Precision::kSingle ? 1e-3 : 1e-9;
  std::istringstream lines(sums);
  std::string line;
  for (const Result& result : summary.results) {
    ASSERT_TRUE(std::getline(lines, line));
    EXPECT_NEAR(result.value, std::stod(line),
                share * (std::abs(result.value) + 100 * result.standard_error));
  }
}

}  // namespace

TEST_P(Conformance, ReleasedStatesContinueToTheirResults) {
  Backend& backend = *backends.list[0];
  const auto own = pinned_files().find(platform_of(backend.device()) + ".txt");
  const bool same_platform = own != pinned_files().end();
  const auto runs = sections_of(same_platform ? own->second : pinned_files().at("SCALAR-glibc-2.36.txt"));
  RecordProperty("compared", same_platform ? "bit for bit" : "to rounding");
  ASSERT_EQ(runs.size(), pinned_requests().size());

  for (auto [name, request] : pinned_requests()) {
    SCOPED_TRACE(name);
    const std::string& run = runs.at(name);
    const std::string sums = run.substr(run.find('\n') + 1);
    if (same_platform) {
      EXPECT_EQ(sums_of(run_by_tiles(backend, request).summary), sums) << "from the start";
    }
    request.state = boost::algorithm::unhex(run.substr(0, run.find('\n')));
    const Summary continued = run_by_tiles(backend, request).summary;
    if (same_platform) {
      EXPECT_EQ(sums_of(continued), sums);
    } else {
      expect_same_to_rounding(continued, sums, request);
    }
  }
}

}  // namespace mcpi::test
