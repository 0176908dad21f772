"""The problems' true values, found without sampling."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray


def asian_call(
    dates: int = 64,
    strike: float = 100,
    points_per_deviation: float = 2,
    rate: float = 0.05,
    volatility: ArrayLike = 0.2,
) -> float:
    """The price in asian.mc, by recursive convolution. Each date may have its own volatility.

    With X a date's log return, the prices add up to 100 e^X (1 + e^X' (1 + ...)). So the log of each bracket
    follows from the one inside it, and its density is carried on a grid. The densities are smooth, so the
    trapezoid rule is exact to rounding. The payoff's kink is left to Black's formula, on the outermost X.
    """
    deviations = np.broadcast_to(volatility, dates) / math.sqrt(dates)
    step, widest = deviations.min() / points_per_deviation, deviations.max()
    grid = np.arange(-10 * widest, math.log(dates) + 10 * widest * math.sqrt(dates), step)

    brackets, weights = np.ones(1), np.ones(1)
    for deviation in deviations[:0:-1]:
        drift = rate / dates - deviation**2 / 2
        distances = (grid[:, None] - np.log(brackets) - drift) / deviation
        weights = np.exp(-(distances**2) / 2) @ weights * step / (deviation * math.sqrt(2 * math.pi))
        brackets = 1 + np.exp(grid)

    deviation = deviations[0]
    cdf = np.vectorize(lambda z: normal_tail(-z))
    forwards = 100 / dates * brackets * math.exp(rate / dates)
    upper = np.log(forwards / strike) / deviation + deviation / 2
    return math.exp(-rate) * float(weights @ (forwards * cdf(upper) - strike * cdf(upper - deviation)))


def slope(function: Callable[[float], float], at: float) -> float:
    """By central differences, to about seven digits."""
    step = 1e-5 * at
    return (function(at + step) - function(at - step)) / (2 * step)


def asian_slope(param: str, at: float) -> float:
    return slope(lambda value: asian_call(**{param: value}), at)  # type: ignore[arg-type]


def stretch_slope(stretch: int) -> float:
    """The derivative of the price in stretches.mc in one of its volatilities, counted from 1."""
    is_inside = np.ceil(np.arange(1, 65) * 30 / 64) == stretch
    return slope(lambda value: asian_call(volatility=np.where(is_inside, value, 0.2)), 0.2)


def ishigami_indices() -> dict[str, float]:
    """From the variances of its three terms: in x1, in x2, and in x1 with x3."""
    one, two, both = (1 + 0.1 * math.pi**4 / 5) ** 2 / 2, 7**2 / 8, 0.1**2 * math.pi**8 * 8 / 225
    parts = {"first": (one, two, 0), "total": (one + both, two, both)}
    return {
        f"{order}(y, x{number})": part / (one + two + both)
        for order, its_parts in parts.items()
        for number, part in enumerate(its_parts, 1)
    }


def product_peak(sharpness: Sequence[float], centres: Sequence[float]) -> float:
    """The integral over the unit cube of the product of 1 / (a^-2 + (x - w)^2)."""
    pairs = zip(sharpness, centres, strict=True)
    return math.prod(a * (math.atan(a * w) + math.atan(a * (1 - w))) for a, w in pairs)


def resonance() -> float:
    """The total in resonance.mc. Its factor in the cosine integrates to 1."""
    return (math.atan(1250) + math.atan(750)) / math.pi + math.exp(-1) - math.exp(-5)


def line_points() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each point of line.mc: the powers of x, and what was observed."""
    i = np.arange(1, 2001)
    basis = (i[:, None] / len(i)) ** np.arange(3.0)
    return basis, basis @ [1, 2, -3] + math.sqrt(2) * np.sin(i**2)


def line() -> tuple[float, float]:
    """The posterior mean of the slope in line.mc, and the log evidence. Prior and likelihood are normal."""
    basis, observed = line_points()
    points, prior_variance = len(observed), 100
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
