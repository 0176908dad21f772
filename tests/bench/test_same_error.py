import pytest

from bench.runs import Run
from bench.same_error import approach, largest_error, lasting, seconds_to

PLAIN = Run(0, 2**20, error=2**-10, seconds=1)


def adapted(gain):
    """Its pilot takes 0.1 s. Its samples cost what the plain run's do, and have `gain` times less error."""
    return lambda samples: Run(0, samples, samples**-0.5 / gain, 0.1 + samples / 2**20, pilot_seconds=0.1)


@pytest.mark.parametrize("gain", [0.2, 0.9, 1, 1.1, 3])
def test_the_time_to_the_plain_error_is_found_between_doublings_and_beyond_them(gain):
    runs = approach(adapted(gain), PLAIN)
    assert seconds_to(PLAIN.error, runs) == pytest.approx(0.1 + gain**-2)
    assert runs[-1].samples <= 2 * PLAIN.samples


def test_a_large_gain_is_not_extrapolated_below_the_first_run():
    assert seconds_to(PLAIN.error, approach(adapted(1000), PLAIN)) == pytest.approx(0.1 + 1 / 64)


def test_the_plain_run_is_the_power_of_two_nearest_the_time():
    assert lasting(lambda samples: Run(0, samples, seconds=samples / 1e6), seconds=1).samples == 2**20


def test_a_runs_error_is_its_worst_results_without_bins_or_zeros():
    results = [
        {"name": "mean", "value": 10, "standardError": 0.1},
        {"name": "price[1]", "value": -2, "standardError": 0.1},
        {"name": "price[2]", "standardError": 0.1},
        {"name": "shape[1]", "value": 0.1, "standardError": 0.1},
    ]
    assert largest_error({"results": results, "histograms": [{"name": "shape"}]}) == pytest.approx(0.05)
