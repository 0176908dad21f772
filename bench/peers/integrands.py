"""The problems on arrays, for `xp` as NumPy, PyTorch, JAX or Dr.Jit. Each gives a value for each sample."""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from ..problems import POISSON_MEAN, PRODUCT_PEAK, SHARP_PEAK, SHARP_PEAK_SCALE

Array: TypeAlias = Any
Terms: TypeAlias = tuple[Array, Array]  # A drift and a deviation.

DRIFT, DEVIATION = 0.03 / 64, 0.2 / 8  # Of one date's log return in asian.mc.
DISCOUNT = math.exp(-0.05)
HESTON_DAYS = 252

# In basket.mc, each asset's log return is its drift, and its row of loadings times the draws.
_VOLATILITIES = np.array([0.2, 0.25, 0.3, 0.15, 0.35])
_CORRELATIONS = [
    [1.0, 0.5, 0.3, 0.2, 0.1],
    [0.5, 1.0, 0.4, 0.3, 0.2],
    [0.3, 0.4, 1.0, 0.5, 0.3],
    [0.2, 0.3, 0.5, 1.0, 0.4],
    [0.1, 0.2, 0.3, 0.4, 1.0],
]
BASKET_DRIFTS = 0.05 - _VOLATILITIES**2 / 2
BASKET_LOADINGS = _VOLATILITIES[:, None] * np.linalg.cholesky(_CORRELATIONS)

# For drawing counts by inversion. The rest of the tail is below 1e-18.
POISSON_CDF = list(
    itertools.accumulate(math.exp(-POISSON_MEAN) * (POISSON_MEAN**k / math.factorial(k)) for k in range(127))
)


def pi_hits(xp: Any, draws: Iterable[Array]) -> Array:
    x, y = draws
    return x * x + y * y < 1


def asian_terms(rate: Array, volatility: Array) -> Terms:
    return (rate - volatility * volatility / 2) / 64, volatility / 8


def asian_steps(
    xp: Any, log_return: Array, total: Array, draws: Iterable[Array], terms: Terms = (DRIFT, DEVIATION)
) -> tuple[Array, Array]:
    drift, deviation = terms
    for z in draws:
        log_return = log_return + (drift + deviation * z)
        total = total + xp.exp(log_return)
    return log_return, total


def asian_total(xp: Any, z: Array, terms: Terms = (DRIFT, DEVIATION)) -> Array:
    """`z` has a row for each date."""
    drift, deviation = terms
    return xp.exp(xp.cumsum(drift + deviation * z, 0)).sum(0)


def asian_call(xp: Any, total: Array, strike: Array, rate: Array) -> Array:
    """`asian_payoff`, with params that can be differentiated in."""
    return xp.exp(-rate) * xp.clip(total * (100 / 64) - strike, 0, None)


def asian_payoff(xp: Any, total: Array) -> Array:
    return DISCOUNT * xp.clip(total * (100 / 64) - 100, 0, None)


def heston_step(
    xp: Any, log_return: Array, variance: Array, highest: Array, z: Array, other: Array
) -> tuple[Array, Array, Array]:
    dt = 1 / HESTON_DAYS
    step_variance = xp.maximum(variance, 0) * dt
    spread = xp.sqrt(step_variance)
    log_return = log_return + (0.05 * dt - 0.5 * step_variance) + spread * z
    shock = 0.3 * -0.7 * z + 0.3 * math.sqrt(1 - 0.7**2) * other
    variance = variance + (2 * 0.04 * dt - 2 * step_variance) + spread * shock
    return log_return, variance, xp.maximum(highest, log_return)


def _keister(xp: Any, squares: Array) -> Array:
    return math.pi**4.5 * xp.cos(xp.sqrt(0.5 * squares))


def _peak(shape: tuple[Iterable[float], Iterable[float]], draws: Iterable[Array]) -> Array:
    product: Array = 1
    for a, w, x in zip(*shape, draws, strict=False):
        offset = x - w
        product = product * (a**-2 + offset * offset)
    return 1 / product


# These take a vector for each dimension in turn.
ON_VECTORS: dict[str, Callable[[Any, Iterable[Array]], Array]] = {
    "pi": pi_hits,
    "asian": lambda xp, draws: asian_payoff(xp, asian_steps(xp, 0, 0, draws)[1]),
    "keister": lambda xp, draws: _keister(xp, sum(z * z for z in draws)),
    "poisson": lambda xp, draws: sum(draws) / (100 * POISSON_MEAN),
    "product_peak": lambda xp, draws: _peak(PRODUCT_PEAK, draws),
    "sharp_peak": lambda xp, draws: SHARP_PEAK_SCALE * _peak(SHARP_PEAK, draws),
}

# These take a matrix with a row for each dimension.
ON_MATRIX: dict[str, Callable[[Any, Array], Array]] = ON_VECTORS | {
    "asian": lambda xp, z: asian_payoff(xp, asian_total(xp, z)),
    "keister": lambda xp, z: _keister(xp, (z * z).sum(0)),
    "poisson": lambda xp, counts: counts.sum(0) / (100 * POISSON_MEAN),
}


def scale(problem: str) -> float:
    """What the mean of the values is multiplied by."""
    return 4 if problem == "pi" else 1
