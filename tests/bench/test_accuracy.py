import math
from dataclasses import replace

import pytest

from bench.accuracy import fitted_slope, run_until_missed, samples_needed, search
from bench.problems import Problem
from bench.runs import Run, Streamed

MINUS_TEN = Problem(1, "normal", lambda: -10, 1)


def two_seeds(samples):
    """About a truth of -10, with a root-mean-square relative error of 5 / samples."""
    return [Run(-10 + 10 / samples, samples), Run(-10 - 70 / samples, samples)]


def falling(slope):
    return [(2**bits, 2 ** (slope * bits)) for bits in range(10, 18)]


def test_the_search_stops_at_the_first_count_that_meets_the_target():
    curve, runs = search(two_seeds, MINUS_TEN, target=1e-3, seconds=math.inf)
    assert curve == [(samples, pytest.approx(5 / samples)) for samples in (1024, 2048, 4096, 8192)]
    assert runs == two_seeds(8192)
    assert samples_needed(curve, 1e-3, slope=-1) == 8192


def test_a_search_that_is_out_of_time_is_extrapolated():
    curve, _ = search(two_seeds, MINUS_TEN, target=1e-6, seconds=0)
    assert len(curve) == 2
    assert samples_needed(curve, 1e-6, slope=-1) == pytest.approx(5e6)
    assert samples_needed(falling(-0.5), 2**-12, slope=-0.5) == pytest.approx(2**24)


@pytest.mark.parametrize(
    ("errors", "deadline", "taken"),
    [
        ([0.19, 0, 0, 0], math.inf, 4),
        ([0.21, 0, 0, 0], math.inf, 1),
        ([0.15, 0.15, 0, 0], math.inf, 2),
        ([0, 0, 0, 0], -math.inf, 1),
    ],
)
def test_seeds_are_left_out_only_when_they_cannot_save_the_count_or_time_is_up(errors, deadline, taken):
    runs = run_until_missed(lambda seed: Run(-10 * (1 + errors[seed - 1]), 1), 4, MINUS_TEN, 0.1, deadline)
    assert len(runs) == taken


def test_a_posteriors_error_is_the_worse_of_its_results_and_its_log_evidences():
    posterior = replace(MINUS_TEN, log_evidence=lambda: -2000)
    assert posterior.error([Run(-11, 1, log_evidence=-2000.5)]) == pytest.approx(0.5)
    assert posterior.error([Run(-11, 1, log_evidence=-2000.01)]) == pytest.approx(0.1)


def test_a_pilots_time_does_not_grow_with_the_count():
    assert Run(0, 1000, seconds=3, pilot_seconds=2).seconds_for(10_000) == 12


def test_a_slope_is_fitted_to_the_last_counts():
    assert fitted_slope([(256, 1e-2), (512, 1e-2), *falling(-0.75)]) == pytest.approx(-0.75)


@pytest.mark.parametrize(("slope", "taken"), [(-0.4, -0.5), (-1.5, -1)])
def test_a_slope_is_kept_within_what_samplers_sustain(slope, taken):
    assert fitted_slope(falling(slope)) == taken


def test_no_slope_is_fitted_before_the_peak_is_found():
    assert fitted_slope([(1024, 9.0), (2048, 2.0), (4096, 0.5)]) == -0.5


def test_an_extended_run_equals_a_fresh_one_and_repeats_no_work():
    taken = []

    def open_stream(seed):
        numbers = iter(range(seed, 1000))
        return lambda count: taken.append(count) or sum(next(numbers) for _ in range(count))

    runner = Streamed(open_stream, batch=8)
    runner.extend(4, seed=1)
    assert runner.extend(32, seed=1).value == 16.5
    assert taken == [4, 8, 8, 8, 4]
    assert runner(32, seed=1).value == 16.5
    assert sum(taken) == 64
