"""The models whose steps depend on the path so far, as one who knows NumPy well would write them.

Each gives the sum of the first result over so many samples. They work in place where they can.
"""

import math
from collections.abc import Callable

import numpy as np

from .integrands import Array

DATES = (0, 0.5, 1)
PRICES = np.array([60.0, 80, 100, 120, 160])
SURFACE = np.array(
    [[0.42, 0.30, 0.20, 0.17, 0.19], [0.38, 0.28, 0.21, 0.18, 0.19], [0.35, 0.27, 0.22, 0.19, 0.19]]
)
STEPS = 32

# For each date and each of PRICES, the deviation of that step's log return.
DEVIATIONS = np.transpose([np.interp(np.arange(STEPS) / STEPS, DATES, column) for column in SURFACE.T])
DEVIATIONS /= math.sqrt(STEPS)
SLOPES = np.diff(DEVIATIONS) / np.diff(PRICES)
INTERCEPTS = DEVIATIONS[:, 0] - SLOPES @ PRICES[:-1]


def slab(generator: np.random.Generator, real: Array, samples: int) -> float:
    """It keeps only the living neutrons, and counts those that go through."""
    depth = generator.standard_exponential(samples, real)
    through = 0
    while depth.size:
        beyond = depth >= 3
        through += int(np.count_nonzero(beyond))
        living = generator.random(depth.size, real) < 0.9
        living &= depth > 0
        living &= ~beyond
        depth = depth.compress(living)
        step = generator.random(depth.size, real)
        step *= 2
        step -= 1
        step *= generator.standard_exponential(depth.size, real)
        depth += step
    return through


def local_volatility(generator: np.random.Generator, real: Array, samples: int) -> float:
    """It interpolates by a sum of ramps, which is faster than np.interp's search."""
    knots = PRICES[:, None].astype(real)
    price = np.full(samples, 100, real)
    growth = np.empty_like(price)
    ramps = np.empty((len(knots) - 1, samples), real)
    for slopes, intercept in zip(SLOPES.astype(real), INTERCEPTS.astype(real), strict=True):
        deviation = slopes @ np.clip(price, knots[:-1], knots[1:], out=ramps)
        deviation += intercept
        generator.standard_normal(dtype=real, out=growth)
        growth -= 0.5 * deviation
        growth *= deviation
        growth += 0.05 / STEPS
        price *= np.exp(growth, out=growth)
    return math.exp(-0.05) * float(np.maximum(price - 100, 0).sum())


PATHS: dict[str, Callable[[np.random.Generator, Array, int], float]] = {
    "slab": slab,
    "local_volatility": local_volatility,
}
