/* European calls at three strikes and a sweep over two volatilities, all from the same draws. */
#include <mcpi/mcpi.h>
#include <stdio.h>
#include <stdlib.h>

static const char* const calls =
    "param volatility = 0.3\n"
    "param strikes[]\n"
    "price = 100 * lognormal(0.05 - volatility^2/2, volatility)\n"
    "for k in 1:len(strikes) { out call[k] = exp(-0.05) * max(price - strikes[k], 0) }\n";

static void check(mcpi_status status) {
  if (status == MCPI_OK) return;
  fprintf(stderr, "%s\n", mcpi_last_error());
  exit(1);
}

static int show_progress(const mcpi_estimate* estimate, void* log) {
  fprintf(log, "%3.0f%%\n", 100 * estimate->progress);
  return 0; /* Anything else cancels the job. */
}

static void show(const mcpi_estimate* estimate) {
  for (size_t k = 0; k < estimate->result_count; ++k) {
    const mcpi_result* result = estimate->results[k];
    printf("%s %.4f in [%.4f, %.4f]\n", result->name, result->value, result->lower, result->upper);
  }
  for (size_t k = 0; k < estimate->warning_count; ++k)
    printf("warning: %s\n", estimate->warnings[k]->message);
}

int main(int argc, char** argv) {
  const mcpi_options options = {.size = sizeof options, .server = argv[1], .local = argc == 1};
  mcpi_client* client;
  check(mcpi_connect(&options, &client));

  const double strikes[] = {90, 100, 110};
  mcpi_model* model;
  check(mcpi_model_new(calls, &model));
  check(mcpi_model_data(model, "strikes", strikes, 3));

  const mcpi_job job = {.size = sizeof job,
                        .model = model,
                        .relative_tolerance = 1e-3,
                        .seed = 42,
                        .on_progress = show_progress,
                        .context = stderr};
  const double volatilities[] = {0.2, 0.3};
  for (size_t i = 0; i < 2; ++i) {
    check(mcpi_model_set(model, "volatility", volatilities[i]));
    const mcpi_estimate* estimate;
    check(mcpi_run(client, &job, &estimate)); /* The job's seed is the same each time. */
    printf("volatility %g\n", volatilities[i]);
    show(estimate);
    mcpi_estimate_free(estimate);
  }

  mcpi_model_free(model);
  mcpi_client_free(client);
  return 0;
}
