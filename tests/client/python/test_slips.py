"""What traces, but may not be what was meant, is refused or warned of. What is plainly meant is not."""

import contextlib
import math

import mcpi
import numpy as np
import pytest
from scipy import stats

pytestmark = pytest.mark.filterwarnings("error::mcpi.ModelWarning")

RUN = {"sampler": "sobol", "samples": 2**14, "seed": 1}


def guarded(function, otherwise=lambda x: 0):
    def attempt(x):
        try:
            return function(x)
        except Exception:
            return otherwise(x)

    return attempt


def suppressed(x):
    with contextlib.suppress(TypeError):
        return math.log(x)


@pytest.mark.parametrize(
    ("function", "cure"),
    [
        (guarded(math.log), "np.exp(x)"),
        (guarded(math.log, lambda x: [np.nan, 1]), "np.exp(x)"),
        (guarded(lambda x: max(x, 0.5)), "np.maximum(a, b)"),
        (guarded(lambda x: np.arange(2)[x > 0.5]), "mcpi.array(table)[k]"),
        (guarded(lambda x: {False: 1, True: 2}[x > 0.5]), "mcpi.array(values)[k]"),
        (guarded(lambda x: float(f"{x:.2f}")), "float(x)"),
        (guarded(stats.norm.pdf), "norm.pdf(x, m, s)"),
        (suppressed, "np.exp(x)"),
    ],
)
def test_a_caught_error_that_leaves_a_constant_is_raised_again(function, cure):
    with pytest.raises(mcpi.TraceError, match="Remove the `try`") as raised:
        mcpi.trace(function, (0, 1))
    assert cure in str(raised.value)


def test_a_caught_error_is_a_warning_with_its_line():
    log = guarded(math.log)
    with pytest.warns(mcpi.ModelWarning, match=f"test_slips.py, line {log.__code__.co_firstlineno + 2},"):
        mcpi.trace(lambda x: x + log(x), (0, 1))


def test_a_fallback_to_numpy_still_runs(client):
    with pytest.warns(mcpi.ModelWarning):
        estimate = client.integrate(guarded(math.exp, np.exp), (0, 1), **RUN)
    assert estimate.value == pytest.approx(math.e - 1, abs=1e-3)


def test_the_functions_own_exceptions_are_its_business():
    assert not mcpi.trace(guarded(len, np.exp), (0, 1)).warnings


STATISTICS = {
    "centred": lambda z: (z - np.mean(z)) ** 2,
    "moments": lambda z: np.mean(z**2) - np.mean(z) ** 2,
    "method": lambda z: np.exp(2 * z.mean() + 1),
    "average": lambda z: z / np.average(z),
    "weighted": lambda z: np.average(z, weights=np.exp(z)),
    "nanmean": lambda z: z > np.nanmean(z),
    "std": np.std,
    "var": lambda z: z.var(),
    "ptp": np.ptp,
    "median": np.median,
    "percentile": lambda z: np.percentile(z, 95),
    "cov": lambda z: np.cov(z, z),
    "weights": lambda z: np.sum(z * np.exp(z)) / np.sum(np.exp(z)),
    "max": lambda z: np.max(z - 1, 0),
    "min": lambda z: z - z.min(),
    "array of one": lambda z: mcpi.array([z]).std(),
}


@pytest.mark.parametrize("name", STATISTICS)
def test_a_statistic_of_one_draw(name):
    """Those that NumPy can't take of a traced value are errors, with the same advice."""
    with pytest.raises((mcpi.ModelWarning, mcpi.TraceError), match="is given a single value"):
        mcpi.trace(lambda: STATISTICS[name](mcpi.normal()))


@pytest.mark.parametrize(
    "function",
    [
        lambda rate: np.exp(-rate) * np.mean(np.maximum(mcpi.normal(), 0)) / 2 - 1,
        lambda rate: np.exp(-np.sum(mcpi.normal() ** 2)),
        lambda rate: 1 / (1 + mcpi.normal(size=1).max()),
        lambda rate: ((z := mcpi.normal(size=2)) - np.mean(z)) ** 2 / z.std(),
        lambda rate: mcpi.normal() * np.max(rate) * np.mean(rate),
    ],
)
def test_a_statistic_that_comes_out_as_meant(function):
    assert not mcpi.trace(function, params={"rate": 0.05}).warnings


def test_code_for_any_dimension_still_runs_in_one(client):
    with pytest.warns(mcpi.ModelWarning, match="leave the call out"):
        estimate = client.integrate(lambda x: np.mean(x) ** 2, [(0, 1)], **RUN)
    assert estimate.value == pytest.approx(1 / 3, abs=1e-3)


@pytest.mark.parametrize(
    ("model", "bounds", "message", "value"),
    [
        (np.multiply, [[1, 1], [3, 3]], r"\(1, 1\) is empty.*zip\(lows, highs\)", 0),
        (np.sum, np.array([(0, 1), (2, 1), (0.5, 0.5)]), r"\(0.5, 0.5\) is empty", 0),
        (np.multiply, [(0, 1), (2, 0)], r"\(2, 0\) runs backwards", -1),
        (lambda x: np.exp(-x), (np.inf, 0), r"\(inf, 0\) runs backwards", -1),
        ("x", {"x": (2, 2)}, "is empty", 0),
        ("x", {"x": (2, 0)}, "runs backwards", -2),
    ],
)
def test_empty_and_reversed_ranges(client, model, bounds, message, value):
    with pytest.warns(mcpi.ModelWarning, match=message):
        estimate = client.integrate(model, bounds, **RUN)
    assert estimate.value == pytest.approx(value, abs=1e-2)


def test_a_doubt_is_raised_once_at_the_caller_and_stays_with_the_estimate(client):
    with pytest.warns(mcpi.ModelWarning) as caught:
        estimate = client.integrate(lambda x: x, (1, 1))
    assert [each.filename for each in caught] == [__file__]
    assert [each.code for each in estimate.warnings] == ["empty_range"]
    assert "warning: the range (1, 1) is empty" in repr(estimate)


@pytest.mark.parametrize(
    ("arguments", "options", "cure"),
    [
        ((0, 1), {}, "mcpi.integrate(f, (0, 1))"),
        ((0, 1, 2, 3), {}, "[(0, 1), (2, 3)]"),
        (([0, 0], [1, 1]), {}, "list(zip(lows, highs))"),
        (([[0, 0, 0], [1, 1, 1]],), {}, "list(zip(lows, highs))"),
        (((0, 1), 1000), {}, "samples="),
        ((), {"a": 0, "b": 1}, "mcpi.integrate(f, (0, 1))"),
        (((0, 1),), {"args": (2,)}, "params={'a': 2}"),
        (((0, 1),), {"epsrel": 1e-3}, "write `relative_tolerance`"),
        (((0, 1),), {"random_state": 1}, "write `seed`"),
    ],
)
def test_calls_written_for_scipy(client, arguments, options, cure):
    for call in (client.integrate, client.stream, *([] if options else [mcpi.trace])):
        with pytest.raises(mcpi.InputError) as raised:
            call(np.sin, *arguments, **options)
        assert cure in str(raised.value)
