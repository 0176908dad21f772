// States that releases saved, against the results that they went on to.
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

struct PinnedRun {
  explicit PinnedRun(const std::string& section)
      : state(boost::algorithm::unhex(section.substr(0, section.find('\n')))),
        sums(section.substr(section.find('\n') + 1)) {}

  std::string state;
  std::string sums;
};

// By name. Empty if that release has no pins for the platform.
std::map<std::string, std::string> pinned_runs(std::string_view release, std::string_view platform) {
  const auto file = pinned_files().find(fmt::format("{}/{}.txt", release, platform));
  return file == pinned_files().end() ? std::map<std::string, std::string>() : sections_of(file->second);
}

}  // namespace

TEST_P(Conformance, ReleasedStatesContinueToTheirResults) {
  Backend& backend = *backends.list[0];
  auto runs = pinned_runs("0.2.0", platform_of(backend.device()));
  if (runs.empty()) runs = pinned_runs("0.2.0", "SCALAR-glibc-2.36");
  ASSERT_EQ(runs.size(), pinned_requests().size());

  for (auto [name, request] : pinned_requests()) {
    SCOPED_TRACE(name);
    const PinnedRun run(runs.at(name));
    request.state = run.state;
    const Summary continued = run_by_tiles(backend, request).summary;
    expect_same_to_rounding(continued, run.sums, request);
    if (!request.model) {
      EXPECT_EQ(sums_of(continued), run.sums);
    }
  }
}

// If this fails, raise kReleaseOfTheBits and pin the new release.
TEST_P(Conformance, ResultsKeepTheBitsOfTheLastReleaseThatMovedThem) {
  Backend& backend = *backends.list[0];
  const auto runs = pinned_runs("0.3.0", platform_of(backend.device()));
  if (runs.empty()) GTEST_SKIP() << "there are no pins for " << platform_of(backend.device());

  for (auto [name, request] : pinned_requests()) {
    SCOPED_TRACE(name);
    const PinnedRun run(runs.at(name));
    EXPECT_EQ(sums_of(run_by_tiles(backend, request).summary), run.sums) << "from the start";
    request.state = run.state;
    EXPECT_EQ(sums_of(run_by_tiles(backend, request).summary), run.sums);
  }
}

}  // namespace mcpi::test
