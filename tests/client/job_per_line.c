/* Keeps one client for the server that it is given, runs a job for each line of input, and prints its status.
 */
#include <stdio.h>

#include "client/c/mcpi.h"

int main(int argc, char** argv) {
  const mcpi_options options = {.size = sizeof options, .server = argv[argc - 1]};
  const mcpi_job job = {.size = sizeof job, .samples = 1000};
  mcpi_client* client = NULL;
  if (mcpi_connect(&options, &client) != MCPI_OK) return 1;
  while (getchar() == '\n') {
    const mcpi_estimate* estimate = NULL;
    printf("%d\n", mcpi_run(client, &job, &estimate));
    fflush(stdout);
    mcpi_estimate_free(estimate);
  }
  mcpi_client_free(client);
  return 0;
}
