"""Everyday jobs in the model language, against closed forms and quadrature."""

import numpy as np
import pytest
from scipy import stats

# A quantile is checked by the share of samples beyond it.
INSURANCE = """
claims = poisson(20)
paid = 0
loss = 0
while paid < claims limit 200 {
  loss += gamma_dist(0.5, 10)
  paid += 1
}
out expected = loss
out ruin = loss > 222.501558
"""

CREDIT = """
economy = normal(0, 1)
defaults = binomial(100, normcdf((norminv(0.02) - sqrt(0.2) * economy) / sqrt(0.8)))
out expected = defaults
out at_most_24 = defaults <= 24
"""

SCHEDULE = """
days = pert(10, 15, 30) + max(triangular(20, 25, 45), truncated_normal(28, 6, 15, inf))
out late = days > 60
out promise_kept = days < 54.240537
"""

SCALE = 1e-6 * np.array([[144, -9.6, 10.8], [-9.6, 16, 7.2], [10.8, 7.2, 81]])
HOLDING = np.array([400, 300, 100])
PORTFOLIO = f"""
param scale = {SCALE.tolist()}
param holding = {HOLDING.tolist()}
param freedom = 4
returns = cholesky(scale) @ normal(zeros(len(holding)), 1) * sqrt(freedom / chi_square(freedom))
out beyond = -holding @ returns > [5, 15]
"""

# The data are from Rubin (1981), "Estimation in parallel randomized experiments".
SCHOOLS = """
effect = [28, 8, -3, 7, -1, 1, 18, 12]
error = [15, 10, 16, 11, 9, 11, 10, 18]
mu = normal(0, 5)
spread = sqrt(error^2 + (5 * student_t(1))^2)
likelihood = prod(normpdf((effect - mu) / spread) / spread)
out evidence = likelihood
out moment = likelihood * mu
report common = mean(moment) / mean(evidence)
"""

JOBS = {
    "insurance": (INSURANCE, [100, 0.005]),
    "credit": (CREDIT, [2, 0.999034]),
    "schedule": (SCHEDULE, [0.0408598, 0.8]),
    "portfolio": (PORTFOLIO, stats.t.sf(np.array([5, 15]) / np.sqrt(HOLDING @ SCALE @ HOLDING), 4)),
    "schools": (SCHOOLS, [np.exp(-31.311347), np.exp(-31.311347) * 4.396821, 4.396821]),
}


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("job", JOBS)
def test_a_job_gives_its_true_values(server, job, precision):
    text, truths = JOBS[job]
    flags = "--samples", "2^18", "--precision", precision, "--seed", 1
    results = server.client.json("integrate", text, *flags)["results"]
    for result, truth in zip(results, truths, strict=True):
        assert abs(result["value"] - truth) <= 4 * result["standard_error"] < 0.15 * truth, result


@pytest.mark.parametrize("scale", ["1e-60", "1e40"])
def test_a_choice_in_single_precision_takes_known_weights_of_any_size(server, scale):
    flags = "--samples", "1e4", "--precision", "single", "--seed", 1
    (result,) = server.client.json("integrate", f"choice([3, 1] * {scale})", *flags)["results"]
    assert abs(result["value"] - 1.25) <= 4 * result["standard_error"] < 0.02
