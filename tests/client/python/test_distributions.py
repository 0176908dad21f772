"""The draws and mcpi.stats, against SciPy."""

import mcpi
import numpy as np
import pytest
from replay import RUN
from scipy import stats

pytestmark = pytest.mark.filterwarnings("ignore::mcpi.AccuracyWarning")  # The runs are tiny.

DRAWS = {
    "gamma_dist": ((0.7, 3), stats.gamma(0.7, scale=3)),
    "beta_dist": ((2, 0.5), stats.beta(2, 0.5)),
    "chi_square": ((3,), stats.chi2(3)),
    "student_t": ((2.5,), stats.t(2.5)),
    "triangular": ((1, 2, 5), stats.triang(0.25, 1, 4)),
    "pert": ((1, 2, 5), stats.beta(2, 4, 1, 4)),
    "pareto": ((3, 2), stats.pareto(3, scale=2)),
    "gumbel": ((1, 2), stats.gumbel_r(1, 2)),
    "truncated_normal": ((1, 2, 0, np.inf), stats.truncnorm(-0.5, np.inf, 1, 2)),
    "binomial": ((40, 0.3), stats.binom(40, 0.3)),
    "negative_binomial": ((5, 0.3), stats.nbinom(5, 0.3)),
}

DENSITIES = ["pdf", "logpdf"]
CONTINUOUS = [*DENSITIES, "cdf", "sf", "ppf"]
DISCRETE = ["pmf", "logpmf"]

# The shapes, and the methods that mcpi.stats has.
STATS = [
    ("norm", (), CONTINUOUS),
    ("lognorm", (0.7,), CONTINUOUS),
    ("uniform", (), CONTINUOUS),
    ("expon", (), CONTINUOUS),
    ("weibull_min", (1.5,), CONTINUOUS),
    ("t", (3.5,), CONTINUOUS),
    ("cauchy", (), CONTINUOUS),
    ("triang", (0.3,), CONTINUOUS),
    ("triang", (0,), CONTINUOUS),
    ("triang", (1,), CONTINUOUS),
    ("pareto", (2.5,), CONTINUOUS),
    ("gumbel_r", (), CONTINUOUS),
    ("truncnorm", (-1, 2), CONTINUOUS),
    ("truncnorm", (8, np.inf), CONTINUOUS),
    ("gamma", (2.5,), DENSITIES),
    ("chi2", (3,), DENSITIES),
    ("beta", (2, 3.5), DENSITIES),
    ("bernoulli", (0.3,), DISCRETE),
    ("binom", (9, 0.3), DISCRETE),
    ("nbinom", (2.5, 0.3), DISCRETE),
    ("poisson", (3.5,), DISCRETE),
    ("randint", (1, 5), DISCRETE),
]


@pytest.mark.parametrize("size", [3, (2, 250)])
@pytest.mark.parametrize("name", DRAWS)
def test_a_draw_is_the_quantile_of_its_coordinate(client, name, size):
    arguments, distribution = DRAWS[name]
    drawn = client.sample(lambda: getattr(mcpi, name)(*arguments, size=size), **RUN)["result"]
    points = client.points(dimensions=np.prod(size), **RUN)
    np.testing.assert_allclose(drawn, distribution.ppf(points).reshape(-1, *np.atleast_1d(size)), rtol=1e-8)


def finite(values):
    """A result must be finite, so each of the other values gets a number of its own."""
    return np.where(abs(values) == np.inf, np.sign(values) * 1e300, values)


@pytest.mark.parametrize(("name", "shapes", "methods"), STATS)
def test_stats(client, name, shapes, methods):
    """At points inside and outside the support, far into the tails, and on its edges."""
    placing = {"loc": 1} if methods is DISCRETE else {"loc": 1, "scale": 2}
    x = np.array([-9, -0.5, 0, 1, 1.2, 2, 2.5, 3, 4, 5, 10, 17.5, 30])
    q = np.array([0, 1e-12, 0.01, 0.3, 0.5, 0.9, 0.999, 1])

    def evaluate(library, x, q):
        frozen = getattr(library, name)(*shapes, **placing)
        return {each: finite(getattr(frozen, each)(q if each == "ppf" else x)) for each in methods}

    estimate = client.integrate(lambda x, q: evaluate(mcpi.stats, x, q), params={"x": x, "q": q}, **RUN)
    for method, expected in evaluate(stats, x, q).items():
        np.testing.assert_allclose(estimate[method].value, expected, rtol=1e-8, atol=1e-300, err_msg=method)


def test_a_likelihood_of_long_data(client):
    y = np.random.default_rng(3).normal(size=5000)

    def likelihood():
        centre, freedom = mcpi.normal(), mcpi.uniform(2, 9)
        return [centre, freedom, mcpi.stats.t.logpdf(y, freedom, loc=centre, scale=2).sum()]

    for centre, freedom, found in client.sample(likelihood, **RUN)["result"]:
        assert found == pytest.approx(stats.t.logpdf(y, freedom, centre, 2).sum(), rel=1e-10)
