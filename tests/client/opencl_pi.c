/* Prints pi's count from an embedded OpenCL device. It fails if a signal's handler has changed by then. */
#include <signal.h>
#include <stdio.h>

#include "client/c/mcpi.h"

int main(void) {
  const mcpi_options options = {.size = sizeof options, .local = 1};
  const mcpi_job job = {.size = sizeof job, .samples = 1000000, .seed = 42, .device = MCPI_DEVICE_OPENCL};
  mcpi_client* client = NULL;
  const mcpi_estimate* estimate = NULL;
  if (mcpi_connect(&options, &client) != MCPI_OK || mcpi_run(client, &job, &estimate) != MCPI_OK) {
    fprintf(stderr, "%s\n", mcpi_last_error());
    return 1;
  }
  printf("%llu\n", (unsigned long long)estimate->hits);
  mcpi_estimate_free(estimate);
  mcpi_client_free(client);
  return signal(SIGTERM, SIG_DFL) == SIG_DFL && signal(SIGSEGV, SIG_DFL) == SIG_DFL ? 0 : 2;
}
