"""The suite `derivatives`: its truths, its checks and its report."""

import math
from dataclasses import replace

import numpy as np
import pytest
from harness import BIN

from bench import derivatives, rates, truths
from bench.problems import PROBLEMS
from bench.results import RATE, TIME_TO_ERROR, Entry, Figure, Results
from bench.runs import Run
from bench.session import all_right


def true_run(problem):
    derived = tuple(each.truth() for each in PROBLEMS[problem].derived.values())
    return Run(PROBLEMS[problem].truth(), 10**8, derived=derived)


def test_a_slope_on_one_date_is_the_european_calls_vega():
    vega = truths.slope(lambda volatility: truths.asian_call(dates=1, volatility=volatility), 0.2)
    assert vega == pytest.approx(37.524035, rel=1e-7)


def test_each_date_has_its_own_volatility():
    """The first date's return is in both prices, and the second's in one alone."""
    volatility = np.array([0.3, 0.1])
    z = np.random.default_rng(1).standard_normal((10**6, 2))
    prices = 100 * np.exp(np.cumsum((0.05 - volatility**2 / 2) / 2 + volatility * z / math.sqrt(2), axis=1))
    sampled = math.exp(-0.05) * np.maximum(prices.mean(axis=1) - 100, 0).mean()
    assert truths.asian_call(dates=2, volatility=volatility) == pytest.approx(sampled, abs=0.06)


def test_ishigamis_indices_and_the_error_of_the_worst():
    run = true_run("ishigami")
    assert run.derived == pytest.approx([0.313905, 0.442411, 0, 0.557589, 0.442411, 0.243684], abs=1e-6)
    off = replace(run, derived=tuple(np.add(run.derived, [0.001, 0, 0.004, 0, 0, 0])))
    assert PROBLEMS["ishigami"].error([run, off]) == pytest.approx(0.004 / math.sqrt(2))


def test_a_right_price_with_a_wrong_derivative_is_a_wrong_answer():
    run = true_run("asian_derivatives")
    assert all_right("asian_derivatives", [run])
    assert not all_right("asian_derivatives", [replace(run, derived=(*run.derived[:2], 21.9))])


def test_the_suite_runs_on_one_core(bench, tmp_path):
    done = bench("--bin", BIN, "--quick", "derivatives", "--device=cpu")
    assert done.returncode == 0, done.stderr
    results = Results.load(tmp_path / "bench.json")
    assert [figure.entry for figure in results.figures] == [
        *(entry for entry in rates.SUITES["derivatives"] if entry.device == "cpu"),
        derivatives.OURS,
        derivatives.SCIPY,
        derivatives.WITH_BOOTSTRAP,
    ]


def test_the_report_has_goals_and_costs(bench, tmp_path):
    def rate(problem, value, contender="mcpi philox"):
        return Figure(Entry("gpu", problem, contender), RATE, [value], 2**30, True)

    def time(entry, seconds):
        return Figure(entry, TIME_TO_ERROR, [seconds], 1024, True, target=1e-3, curve=[(1024, 9e-4)])

    figures = [
        rate("asian", 8e9),
        rate("asian_derivatives", 4e9),
        rate("asian_derivatives", 2e9, "JAX autodiff"),
        rate("stretches", 6e9),
        rate("stretches_30", 5e8),
        time(derivatives.OURS, 0.001),
        time(derivatives.SCIPY, 0.02),
    ]
    Results(figures=figures).save(tmp_path / "stored.json")
    done = bench("--from", tmp_path / "stored.json")
    for row in [
        "| asian_derivatives, GPU, double | at most 2.5 times the time of the mean alone | 2.00 | met |",
        "| asian_derivatives, GPU, double | 3 times as fast as JAX autodiff | 2.00 | **missed** |",
        "| ishigami's indices to 1e-3, one core, sobol | 10 times as fast as sobol_indices | 20.0 | met |",
        "| stretches_30 | GPU, double | 12.0 |",
    ]:
        assert row in done.stdout
