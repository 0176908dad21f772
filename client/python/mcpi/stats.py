"""SciPy's distributions, for use in a traced function, with SciPy's names and arguments.

>>> mcpi.stats.norm.logpdf(y, loc=mean, scale=2).sum()
>>> mcpi.stats.t(4).cdf(x)

  pdf, logpdf, cdf, sf, ppf    norm, lognorm, uniform, expon, weibull_min, t, cauchy, triang, pareto,
                               gumbel_r, truncnorm
  pdf, logpdf                  gamma, chi2, beta
  pmf, logpmf                  bernoulli, binom, nbinom, poisson, randint

The model language has no incomplete gamma or beta function, and so no other cdf or ppf. Arguments are not
checked: a scale must be positive, for example.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from .tracing.distribution import Continuous, Discrete
from .tracing.operations import apply
from .tracing.seamless import COMPOSITES, avoids_jumps

_LOG_ROOT_TAU = math.log(math.tau) / 2

_lgamma = partial(apply, "lgamma({})")
_lbeta = partial(apply, "lbeta({}, {})")
_normcdf = partial(apply, "normcdf({})")
_norminv = partial(apply, "norminv({})")
_t_cdf = partial(apply, "t_cdf({}, {})")
_t_inv = partial(apply, "t_inv({}, {})")
_xlogy = COMPOSITES["xlogy"]
_xlog1py = COMPOSITES["xlog1py"]


def _normal_mass(a: Any, b: Any) -> Any:
    """Taken in the lower tail, where normcdf keeps its digits."""
    if avoids_jumps():
        below = _normcdf(np.minimum(b, 0)) - _normcdf(np.minimum(a, 0))
        return below + (_normcdf(-np.maximum(0, a)) - _normcdf(-np.maximum(0, b)))
    return np.where(a > 0, _normcdf(-a) - _normcdf(-b), _normcdf(b) - _normcdf(a))


def _truncated_quantile(q: Any, a: Any, b: Any) -> Any:
    mass = _normal_mass(a, b)
    return np.where(a > 0, -_norminv(_normcdf(-b) + (1 - q) * mass), _norminv(_normcdf(a) + q * mass))


def _lognormal_log_density(x: Any, s: Any) -> Any:
    if avoids_jumps():
        return -np.log(x) * (np.log(x) / (2 * s**2) + 1) - np.log(s) - _LOG_ROOT_TAU
    return np.where(x == 0, -math.inf, -((np.log(x) / s) ** 2) / 2 - np.log(s * x) - _LOG_ROOT_TAU)


def _triangle_below(x: Any, c: Any) -> Any:
    return np.where((x < c) | (c == 1), x**2 / c, 1 - (1 - x) ** 2 / (1 - c))


norm = Continuous(
    "mcpi.normal(loc, scale)",
    log_density=lambda x: -(x**2) / 2 - _LOG_ROOT_TAU,
    below=_normcdf,
    above=lambda x: _normcdf(-x),
    quantile=_norminv,
)
lognorm = Continuous(
    "mcpi.lognormal(np.log(scale), s)",
    support=lambda s: (0, None),
    log_density=_lognormal_log_density,
    below=lambda x, s: _normcdf(np.log(x) / s),
    above=lambda x, s: _normcdf(-np.log(x) / s),
    quantile=lambda q, s: np.exp(s * _norminv(q)),
)
uniform = Continuous(
    "mcpi.uniform(loc, loc + scale)",
    support=lambda: (0, 1),
    log_density=lambda x: 0 * x,
    below=lambda x: x,
    above=lambda x: 1 - x,
    quantile=lambda q: q,
)
expon = Continuous(
    "mcpi.exponential(rate=1 / scale)",
    support=lambda: (0, None),
    log_density=lambda x: -x,
    below=lambda x: -np.expm1(-x),
    above=lambda x: np.exp(-x),
    quantile=lambda q: -np.log1p(-q),
)
weibull_min = Continuous(
    "mcpi.weibull(c, scale)",
    support=lambda c: (0, None),
    log_density=lambda x, c: np.log(c) + _xlogy(c - 1, x) - x**c,
    below=lambda x, c: -np.expm1(-(x**c)),
    above=lambda x, c: np.exp(-(x**c)),
    quantile=lambda q, c: (-np.log1p(-q)) ** (1 / c),
)
t = Continuous(
    "mcpi.student_t(df)",
    log_density=lambda x, df: -(df + 1) / 2 * np.log1p(x**2 / df) - np.log(df) / 2 - _lbeta(df / 2, 0.5),
    below=_t_cdf,
    above=lambda x, df: _t_cdf(-x, df),
    quantile=_t_inv,
)
cauchy = Continuous(
    "mcpi.student_t(1)",
    log_density=lambda x: -np.log1p(x**2) - math.log(math.pi),
    below=lambda x: np.arctan2(1, -x) / math.pi,
    above=lambda x: np.arctan2(1, x) / math.pi,
    quantile=lambda q: _t_inv(q, 1),
)
triang = Continuous(
    "mcpi.triangular(loc, loc + c * scale, loc + scale)",
    support=lambda c: (0, 1),
    log_density=lambda x, c: np.log(2 * np.where((x < c) | (c == 1), x / c, (1 - x) / (1 - c))),
    below=_triangle_below,
    above=lambda x, c: _triangle_below(1 - x, 1 - c),
    quantile=lambda q, c: np.where(q < c, np.sqrt(c * q), 1 - np.sqrt((1 - c) * (1 - q))),
)
pareto = Continuous(
    "mcpi.pareto(b, scale)",
    support=lambda b: (1, None),
    log_density=lambda x, b: np.log(b) - (b + 1) * np.log(x),
    below=lambda x, b: -np.expm1(-b * np.log(x)),
    above=lambda x, b: x**-b,
    quantile=lambda q, b: (1 - q) ** (-1 / b),
)
gumbel_r = Continuous(
    "mcpi.gumbel(loc, scale)",
    log_density=lambda x: -x - np.exp(-x),
    below=lambda x: np.exp(-np.exp(-x)),
    above=lambda x: -np.expm1(-np.exp(-x)),
    quantile=lambda q: -np.log(-np.log(q)),
)
truncnorm = Continuous(
    "mcpi.truncated_normal(loc, scale, loc + a * scale, loc + b * scale)",
    support=lambda a, b: (a, b),
    log_density=lambda x, a, b: -(x**2) / 2 - _LOG_ROOT_TAU - np.log(_normal_mass(a, b)),
    below=lambda x, a, b: _normal_mass(a, x) / _normal_mass(a, b),
    above=lambda x, a, b: _normal_mass(x, b) / _normal_mass(a, b),
    quantile=_truncated_quantile,
)
gamma = Continuous(
    "mcpi.gamma_dist(a, scale)",
    support=lambda a: (0, None),
    log_density=lambda x, a: _xlogy(a - 1, x) - x - _lgamma(a),
)
chi2 = Continuous(
    "mcpi.chi_square(df)",
    support=lambda df: (0, None),
    log_density=lambda x, df: _xlogy(df / 2 - 1, x / 2) - x / 2 - _lgamma(df / 2) - math.log(2),
)
beta = Continuous(
    "mcpi.beta_dist(a, b)",
    support=lambda a, b: (0, 1),
    log_density=lambda x, a, b: _xlogy(a - 1, x) + _xlog1py(b - 1, -x) - _lbeta(a, b),
)

bernoulli = Discrete(
    "mcpi.bernoulli(p)",
    support=lambda p: (0, 1),
    log_density=lambda k, p: np.where(k == 1, np.log(p), np.log1p(-p)),
)
binom = Discrete(
    "mcpi.binomial(n, p)",
    support=lambda n, p: (0, n),
    log_density=lambda k, n, p: _xlogy(k, p) + _xlog1py(n - k, -p) - _lbeta(k + 1, n - k + 1) - np.log1p(n),
)
nbinom = Discrete(
    "mcpi.negative_binomial(n, p)",
    support=lambda n, p: (0, None),
    log_density=lambda k, n, p: n * np.log(p) + _xlog1py(k, -p) - _lbeta(k + 1, n) - np.log(n + k),
)
poisson = Discrete(
    "mcpi.poisson(mu)",
    support=lambda mu: (0, None),
    log_density=lambda k, mu: _xlogy(k, mu) - mu - _lgamma(k + 1),
)
randint = Discrete(
    "mcpi.integer(low, high - 1)",
    support=lambda low, high: (low, high - 1),
    log_density=lambda k, low, high: 0 * k - np.log(high - low),
)
