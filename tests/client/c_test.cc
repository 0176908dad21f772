#include <gmock/gmock.h>

#include <stdexcept>

#include "client/c/mcpi.h"

namespace {

class CInterface : public testing::Test {
 protected:
  void SetUp() override {
    const mcpi_options options{.size = sizeof options, .local = 1, .threads = 1, .cpu_only = 1};
    ASSERT_EQ(mcpi_connect(&options, &client), MCPI_OK);
  }

  void TearDown() override {
    mcpi_estimate_free(estimate);
    mcpi_model_free(model);
    mcpi_client_free(client);
  }

  mcpi_status run(mcpi_job job) {
    if (job.size == 0) job.size = sizeof job;
    job.model = model;
    const mcpi_estimate* const earlier = estimate;  // The job may point to its state.
    const mcpi_status status = mcpi_run(client, &job, &estimate);
    mcpi_estimate_free(earlier);
    return status;
  }

  mcpi_client* client = nullptr;
  mcpi_model* model = nullptr;
  const mcpi_estimate* estimate = nullptr;
};

TEST_F(CInterface, AJobContinuesFromAState) {
  ASSERT_EQ(run({.samples = 65536, .seed = 42}), MCPI_OK);
  EXPECT_EQ(estimate->hits, 51407);
  ASSERT_EQ(run({.samples = 1'000'000, .state = estimate->state, .state_size = estimate->state_size}),
            MCPI_OK);
  EXPECT_EQ(estimate->hits, 785902);
  EXPECT_EQ(run({.state = "junk", .state_size = 4}), MCPI_BAD_STATE);
}

TEST_F(CInterface, RowsAreWhatAJobAveragesAndAReaderMayStopThem) {
  ASSERT_EQ(mcpi_model_new("spare = 0; out a = 1; out z = normal(0, 1)", &model), MCPI_OK);
  double sum = 0;
  mcpi_job job{.size = sizeof job, .model = model, .samples = 100'000, .seed = 1, .context = &sum};
  const auto add_up = [](const mcpi_rows* rows, void* context) {
    EXPECT_STREQ(rows->names[1], "z");
    EXPECT_THAT(rows->warning_count == 1 ? rows->warnings[0]->message : "", testing::HasSubstr("'spare'"));
    for (size_t i = 0; i < rows->row_count; ++i) *static_cast<double*>(context) += rows->values[2 * i + 1];
    return 0;
  };
  ASSERT_EQ(mcpi_sample(client, &job, add_up), MCPI_OK);
  ASSERT_EQ(run(job), MCPI_OK);
  EXPECT_NEAR(sum / 100'000, estimate->results[1]->value, 1e-14);

  job.samples = 1'000'000'000'000;
  EXPECT_EQ(mcpi_sample(client, &job, [](const mcpi_rows*, void*) { return 1; }), MCPI_OK);
  EXPECT_EQ(mcpi_sample(client, &job, nullptr), MCPI_BAD_INPUT);
  job.adapt = 1;
  EXPECT_EQ(mcpi_sample(client, &job, add_up), MCPI_BAD_INPUT);
  job.adapt = 0;
  job.tolerance = 1;
  EXPECT_EQ(mcpi_sample(client, &job, add_up), MCPI_BAD_INPUT);
}

TEST_F(CInterface, AModelTakesSettingsAndDataAndGivesResultsAndWarnings) {
  const double table[] = {1, 2, 3};
  ASSERT_EQ(mcpi_model_new("param a = 0; param y[]  # caf\xe9\nout sum = a + y[3]; out none = x > 2", &model),
            MCPI_OK);
  EXPECT_EQ(mcpi_model_over(model, "x = 0:1"), MCPI_OK);
  EXPECT_EQ(mcpi_model_set(model, "a", 1), MCPI_OK);
  EXPECT_EQ(mcpi_model_set(model, "a", 10), MCPI_OK);
  EXPECT_EQ(mcpi_model_data(model, "y", table, 3), MCPI_OK);
  ASSERT_EQ(run({.samples = 1000, .relative_tolerance = 0.1, .keep_zero_seed = 1}), MCPI_OK)
      << mcpi_last_error();

  EXPECT_EQ(estimate->seed, 0);
  ASSERT_EQ(estimate->result_count, 2);
  EXPECT_STREQ(estimate->results[0]->name, "sum");
  EXPECT_EQ(estimate->results[0]->value, 13);
  EXPECT_FALSE(estimate->results[0]->tolerance_missed);
  EXPECT_TRUE(estimate->results[1]->tolerance_missed);
  EXPECT_TRUE(estimate->tolerance_missed);
  ASSERT_EQ(estimate->warning_count, 1);
  EXPECT_STREQ(estimate->warnings[0]->result, "none");
}

TEST_F(CInterface, AMatrixGoesAndComesBackRowByRow) {
  const double cells[] = {1, 2, 3, 4, 5, 6};
  ASSERT_EQ(mcpi_model_new("param m[,]; out t = transpose(m)", &model), MCPI_OK);
  EXPECT_EQ(mcpi_model_matrix(model, "m", cells, 2, 0), MCPI_BAD_INPUT);
  EXPECT_EQ(mcpi_model_matrix(model, "m", cells, SIZE_MAX / 2 + 2, 2), MCPI_BAD_INPUT);
  EXPECT_EQ(mcpi_model_matrix(model, "m", cells, 2, 3), MCPI_OK);
  ASSERT_EQ(run({}), MCPI_OK) << mcpi_last_error();
  ASSERT_EQ(estimate->result_count, 6);
  EXPECT_STREQ(estimate->results[1]->name, "t[1,2]");
  EXPECT_EQ(estimate->results[1]->value, 4);

  EXPECT_EQ(mcpi_model_data(model, "m", cells, 6), MCPI_OK);
  EXPECT_EQ(run({}), MCPI_BAD_INPUT);
}

TEST_F(CInterface, DerivativesPointAtTheirResults) {
  ASSERT_EQ(mcpi_model_new("param a = 0; param w = [1, 2]; z = normal(a, 1); out y = w[2] * z; out p = z > 0",
                           &model),
            MCPI_OK);
  ASSERT_EQ(run({.seed = 1, .derivatives = "w[2], a", .second_derivatives = "a"}), MCPI_OK)
      << mcpi_last_error();
  ASSERT_EQ(estimate->derivative_count, 6);
  EXPECT_EQ(estimate->sensitivity_count, 0);

  const mcpi_derivative& smooth = *estimate->derivatives[1];
  EXPECT_STREQ(estimate->results[smooth.result]->name, "d(y)/d(a)");
  EXPECT_EQ(estimate->results[smooth.result]->value, 2);
  EXPECT_EQ(smooth.method, MCPI_METHOD_PATHWISE);

  const mcpi_derivative& jump = *estimate->derivatives[4];
  EXPECT_STREQ(jump.of, "p");
  ASSERT_EQ(jump.param_count, 1);
  EXPECT_STREQ(jump.params[0], "a");
  EXPECT_EQ(jump.method, MCPI_METHOD_DIFFERENCES);
  EXPECT_GT(jump.step, jump.bias);
  EXPECT_GT(jump.bias, 0);
  EXPECT_NEAR(estimate->results[jump.result]->value, 0.398942, 0.01);
  EXPECT_EQ(estimate->derivatives[5]->param_count, 2);

  EXPECT_EQ(run({.derivatives = "a,"}), MCPI_BAD_INPUT);
  EXPECT_EQ(run({.second_derivatives = "z"}), MCPI_BAD_INPUT);
  ASSERT_EQ(run({.samples = 1000, .derivatives = ""}), MCPI_OK);
  EXPECT_EQ(estimate->derivative_count, 0);
}

TEST_F(CInterface, SensitivitiesPointAtTheirResults) {
  ASSERT_EQ(mcpi_model_new("a = normal(1, 1); b = normal(0, 1); out y = a * b", &model), MCPI_OK);
  ASSERT_EQ(run({.seed = 1, .sensitivity = 1}), MCPI_OK) << mcpi_last_error();
  ASSERT_EQ(estimate->sensitivity_count, 2);
  const mcpi_sensitivity& second = *estimate->sensitivities[1];
  EXPECT_STREQ(second.of, "y");
  EXPECT_STREQ(second.input, "b");
  EXPECT_NEAR(estimate->results[second.first]->value, 0.5, 0.02);
  EXPECT_NEAR(estimate->results[second.total]->value, 1, 0.02);
}

TEST_F(CInterface, RowsRefuseDerivativesAndAnEarlierJobHasNone) {
  ASSERT_EQ(mcpi_model_new("param a = 0; normal(a, 1)", &model), MCPI_OK);
  for (mcpi_job job : {mcpi_job{.derivatives = "a"}, {.second_derivatives = "a"}, {.sensitivity = 1}}) {
    job.size = sizeof job;
    job.model = model;
    job.samples = 1000;
    EXPECT_EQ(mcpi_sample(client, &job, [](const mcpi_rows*, void*) { return 0; }), MCPI_BAD_INPUT);
    EXPECT_THAT(mcpi_last_error(), testing::HasSubstr("no derivatives or sensitivity"));
    job.size = offsetof(mcpi_job, derivatives);
    ASSERT_EQ(run(job), MCPI_OK);
    EXPECT_EQ(estimate->result_count, 1);
  }
}

TEST_F(CInterface, TheCallbackCanCancelAndCannotThrowThrough) {
  int calls = 0;
  const mcpi_progress cancel = [](const mcpi_estimate*, void* count) { return ++*static_cast<int*>(count); };
  ASSERT_EQ(run({.samples = 1ULL << 59, .on_progress = cancel, .context = &calls}), MCPI_OK);
  EXPECT_EQ(estimate->stop_reason, MCPI_STOP_CANCELLED);
  EXPECT_EQ(calls, 1);

  const mcpi_progress fail = [](const mcpi_estimate*, void*) -> int { throw std::runtime_error("mine"); };
  EXPECT_EQ(run({.samples = 1ULL << 59, .on_progress = fail}), MCPI_FAILED);
  EXPECT_STREQ(mcpi_last_error(), "mine");
}

TEST_F(CInterface, AFailureIsAStatusWithAMessage) {
  EXPECT_EQ(run({.device = MCPI_DEVICE_GPU}), MCPI_NO_DEVICE);
  EXPECT_EQ(run({.device = MCPI_DEVICE_OPENCL}), MCPI_NO_DEVICE);
  EXPECT_EQ(run({.device = MCPI_DEVICE_OPENCL + 1}), MCPI_BAD_INPUT);
  EXPECT_EQ(run({.tolerance = -1}), MCPI_BAD_INPUT);
  EXPECT_EQ(mcpi_run(client, nullptr, &estimate), MCPI_BAD_INPUT);
  EXPECT_STREQ(mcpi_last_error(), "job is NULL");
  EXPECT_EQ(mcpi_model_set(nullptr, "a", 1), MCPI_BAD_INPUT);

  ASSERT_EQ(mcpi_model_new("sqr(2)", &model), MCPI_OK);
  EXPECT_EQ(run({}), MCPI_BAD_INPUT);
  EXPECT_THAT(mcpi_last_error(), testing::HasSubstr("did you mean 'sqrt'?"));
  EXPECT_EQ(estimate, nullptr);
}

TEST_F(CInterface, AStructMayComeFromAnOlderOrANewerHeader) {
  ASSERT_EQ(run({.size = offsetof(mcpi_job, tolerance), .samples = 1000, .sampler = "not read"}), MCPI_OK);
  EXPECT_EQ(estimate->samples, 1000);

  struct {
    mcpi_job job{.size = sizeof(mcpi_job) + sizeof(std::int64_t), .samples = 1000};
    std::int64_t added = 1;
  } newer;
  mcpi_estimate_free(estimate);
  EXPECT_EQ(mcpi_run(client, &newer.job, &estimate), MCPI_BAD_INPUT);
  newer.added = 0;
  EXPECT_EQ(mcpi_run(client, &newer.job, &estimate), MCPI_OK);
}

TEST(CConnect, AnEmptyPathIsNotTakenForNone) {
  for (const auto path : {&mcpi_options::tls_ca, &mcpi_options::client_cert, &mcpi_options::client_key}) {
    mcpi_options options{.size = sizeof options, .local = 1, .cpu_only = 1};
    options.*path = "";
    mcpi_client* client = nullptr;
    EXPECT_EQ(mcpi_connect(&options, &client), MCPI_BAD_INPUT);
    EXPECT_THAT(mcpi_last_error(), testing::HasSubstr("is empty"));
  }
}

}  // namespace
