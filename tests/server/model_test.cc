// Models through the API.
#include "tests/server/fixture.h"

namespace mcpi::server {
namespace {

v1::EstimateRequest request_for(const std::string& text) {
  v1::EstimateRequest request;
  request.set_seed(1);
  request.mutable_model()->set_text(text);
  return request;
}

TEST_F(ServerTest, RunsAModelWithItsVariablesSettingsAndData) {
  start();
  v1::EstimateRequest request = request_for("param y[]; param p = 1; out a = p * y[2] * x; out k = y[1]");
  v1::Model& model = *request.mutable_model();
  model.add_variables("x=0:1");
  model.add_settings()->set_name("p");
  model.mutable_settings(0)->set_value(3);
  model.add_data()->set_name("y");
  for (const double value : {5.0, 4.0}) model.mutable_data(0)->add_values(value);
  request.set_relative_tolerance(1e-3);

  const auto stream = call(request);
  ASSERT_TRUE(stream->finish().ok());
  EXPECT_EQ(stream->last.stop_reason(), v1::STOP_REASON_TOLERANCE);
  EXPECT_EQ(stream->last.dimensions(), 1);
  EXPECT_NEAR(stream->last.results(0).value(), 6, 0.015);
  EXPECT_TRUE(stream->last.results(0).tolerance_met());
  EXPECT_FALSE(stream->last.results(0).exact());
  EXPECT_TRUE(stream->last.results(1).exact());
}

TEST_F(ServerTest, RefusesABadModelAndGoesOn) {
  start();
  v1::EstimateRequest odd_precision = request_for("1");
  odd_precision.mutable_model()->set_precision(static_cast<v1::Precision>(3));
  for (const auto& [request, cause] : {std::pair{request_for("2x"), "column 2"},
                                       std::pair{request_for("log(normal(0, 1))"), "is NaN at draw 1"},
                                       std::pair{odd_precision, "not a precision"}}) {
    const grpc::Status status = call(request)->finish();
    EXPECT_EQ(status.error_code(), grpc::StatusCode::INVALID_ARGUMENT) << cause;
    EXPECT_THAT(status.error_message(), testing::HasSubstr(cause));
  }
  expect_right_count();
}

// Its state is large, and goes back with nearly the most text and data.
TEST_F(ServerTest, TheLargestModelFitsInMessagesBothWays) {
  start();
  v1::EstimateRequest request =
      request_for("param y[]; u = y[integer(1, len(y))]; for k in 1:10000 { out " + std::string(64, 'a') +
                  "[k] = u }\n#" + std::string(260'000, '.'));
  v1::DataTable& table = *request.mutable_model()->add_data();
  table.set_name("y");
  for (int i = 0; i < 250'000; ++i) table.add_values(i);
  request.set_sampler("lattice");
  request.set_replicates(64);
  request.set_samples(64 << 6);

  const auto first = call(request);
  ASSERT_TRUE(first->finish().ok());
  EXPECT_GT(first->last.state().size(), 36'000'000);
  request.set_state(first->last.state());
  const auto second = call(request);
  ASSERT_TRUE(second->finish().ok());
  EXPECT_EQ(second->last.results(9999).value(), first->last.results(9999).value());
}

}  // namespace
}  // namespace mcpi::server
