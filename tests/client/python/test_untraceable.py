"""What can't be traced raises an error that says what to write instead."""

import functools
import math
import random

import mcpi
import numpy as np
import pytest
from scipy import integrate, interpolate, stats

GENERATOR = np.random.default_rng(0)


def noise():
    return GENERATOR.normal()


class Walker:
    def __init__(self):
        self.generator = random.Random(0)

    def step(self, scale, x):
        return x + scale * self.generator.random()


def fill(x):
    path = np.zeros(3)
    path[0] = x


def accumulate(x):
    total = np.zeros(3)
    total += x


def irregular(x):
    for step in range(11_000):
        x = (np.sin, np.cos)[step.bit_count() % 2](x) * x
    return x


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda x: 1 if x > 0 else 2, "np.where(c, a, b)"),
        (lambda x: max(x, 0), "np.maximum(a, b)"),
        (lambda x: min([x, 1]), "np.minimum(a, b)"),
        (lambda x: 0 < x < 1, "(a < x) & (x < b)"),
        (lambda x: x & 3, "each comparison in brackets"),
        (lambda x: math.exp(x), "np.exp(x)"),
        (lambda x: float(x), "float(x)"),
        (lambda x: int(x), "np.trunc(x)"),
        (lambda x: sum(range(x)), "functools.partial"),
        (lambda x: [1, 2][x > 0], "mcpi.array(table)[k]"),
        (lambda x: np.arange(2)[x > 0], "mcpi.array(table)[k]"),
        (lambda x: (z := mcpi.normal(size=3))[z > x], "np.where(x > 0, x, 0)"),
        (lambda x: np.nextafter(x, 1), "nextafter can't be traced"),
        (lambda x: np.median(mcpi.normal(size=3)), "NumPy's median can't be traced"),
        (lambda x: np.interp(x, [0, 1], [2, 3], period=1), "x % period"),
        (lambda x: interpolate.interp1d([0, 1], [2, 3])(x), "np.interp(x, xs, ys)"),
        (lambda x: sorted([x, 1 - x]), "np.sort(mcpi.array(list))"),
        (lambda x: np.linalg.cholesky([[1, x], [x, 1]]), "np.linalg.cholesky(mcpi.array(rows))"),
        (lambda x: np.linalg.cholesky(mcpi.normal(size=(2, 3))), "one square matrix"),
        (lambda x: np.linalg.solve(np.eye(2), mcpi.normal(size=2)), "inverse @ x"),
        (lambda x: (z := mcpi.normal(size=500))[z > x], "np.where(x > 0, x, 0)"),
        (lambda x: mcpi.normal(size=500) & (x > 0), "each comparison in brackets"),
        (lambda x: np.median(mcpi.normal(size=500)), "NumPy's median can't be traced"),
        (lambda x: mcpi.normal(size=10_001), "10,001 results"),
        (lambda x: mcpi.normal(size=(10**5, 10**5)), "5,000,000 cells"),
        (lambda x: np.outer(z := mcpi.normal(size=10**5), z), "5,000,000 cells"),
        (lambda x: mcpi.stats.gamma.ppf(x, 2), "mcpi.gamma_dist(a, scale)"),
        (lambda x: mcpi.stats.poisson.cdf(x, 2), "mcpi.poisson(mu) <= x"),
        (lambda x: mcpi.stats.t(4).rvs(), "mcpi.student_t(df)"),
        (lambda x: stats.norm.pdf(x), "mcpi.stats.norm.pdf(x, m, s)"),
        (stats.norm(1, 2).cdf, "likewise logpdf, cdf, sf and ppf"),
        (lambda x: stats.norm.ppf(x), "mcpi.normal(m, s)"),
        (lambda x: stats.poisson.pmf(3, x), "scipy.special.gammaln"),
        (lambda x: stats.multivariate_normal.pdf([x, x], [0, 0]), "its formula"),
        (lambda x: stats.Normal().pdf(x), "norm.pdf(x, m, s)"),
        (lambda x: stats.zscore(x), "standard_error over the samples"),
        (lambda x: np.quantile([1, 2], x), "NumPy's quantile can't be traced"),
        (lambda x: integrate.quad(np.sin, 0, x)[0], "(0, lambda x: x)"),
        (lambda x: mcpi.normal(loc=x, scale=2), "mcpi.normal(mean=0, sd=1, size=None, *, name=None)"),
        (lambda x: mcpi.exponential(x), "NumPy's first argument is the mean"),
        (lambda x: mcpi.choice([1, 2], p=[x, 1 - x]), "mcpi.array(values)[mcpi.choice(weights)]"),
        (lambda x: x * 1j, "real numbers"),
        (lambda x: None, "return the value"),
        (lambda x: {}, "at least one result"),
        (fill, "mcpi.zeros(n)"),
        (accumulate, "a = a + b"),
        (irregular, "write the model as text"),
        (lambda x: x + np.random.normal(), "mcpi.normal()"),
        (lambda x: x + np.random.default_rng().normal(), "mcpi.normal()"),
        (lambda x: x + random.random(), "mcpi.normal()"),
        (lambda x: x + noise(), "mcpi.normal()"),
        (functools.partial(Walker().step, 2), "mcpi.normal()"),
    ],
)
def test_advice(function, advice):
    with pytest.raises(mcpi.TraceError) as raised:
        mcpi.trace(function, (0, 1))
    assert advice in str(raised.value)


def test_values_belong_to_one_trace():
    cached = functools.cache(mcpi.normal)
    mcpi.trace(lambda: cached())
    with pytest.raises(mcpi.TraceError, match="left over"):
        mcpi.trace(lambda: cached() + 1)
    with pytest.raises(mcpi.TraceError, match="only inside a function"):
        mcpi.normal()


@pytest.mark.parametrize(
    ("bounds", "params", "message"),
    [
        ([(0, 1)], {}, "missing a required argument: 'y'"),
        ([(0, 1)] * 3, {}, "does not fit 3 ranges"),
        ([(0, 1)] * 2, {"z": 1}, "unexpected keyword argument 'z'"),
        ([(0, 1), (0, 1, 2)], {}, "a range is a pair"),
        ({"x": (0, 1)}, {}, "a list of pairs"),
        ([(0, 1)], {"y": "1"}, "must be a real number"),
    ],
)
def test_arguments_must_fit(bounds, params, message):
    with pytest.raises(mcpi.InputError, match=message):
        mcpi.trace(lambda x, y: x * y, bounds, params=params)


def test_numpys_name_for_a_draw_leads_to_ours():
    with pytest.raises(AttributeError, match=r"mcpi\.gamma_dist"):
        mcpi.gamma(2, 3)
