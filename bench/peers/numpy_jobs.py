"""The other examples and jobs, as one who knows NumPy well would write them.

Each gives what its model reports, with the results that are checked first, and with no bounds. It makes its
model's draws and sums: a closed form that would spare it some would spare mcpi the same.
"""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np
from numpy.random import Generator
from scipy import special

from .. import truths
from ..problems import OBSERVATIONS
from .integrands import (
    BASKET_DRIFTS,
    BASKET_LOADINGS,
    DEVIATION,
    DISCOUNT,
    DRIFT,
    HESTON_DAYS,
    Array,
    heston_step,
)

Job = Callable[[Generator, Sequence[int]], Array]  # It takes the size of each batch.

STRIKES = np.array([100, *range(55, 100, 5), *range(105, 150, 5), 1000.0])[:, None]
EFFECTS = np.array([28.0, 8, -3, 7, -1, 1, 18, 12])[:, None]
ERRORS = np.array([15.0, 10, 16, 11, 9, 11, 10, 18])[:, None]
HOLDINGS = np.array([400, 300, 100, -50, 250])
SCALES = 1e-6 * np.array(
    [
        [144, -9.6, 10.8, 84, 72],
        [-9.6, 16, 7.2, -8, 4],
        [10.8, 7.2, 81, 36, 9],
        [84, -8, 36, 400, 40],
        [72, 4, 9, 40, 100],
    ]
)
EXPOSURES = -HOLDINGS @ np.linalg.cholesky(SCALES)
BASIS, OBSERVED = truths.line_points()


def means(sums: Callable[[Generator, int], Array]) -> Job:
    """Makes a job of a function that sums each result over one batch."""
    return lambda generator, batches: sum(np.array(sums(generator, n), ndmin=1) for n in batches) / sum(
        batches
    )


def _top(values: Array, share: float) -> Array:
    """The values from that quantile up. The quantile comes first."""
    rank = math.ceil(share * len(values)) - 1
    values.partition(rank)
    return values[rank:]


@means
def basket(generator: Generator, n: int) -> Array:
    prices = BASKET_LOADINGS @ generator.standard_normal((5, n))
    average = 20 * np.exp(BASKET_DRIFTS) @ np.exp(prices, out=prices)
    return DISCOUNT * np.maximum(average - 100, 0).sum()


def credit(generator: Generator, batches: Sequence[int]) -> Array:
    threshold = NormalDist().inv_cdf(0.02) / math.sqrt(0.8)
    counts: Array = sum(
        np.bincount(generator.binomial(100, special.ndtr(generator.normal(threshold, 0.5, n))), minlength=101)
        for n in batches
    )
    shares = counts / sum(batches)
    level = np.searchsorted(shares.cumsum(), 0.999)
    return level + shares @ np.maximum(np.arange(101) - level, 0) / 0.001, level


@means
def delta(generator: Generator, n: int) -> Array:
    growth = np.exp(0.03 + 0.2 * generator.standard_normal(n))
    return DISCOUNT * (np.maximum(100.5 * growth - 100, 0).sum() - np.maximum(99.5 * growth - 100, 0).sum())


@means
def digital(generator: Generator, n: int) -> Array:
    """The call's derivatives are along the path, and the digital's by likelihood ratios."""
    z = generator.standard_normal(n)
    z = z.compress(z > -0.15)  # The others pay nothing.
    growth = np.exp(0.03 + 0.2 * z)
    paying, grown, moved, first, second = len(z), growth.sum(), growth @ z, z.sum(), z @ z
    call = 100 * (grown - paying), grown, 100 * (moved - 0.2 * grown), (moved / 0.2 - grown) / 100
    jump = paying, first / 20, (second - paying) / 0.2 - first, (second - paying - 0.2 * first) / 400
    return DISCOUNT * np.array([*call, *jump])


@means
def plain_failure(generator: Generator, n: int) -> Array:
    """It compares logs, as a Weibull draw is a power of an exponential one."""
    log_strength = np.log(generator.standard_exponential(n))
    return np.count_nonzero(12 * 0.14 * generator.standard_normal(n) > log_strength + 12 * math.log(3.56))


@means
def heston_barrier(generator: Generator, n: int) -> Array:
    path: Array = 0, 0.04, 0
    for _ in range(HESTON_DAYS):
        path = heston_step(np, *path, *generator.standard_normal((2, n)))
    log_return, _, highest = path
    return DISCOUNT * np.maximum(100 * np.exp(log_return[highest < math.log(1.3)]) - 100, 0).sum()


def insurance(generator: Generator, batches: Sequence[int]) -> Array:
    def losses(n: int) -> Array:
        """A gamma of shape 1/2 is half the square of a normal, which is far quicker to draw."""
        claims = generator.poisson(20, n)
        ends = claims.cumsum()
        squares = np.square(generator.standard_normal(ends[-1] + 1))
        squares[-1] = 0
        return 5 * np.add.reduceat(squares, ends - claims) * (claims > 0)

    loss = np.concatenate([losses(n) for n in batches])
    top = _top(loss, 0.995)
    return loss.mean(), loss.std(), top[0], top.mean()


def ishigami(generator: Generator, batches: Sequence[int]) -> Array:
    """Saltelli's first indices and Jansen's totals. Each sine is taken once."""

    def terms(n: int) -> tuple[Array, Array, Array]:
        x1, x2, x3 = generator.uniform(-math.pi, math.pi, (3, n))
        return np.sin(x1), 7 * np.sin(x2) ** 2, 1 + 0.1 * np.square(x3 * x3)

    def sums(generator: Generator, n: int) -> Array:
        (a1, a2, a3), (b1, b2, b3) = terms(n), terms(n)
        y, other = a1 * a3 + a2, b1 * b3 + b2 - 3.5
        changes = (b1 - a1) * a3, b2 - a2, a1 * (b3 - a3)
        return y.sum(), y @ y, *(other @ each for each in changes), *(each @ each / 2 for each in changes)

    mean, square, *parts = means(sums)(generator, batches)
    indices = np.array(parts) / (square - mean**2)
    return indices[0], *indices


def adapted_line(generator: Generator, batches: Sequence[int]) -> Array:
    """It draws from the least-squares fit, widened by a fifth."""
    covariance = np.linalg.inv(BASIS.T @ BASIS)
    centre, factor = covariance @ (OBSERVED @ BASIS), 1.2 * np.linalg.cholesky(covariance)
    columns = np.vstack([BASIS.T, -OBSERVED])

    def log_weights(n: int) -> tuple[Array, Array]:
        z = generator.standard_normal((n, 3))
        drawn = centre + z @ factor.T
        residuals = np.column_stack([drawn, np.ones(n)]) @ columns
        squares = np.vecdot(residuals, residuals) + np.vecdot(drawn, drawn) / 100 - np.vecdot(z, z)
        return -squares / 2, drawn[:, 1]

    logs, slopes = np.hstack([log_weights(n) for n in batches])
    weights = np.exp(logs - logs.max())
    slope = np.average(slopes, weights=weights)
    scale = logs.max() + np.log(factor.diagonal() / 10).sum() - len(OBSERVED) * math.log(2 * math.pi) / 2
    return slope, np.average((slopes - slope) ** 2, weights=weights) ** 0.5, scale + math.log(weights.mean())


def portfolio(generator: Generator, batches: Sequence[int]) -> Array:
    def losses(n: int) -> Array:
        return EXPOSURES @ generator.standard_normal((5, n)) * np.sqrt(2 / generator.standard_gamma(2, n))

    worst = _top(np.concatenate([losses(n) for n in batches]), 0.95)
    return float(worst[0]), float(_top(worst, 0.8)[0]), _top(worst, 0.5).mean()


def posterior(generator: Generator, batches: Sequence[int]) -> Array:
    columns = np.array([OBSERVATIONS, np.ones(len(OBSERVATIONS))])

    def sums(generator: Generator, n: int) -> Array:
        mu = generator.normal(5, 1, n)
        residuals = np.column_stack([np.ones(n), -mu]) @ columns  # BLAS is faster than broadcasting.
        likelihood = np.exp(np.vecdot(residuals, residuals) / (-2 * 1.85**2))
        return likelihood.sum(), likelihood @ mu

    evidence, weighted = means(sums)(generator, batches)
    return weighted / evidence, evidence * (1.85 * math.sqrt(2 * math.pi)) ** -len(OBSERVATIONS)


@means
def queue(generator: Generator, n: int) -> Array:
    wait, total, times = np.zeros(n), np.zeros(n), np.empty((2, n))
    for _ in range(2000):
        total += wait
        service, gap = generator.standard_exponential(out=times)
        gap *= 1.25
        wait += service
        wait -= gap
        np.maximum(wait, 0, out=wait)
    return total.sum() / 2000


@means
def resonance(generator: Generator, n: int) -> Array:
    place, cosine = generator.random(n), 2 * generator.random(n) - 1
    rate = 0.1 / math.pi / ((200 * place - 75) ** 2 + 0.01) + np.exp(-4 * place) / (50 * math.e)
    rate *= 1 + cosine * cosine
    spectrum = 150 * np.bincount((250 * place).astype(np.intp), rate, 250)
    return spectrum.sum(), spectrum[93]


def schedule(generator: Generator, batches: Sequence[int]) -> Array:
    def tasks(n: int) -> tuple[Array, Array]:
        permit = generator.normal(28, 6, n)
        while (early := np.flatnonzero(permit < 15)).size:
            permit[early] = generator.normal(28, 6, early.size)
        design = 10 + 20 * generator.beta(2, 4, n)
        return design, design + np.maximum(generator.triangular(20, 25, 45, n), permit)

    both = np.hstack([tasks(n) for n in batches])
    link, days = np.corrcoef(both)[0, 1], both[1]
    shape = np.bincount(((days - days.min()) * (40 / np.ptp(days))).astype(np.intp))
    later = _top(days, 0.5)
    return np.count_nonzero(later > 60) / len(days), float(later[0]), _top(later, 0.6)[0], link, *shape


def schools(generator: Generator, batches: Sequence[int]) -> Array:
    def draws(n: int) -> tuple[Array, Array, Array]:
        mu, tau = generator.normal(0, 5, n), 5 * np.tan(math.pi / 2 * generator.random(n))
        precisions = 1 / (ERRORS**2 + tau * tau)
        misfit = np.einsum("ij,ij->j", np.square(EFFECTS - mu), precisions)
        return mu, tau, np.exp(-misfit / 2) * np.sqrt(precisions.prod(0))

    mu, tau, weights = np.hstack([draws(n) for n in batches])
    total = weights.sum()

    # A weighted median needs a sort, but only of the bin that holds it.
    bins = np.minimum(64 * tau, 4095).astype(np.intp)
    below = np.bincount(bins, weights).cumsum() - total / 2
    middle = np.searchsorted(below, 0)
    near = np.flatnonzero(bins == middle)
    near = near[np.argsort(-tau[near])]
    median = tau[near[np.searchsorted(weights[near].cumsum(), below[middle])]]
    return weights @ mu / total, median, math.log(total / len(mu)) - 4 * math.log(2 * math.pi)


@means
def strikes(generator: Generator, n: int) -> Array:
    log_return, total, step = np.zeros(n), np.zeros(n), np.empty(n)
    for _ in range(64):
        generator.standard_normal(out=step)
        step *= DEVIATION
        step += DRIFT
        log_return += step
        total += np.exp(log_return, out=step)
    return DISCOUNT * np.maximum(total * (100 / 64) - STRIKES, 0).sum(1)


@means
def triangle(generator: Generator, n: int) -> Array:
    x = generator.random(n)
    y = x * generator.random(n)
    return x.sum(), x @ x, x @ y


JOBS: dict[str, Job] = {
    "adapted_line": adapted_line,
    "basket": basket,
    "credit": credit,
    "delta": delta,
    "digital": digital,
    "heston_barrier": heston_barrier,
    "insurance": insurance,
    "ishigami": ishigami,
    "plain_failure": plain_failure,
    "portfolio": portfolio,
    "posterior": posterior,
    "queue": queue,
    "resonance": resonance,
    "schedule": schedule,
    "schools": schools,
    "strikes": strikes,
    "triangle": triangle,
}
