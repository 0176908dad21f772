// The Gaussian integral over the plane, which is pi, to a tolerance.
#include <mcpi/client.h>

#include <cstdio>

int main(int argc, char** argv) {
  mcpi::v1::EstimateRequest request;
  request.mutable_model()->set_text("exp(-x^2 - y^2)");
  request.mutable_model()->add_variables("x = -inf:inf");
  request.mutable_model()->add_variables("y = -inf:inf");
  request.set_sampler("sobol");
  request.set_tolerance(1e-5);
  request.set_seed(42);

  try {
    const mcpi::client::Client client({.server = argc > 1 ? argv[1] : "", .local = argc == 1});
    const mcpi::v1::Result result = client.estimate(request).results(0);
    std::printf("integral %.7f in [%.7f, %.7f]\n", result.value(), result.lower(), result.upper());
  } catch (const mcpi::client::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
