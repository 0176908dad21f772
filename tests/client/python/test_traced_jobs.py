"""Everyday jobs as a user would write them, with true values from closed forms and quadrature."""

import mcpi
import numpy as np
import pytest
from mcpi.stats import norm
from scipy import stats

HOLDING = np.array([400, 300, 100])
SCALE = 1e-6 * np.array([[144, -9.6, 10.8], [-9.6, 16, 7.2], [10.8, 7.2, 81]])


def slab(thickness=3, scattering=0.9):
    def is_inside(depth, absorbed):
        return (depth > 0) & (depth < thickness) & ~absorbed

    def collide(depth, _):
        absorbed = mcpi.bernoulli(1 - scattering)
        return depth + mcpi.uniform(-1, 1) * mcpi.exponential(), absorbed

    depth, absorbed = mcpi.while_loop(is_inside, collide, (mcpi.exponential(), False), limit=1000)
    return [~absorbed & (depth >= thickness), ~absorbed & (depth <= 0)]


def local_volatility(price=100, steps=32):
    dates, prices = [0, 0.5, 1], [60, 80, 100, 120, 160]
    surface = [[0.42, 0.30, 0.20, 0.17, 0.19], [0.38, 0.28, 0.21, 0.18, 0.19], [0.35, 0.27, 0.22, 0.19, 0.19]]
    for day in range(steps):
        volatility = mcpi.interp2(day / steps, price, dates, prices, surface)
        price *= mcpi.lognormal((0.05 - volatility**2 / 2) / steps, volatility / np.sqrt(steps))
    return np.exp(-0.05) * np.maximum(price - 100, 0)


def insurance():
    def pay(left, loss):
        return left - 1, loss + mcpi.gamma_dist(0.5, 10)

    _, loss = mcpi.while_loop(lambda left, loss: left > 0, pay, (mcpi.poisson(20), 0), limit=200)
    return [loss, loss > 222.501558]


def credit(chance=0.02, rho=0.2):
    given_economy = norm.cdf((norm.ppf(chance) - np.sqrt(rho) * mcpi.normal()) / np.sqrt(1 - rho))
    defaults = mcpi.binomial(100, given_economy)
    return [defaults, defaults <= 24]


def portfolio(scale, holding, freedom=4):
    shock = np.linalg.cholesky(scale) @ mcpi.normal(size=len(holding))
    return -holding @ shock * np.sqrt(freedom / mcpi.chi_square(freedom)) > 10


def schedule():
    design = mcpi.pert(10, 15, 30)
    return design + np.maximum(mcpi.triangular(20, 25, 45), mcpi.truncated_normal(28, 6, 15, np.inf)) > 60


def schools():
    effect, error = [28, 8, -3, 7, -1, 1, 18, 12], np.array([15, 10, 16, 11, 9, 11, 10, 18])
    mu, tau = mcpi.normal(0, 5), 5 * abs(mcpi.student_t(1))
    likelihood = norm.pdf(effect, mu, np.hypot(error, tau)).prod()
    return [likelihood, likelihood * mu]


@pytest.mark.parametrize(
    ("job", "params", "truth"),
    [
        (slab, {"thickness": 3, "scattering": 0.9}, [0.214568, 0.395824]),
        (local_volatility, {"price": 100}, 11.0294),
        (insurance, {}, [100, 0.005]),
        (credit, {"rho": 0.2}, [2, 0.999034]),
        (
            portfolio,
            {"scale": SCALE, "holding": HOLDING},
            stats.t.sf(10 / np.sqrt(HOLDING @ SCALE @ HOLDING), 4),
        ),
        (schedule, {}, 0.0408598),
        (schools, {}, np.exp(-31.311347) * np.array([1, 4.396821])),
    ],
)
def test_job(client, job, params, truth):
    estimate = client.integrate(job, params=params, samples=2**18, confidence=0.9999, seed=1)
    assert np.all((estimate.lower <= truth) & (truth <= estimate.upper))
    assert np.all(estimate.error < 0.15 * np.abs(truth))
