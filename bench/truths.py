"""The problems' true values, found without sampling."""

import math
from collections.abc import Sequence

import numpy as np


def asian_call(dates: int = 64, strike: float = 100, points_per_deviation: float = 2) -> float:
    """The price in asian.mc, by recursive convolution.

    With X a date's log return, the prices add up to 100 e^X (1 + e^X' (1 + ...)). So the log of each bracket
    follows from the one inside it, and its density is carried on a grid. The densities are smooth, so the
    trapezoid rule is exact to rounding. The payoff's kink is left to Black's formula, on the outermost X.
    """
    rate, volatility = 0.05, 0.2
    drift, deviation = (rate - volatility**2 / 2) / dates, volatility / math.sqrt(dates)
    grid = np.arange(-10 * deviation, math.log(dates) + 10 * volatility, deviation / points_per_deviation)

    brackets, weights = np.ones(1), np.ones(1)
    for _ in range(dates - 1):
        distances = (grid[:, None] - np.log(brackets) - drift) / deviation
        weights = np.exp(-(distances**2) / 2) @ weights / (points_per_deviation * math.sqrt(2 * math.pi))
        brackets = 1 + np.exp(grid)

    cdf = np.vectorize(lambda z: math.erfc(-z / math.sqrt(2)) / 2)
    forwards = 100 / dates * brackets * math.exp(rate / dates)
    upper = np.log(forwards / strike) / deviation + deviation / 2
    return math.exp(-rate) * float(weights @ (forwards * cdf(upper) - strike * cdf(upper - deviation)))


def product_peak(sharpness: Sequence[float], centres: Sequence[float]) -> float:
    """The integral over the unit cube of the product of 1 / (a^-2 + (x - w)^2)."""
    pairs = zip(sharpness, centres, strict=True)
    return math.prod(a * (math.atan(a * w) + math.atan(a * (1 - w))) for a, w in pairs)
