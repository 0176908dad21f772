import math
import re

import numpy as np
import pytest
from scipy import integrate, special, stats

from bench import truths
from bench.peers import numpy_paths
from bench.problems import PROBLEMS, model_file


def test_an_asian_call_on_one_date_is_the_european_call():
    assert truths.asian_call(dates=1) == pytest.approx(10.4505835721856, rel=1e-12)


def test_an_asian_call_on_two_dates_agrees_with_quadrature():
    drift, deviation = 0.03 / 2, 0.2 / math.sqrt(2)

    def first_price_times(second):
        return 50 * (1 + math.exp(drift + deviation * second))

    def weighted_payoff(first, second):
        payoff = first_price_times(second) * math.exp(drift + deviation * first) - 100
        return payoff * math.exp(-(first**2 + second**2) / 2) / (2 * math.pi)

    def kink(second):
        return (math.log(100 / first_price_times(second)) - drift) / deviation

    price = math.exp(-0.05) * integrate.dblquad(weighted_payoff, -10, 10, kink, 12, epsabs=1e-11)[0]
    assert truths.asian_call(dates=2) == pytest.approx(price, rel=1e-9)


def test_an_asian_call_that_always_pays_is_worth_the_mean_price():
    mean_price = sum(100 * math.exp(0.05 * date / 64) for date in range(1, 65)) / 64
    assert truths.asian_call(strike=1) == pytest.approx(math.exp(-0.05) * (mean_price - 1), rel=1e-10)


def test_a_finer_grid_leaves_the_asian_call_unchanged():
    assert truths.asian_call(points_per_deviation=3) == pytest.approx(truths.asian_call(), rel=1e-10)


def test_the_asian_call_agrees_with_a_recursion_on_characteristic_functions():
    """Carverhill and Clewlow's recursion adds each date's return in the frequency domain."""
    step = 0.004
    grid = step * np.arange(-256, 2304)
    frequencies = 2 * np.pi * np.fft.rfftfreq(len(grid), step)
    one_return = np.exp(-1j * frequencies * 0.03 / 64 - (frequencies * 0.2 / 8) ** 2 / 2)
    from_brackets = np.exp(-1j * np.outer(frequencies, np.log1p(np.exp(grid)) - grid[0]))
    spectrum = one_return * np.exp(1j * frequencies * grid[0])
    for _ in range(63):
        spectrum = one_return * (from_brackets @ np.fft.irfft(spectrum))

    # The put is bounded, so rounding in the upper tail does not matter. Parity gives the call.
    def density(x):
        return (2 * (spectrum @ np.exp(1j * frequencies * (x - grid[0]))).real - 1) / (step * len(grid))

    put = integrate.fixed_quad(
        np.vectorize(lambda x: (100 - 100 / 64 * math.exp(x)) * density(x)), 3, math.log(64), n=80
    )[0]
    mean_price = sum(100 * math.exp(0.05 * date / 64) for date in range(1, 65)) / 64
    assert truths.asian_call() == pytest.approx(math.exp(-0.05) * (put + mean_price - 100), rel=1e-11)


@pytest.mark.parametrize(
    ("name", "probability"),
    [
        (
            "failure",
            stats.weibull_min(12, scale=356).expect(stats.lognorm(0.14, scale=100).sf, ub=500, epsabs=0),
        ),
        ("plane", stats.norm(0, math.sqrt(10)).sf(5 * math.sqrt(10))),
        ("curved_edge", stats.norm.expect(lambda z: stats.chi2.cdf((z - 4.5) / 0.2, 1), lb=4.5, epsabs=0)),
        ("two_regions", stats.chi2.sf(25, 1)),
        ("four_regions", 2 / math.pi * integrate.quad(special.k0, 12.5, 200, epsabs=0)[0]),
        ("misleading_margin", stats.norm.sf(4) + stats.norm.cdf(4) * stats.norm.sf(5)),
        ("short_lives", stats.gamma.cdf(4, 20)),
        ("sphere", stats.chi2.sf(60, 10)),
    ],
)
def test_a_rare_events_probability_agrees_with_scipys(name, probability):
    assert PROBLEMS[name].truth() == pytest.approx(probability, rel=1e-7, abs=0)


def test_the_lines_posterior_agrees_with_the_joint_normal_of_its_points():
    i = np.arange(1, 2001)
    x = i / 2000
    observed = 1 + 2 * x - 3 * x**2 + math.sqrt(2) * np.sin(i**2)
    covariance = np.eye(2000) + 100 * (1 + np.outer(x, x) + np.outer(x**2, x**2))
    solved = np.linalg.solve(covariance, observed)
    log_evidence = -(observed @ solved + np.linalg.slogdet(2 * np.pi * covariance)[1]) / 2
    assert truths.line() == pytest.approx((100 * x @ solved, log_evidence), abs=1e-7)


def test_the_resonances_total_agrees_with_quadrature():
    def rate(mass):
        return 0.1 / math.pi / ((mass - 125) ** 2 + 0.01) + math.exp(-mass / 50) / 50

    assert truths.resonance() == pytest.approx(integrate.quad(rate, 50, 250, points=[125])[0], rel=1e-9)


def test_keisters_value_agrees_with_its_radial_integral():
    mean = stats.chi(9).expect(lambda radius: math.cos(radius / math.sqrt(2)))
    assert PROBLEMS["keister"].truth() == pytest.approx(math.pi**4.5 * mean, rel=1e-9)


def test_the_slabs_shares_agree_with_doubling_a_thin_layer():
    """A matrix holds the chance of leaving at each cosine, by the cosine of entry. The last is head on."""
    nodes, weights = np.polynomial.legendre.leggauss(32)
    cosines, weights = np.append((nodes + 1) / 2, 1), np.append(weights / 2, 0)
    doublings = 30
    collides = 3 / 2**doublings / cosines
    back = 0.9 / 2 * np.outer(weights, collides)
    through = np.diag(1 - collides) + back
    for _ in range(doublings):
        at_middle = np.linalg.solve(np.eye(len(cosines)) - back @ back, through)
        back, through = back + through @ back @ at_middle, through @ at_middle
    assert through[:, -1].sum() == pytest.approx(PROBLEMS["slab"].truth(), abs=1e-6)
    assert back[:, -1].sum() == pytest.approx(0.395824, abs=1e-6)


def test_the_local_volatility_call_agrees_with_backward_induction():
    prices = 100 * np.exp(np.linspace(-2, 2, 16001))
    draws = np.linspace(-6, 6, 41)  # Evenly spaced, which suits kinks better than Gauss's nodes do.
    weights = stats.norm.pdf(draws)
    values = np.maximum(prices - 100, 0)
    for row in numpy_paths.DEVIATIONS[::-1]:
        deviations = np.interp(prices, numpy_paths.PRICES, row)
        later = prices * np.exp(0.05 / 32 - deviations**2 / 2 + np.outer(draws, deviations))
        values = weights @ np.interp(later, prices, values) / weights.sum()
    price = math.exp(-0.05) * np.interp(100, prices, values)
    assert price == pytest.approx(PROBLEMS["local_volatility"].truth(), abs=1e-4)


@pytest.mark.parametrize("name", ["keister", "product_peak", "sharp_peak"])
def test_a_truth_is_the_one_that_its_example_states(name):
    stated = re.search(r": (\S+)\.\n", model_file(name).read_text())[1]
    assert PROBLEMS[name].truth() == pytest.approx(float(stated), rel=1e-13)
