"""Everyday jobs in the model language, against closed forms and quadrature."""

import numpy as np
import pytest
from harness import ROOT
from scipy import stats

CREDIT = """
economy = normal(0, 1)
defaults = binomial(100, normcdf((norminv(0.02) - sqrt(0.2) * economy) / sqrt(0.8)))
report value_at_risk = quantile(defaults, 0.999)
report tail = shortfall(defaults, 0.999)
"""

# The posterior fills less than a millionth of the prior.
PARABOLA = """
a = normal(zeros(3), 10)
i = cumsum(zeros(200) + 1)
x = i / 200
observed = 1 + 2 * x - 3 * x^2 + sqrt(2) * sin(i^2)
log_weight(-5 * sum((observed - (a[1] + a[2] * x + a[3] * x^2))^2))
out slope = a[2]
"""

SCALE = 1e-6 * np.array([[144, -9.6, 10.8], [-9.6, 16, 7.2], [10.8, 7.2, 81]])
HOLDING = np.array([400, 300, 100])
PORTFOLIO = f"""
param scale = {SCALE.tolist()}
param holding = {HOLDING.tolist()}
param freedom = 4
returns = cholesky(scale) @ normal(zeros(len(holding)), 1) * sqrt(freedom / chi_square(freedom))
loss = -holding @ returns
report value_at_risk = quantile(loss, [0.95, 0.99])
report tail = shortfall(loss, 0.975)
"""
LOSS = stats.t(4, scale=np.sqrt(HOLDING @ SCALE @ HOLDING))


def example(name):
    return (ROOT / f"examples/{name}.mc").read_text()


JOBS = {
    "insurance": (example("insurance"), [100, 38.729833, 222.501558, 242.432357]),
    "credit": (CREDIT, [24, 29.086050]),
    "schedule": (example("schedule"), [0.0408598, 48.781984, 54.240537, 0.587004]),
    "portfolio": (PORTFOLIO, [*LOSS.ppf([0.95, 0.99]), LOSS.expect(lb=LOSS.ppf(0.975), conditional=True)]),
    "schools": (example("schools"), [4.396821, 2.748731, -31.311347]),
}


@pytest.mark.parametrize(("precision", "sampler"), [("double", "philox"), ("single", "sobol")])
@pytest.mark.parametrize("job", JOBS)
def test_a_job_gives_its_true_values(server, job, precision, sampler):
    text, truths = JOBS[job]
    flags = "--samples", "2^20", "--precision", precision, "--sampler", sampler, "--seed", 1
    results = server.client.json("integrate", text, *flags)["results"]
    for result, truth in zip(results[: len(truths)], truths, strict=True):
        assert abs(result["value"] - truth) <= 4 * result["standard_error"] < 0.15 * abs(truth), result


def test_a_posterior_that_the_draws_miss_gets_a_warning(server):
    reply = server.client.json("integrate", PARABOLA, "--samples", "1e5", "--seed", 1)
    assert [warning["code"] for warning in reply["warnings"]] == ["WARNING_CODE_UNEVEN_WEIGHTS"]
    assert {result["upper"] for result in reply["results"]} == {"Infinity"}


def test_the_readme_shows_its_example_as_it_is(server):
    readme = (ROOT / "README.md").read_text()
    report = server.client.run("integrate", example("insurance"), "--seed", 1).stdout
    assert example("insurance").split("\n", 2)[2] in readme
    assert report.split("\n\n")[0] in readme


@pytest.mark.parametrize("scale", ["1e-60", "1e40"])
def test_a_choice_in_single_precision_takes_known_weights_of_any_size(server, scale):
    flags = "--samples", "1e4", "--precision", "single", "--seed", 1
    (result,) = server.client.json("integrate", f"choice([3, 1] * {scale})", *flags)["results"]
    assert abs(result["value"] - 1.25) <= 4 * result["standard_error"] < 0.02
