"""The problems' true values, found without sampling."""

import math
from collections.abc import Callable, Iterable, Sequence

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

    cdf = np.vectorize(lambda z: normal_tail(-z))
    forwards = 100 / dates * brackets * math.exp(rate / dates)
    upper = np.log(forwards / strike) / deviation + deviation / 2
    return math.exp(-rate) * float(weights @ (forwards * cdf(upper) - strike * cdf(upper - deviation)))


def product_peak(sharpness: Sequence[float], centres: Sequence[float]) -> float:
    """The integral over the unit cube of the product of 1 / (a^-2 + (x - w)^2)."""
    pairs = zip(sharpness, centres, strict=True)
    return math.prod(a * (math.atan(a * w) + math.atan(a * (1 - w))) for a, w in pairs)


def resonance() -> float:
    """The total in resonance.mc. Its factor in the cosine integrates to 1."""
    return (math.atan(1250) + math.atan(750)) / math.pi + math.exp(-1) - math.exp(-5)


def line() -> tuple[float, float]:
    """The posterior mean of the slope in line.mc, and the log evidence. Prior and likelihood are normal."""
    points, prior_variance = 2000, 100
    i = np.arange(1, points + 1)
    basis = np.vander(i / points, 3, increasing=True)
    observed = basis @ [1, 2, -3] + math.sqrt(2) * np.sin(i**2)
    precision = basis.T @ basis + np.eye(3) / prior_variance
    centre = np.linalg.solve(precision, basis.T @ observed)
    misfit = observed @ (observed - basis @ centre)
    narrowing = math.log(np.linalg.det(prior_variance * precision))
    return float(centre[1]), -float(misfit + narrowing + points * math.log(2 * math.pi)) / 2


def normal_tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


def normal_mean(smooth: Callable[[float], float]) -> float:
    """Of a function of one standard normal, by the midpoint rule. It is never called at 0."""
    step = 1 / 16
    nodes = [(k + 0.5) * step for k in range(-192, 192)]
    return step * sum(smooth(z) * math.exp(-z * z / 2) for z in nodes) / math.sqrt(2 * math.pi)


def poisson_share(mean: float, counts: Iterable[int]) -> float:
    return math.exp(-mean) * sum(mean**count / math.factorial(count) for count in counts)
