import math
import re

import numpy as np
import pytest
from scipy import integrate, stats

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
