"""A traced function gives what the same function gives in NumPy, on the same points."""

import math

import mcpi
import numpy as np
import pytest
from mcpi.tracing import ufuncs
from replay import FIXED, RUN, check
from scipy import special

pytestmark = pytest.mark.filterwarnings("ignore::mcpi.AccuracyWarning")  # The runs are tiny.


@pytest.mark.parametrize("name", sorted({*ufuncs.FORMS, *ufuncs.COMPOSITES} - {"clip"}))
def test_ufunc(client, name):
    ufunc = getattr(np, name, None) or getattr(special, name)
    low, high = {"arccosh": (1, 3), "arcsin": (-1, 1), "arccos": (-1, 1), "arctanh": (-1, 1)}.get(
        name, (-3, 3)
    )
    if name in ("sqrt", "log", "log2", "log10", "log1p", "logit", "ndtri", "xlogy", "power", "float_power"):
        low, high = 0, 1
    if name in ("betaln", "stdtr", "stdtrit", "xlog1py"):
        low, high = 0.5, 1
    check(client, lambda m: ufunc(*m.uniform(low, high, size=(ufunc.nin, 3))))


def in_place(m):
    x = m.normal(size=4)
    alias, first = x, x[0]
    kept = first
    x *= 2
    x[1:] += x[:-1] ** 2
    first += 1
    return [*alias, first, kept]


IDIOMS = {
    "operators": lambda m: [
        (x := m.normal()) - -x,
        2**-x,
        -(x**2),
        (-2) ** 2 * x,
        x % -2,
        3 // x,
        1 - (1 - x),
    ],
    "conditions": lambda m: [((x := m.normal()) > 0) & (x < 1), (x > 1) | ~(x > 0), (x > 0) ^ (x > 1)],
    "where": lambda m: np.where((x := m.normal(size=3)) > 0, np.sqrt(abs(x)), [1, 2, 3]),
    "select": lambda m: np.select(
        [(x := m.normal(size=3)) > 0, x > -1], [np.sinc(x), 2], np.count_nonzero(x > 0)
    ),
    "scalar methods": lambda m: [(x := m.normal()).sum(), x.max(), x.round(1), x.clip(0, 1)],
    "halves": lambda m: np.round(m.integer(0, 1) + np.array([-2.5, -1.5, 0.5, 1.5, 0.4, 0.6])),
    "rounding": lambda m: [round(x := m.normal(0, 9), 1), math.floor(x), math.ceil(x), x.astype(int)],
    "reductions": lambda m: [(x := m.normal(size=(2, 3))).sum(), x.prod(), x.max(), np.min(x), x.mean()],
    "axes": lambda m: np.concatenate([(x := m.normal(size=(2, 3))).sum(axis=0), np.max(x, axis=1), x.T[1]]),
    "spread": lambda m: [(x := m.normal(size=5)).var(), np.std(x, ddof=1), np.linalg.norm(x)],
    "any and all": lambda m: [
        np.any((x := m.normal(size=3)) > 1),
        (x > -1).all(),
        (x > 0).astype(float).sum(),
    ],
    "products": lambda m: [(x := m.normal(size=3)) @ x, np.dot(FIXED[:3], x), *(np.outer(x, FIXED[:3]) @ x)],
    "running": lambda m: [*np.cumsum(x := m.normal(size=3)), *np.maximum.accumulate(x), *np.diff(x[::-1])],
    "clip": lambda m: [np.clip(m.normal(), -0.5, 0.5), *m.normal(size=2).clip(0, None)],
    "built-ins": lambda m: [sum(x := m.normal(size=3)), math.prod(x), np.sum(x[0]), np.polyval([1, 2], x[1])],
    "plain arrays": lambda m: np.exp(np.array([m.normal(), m.normal()])) * m.normal(),
    "look-up": lambda m: [m.array([3, 1, 4])[m.integer(0, 2)], m.normal(size=3)[m.integer(0, 2)]],
    "look-up in a matrix": lambda m: [
        (x := m.normal(size=(3, 4)))[m.integer(0, 2), m.integer(0, 3)],
        x[1, m.integer(0, 3)],
        *x[m.integer(0, 2)],
        *x[1:, m.integer(0, 3)],
    ],
    "sort": lambda m: [*np.sort(x := m.normal(size=5)), *np.sort(np.outer(x, x[:2]), axis=0).ravel()],
    "interp": lambda m: [
        np.interp(x := m.normal(), [-1, 0, 0.5], [3, 1, 4]),
        np.interp(0.2, [0, 1], m.normal(size=2)),
        *np.interp(x + np.arange(-2, 3), np.sort(m.normal(size=9)), FIXED[:9], left=-7, right=x),
    ],
    "cholesky of draws": lambda m: np.linalg.cholesky((x := m.normal(size=(3, 3))) @ x.T + np.eye(3)),
    "a choice of conditions": lambda m: np.where((x := m.normal()) > 0, x > 1, False) | (x < -1),
    "unused draw": lambda m: [m.normal(), m.normal()][1],
    "in place": in_place,
}


@pytest.mark.parametrize("name", IDIOMS)
def test_idiom(client, name):
    check(client, IDIOMS[name])


def heston(m, steps=2000):
    price, variance, peak = 100, 0.04, 100
    for _ in range(steps):
        a, b = m.normal(), m.normal()
        root = np.sqrt(np.maximum(variance, 0) / steps)
        price *= np.exp(-(root**2) / 2 + root * a)
        variance += 2 * (0.04 - variance) / steps + 0.3 * root * (-0.7 * a + 0.714 * b)
        peak = np.maximum(peak, price)
    return price, peak


def second_order(m):
    old, new = 0.0, 1.0
    for step in range(3000):
        old, new = new, 0.5 * new - 0.3 * old + math.sin(step) * m.normal()
    return old, new


def filled_path(m):
    path = m.zeros(500)
    for day in range(1, 500):
        path[day] = 0.9 * path[day - 1] + m.normal()
    return path[::100]


def basket(m):
    factor = np.linalg.cholesky(0.5 + 0.5 * np.eye(4))
    logs = m.zeros(4)
    for _ in range(252):
        logs += 0.01 * factor @ m.normal(size=4)
    return np.exp(logs)


LONG = {
    "heston": heston,
    "second order": second_order,
    "filled path": filled_path,
    "basket": basket,
    "vector path": lambda m: np.exp(np.cumsum(m.normal(0, 0.01, size=10_000))).mean(),
    "two vectors": lambda m: m.normal(size=4000) @ np.tanh(m.normal(size=4000)),
    "two sweeps": lambda m: m.normal(size=4000).std(),
    "backwards": lambda m: np.sum((x := m.normal(size=3000)) * x[::-1]),
    "matrix": lambda m: np.max(FIXED[:4096].reshape(64, 64) @ m.normal(size=64)),
    "equal numbers": lambda m: np.sum(np.cos(FIXED[:9000].round(2) * m.normal())),
    "many numbers": lambda m: np.sum(np.cos(FIXED * m.normal())),
}


@pytest.mark.parametrize("name", LONG)
def test_long_function_becomes_loops(client, name):
    lines = check(client, LONG[name]).text.splitlines()
    assert len(lines) < 500


@pytest.mark.parametrize("seed", range(25))
def test_random_recurrence(client, seed):
    """Loops whose bodies read recent and distant values, and change part of the way through."""
    choices = np.random.default_rng(seed)
    backs = choices.choice([1, 1, 2, 3, 4, 5, 7, 12, 40], size=(2, choices.integers(1, 5), 2)).tolist()
    change, kept = choices.integers(150), choices.integers(-120, 0, size=2)

    def recurrence(m):
        values = list(m.normal(size=40))
        for step in range(150):
            values.append(m.uniform() * FIXED[step * (seed % 2)])
            for a, b in backs[int(step > change)]:
                values.append(np.sin(0.5 * values[-a]) - 0.3 * values[-b])
        return [values[-1], *(values[index] for index in kept)]

    check(client, recurrence)


def test_data(client):
    def regression(m, x, y, weights):
        residuals = y - m.normal() * x[:, 0] - x[:, 1]
        return np.mean(residuals**2), y[m.integer(0, len(y) - 1)], weights @ x[3]

    model = check(
        client, regression, x=FIXED[:10_000].reshape(-1, 2), y=FIXED[-5000:], weights=np.array([1, 2])
    )
    assert len(model.text) < 1000


def test_a_value_used_twice_is_one_draw(client):
    def differences():
        z = mcpi.normal()
        return {"same": z - z, "fresh": mcpi.normal() - mcpi.normal()}

    estimate = client.integrate(differences, samples=1e5, seed=1)
    assert estimate.dimensions == 3
    assert (estimate["same"].value, estimate["same"].standard_error) == (0, 0)
    assert estimate["fresh"].standard_error == pytest.approx(math.sqrt(2 / 1e5), rel=0.02)


@pytest.mark.parametrize(
    ("draw", "mean"),
    [
        (lambda: mcpi.normal(2, 3) ** 2, 13),
        (lambda: mcpi.lognormal(1, 0.5), math.exp(1.125)),
        (lambda: mcpi.uniform(2, 5), 3.5),
        (lambda: mcpi.exponential(rate=4), 0.25),
        (lambda: mcpi.weibull(2, 3), 3 * math.gamma(1.5)),
        (lambda: mcpi.poisson(mcpi.uniform(2, 4)), 3),
        (lambda: mcpi.bernoulli(0.2) | mcpi.bernoulli(), 0.6),
        (lambda: mcpi.integer(1, 6), 3.5),
        (lambda: mcpi.choice([1, 0, 3]), 1.5),
        (lambda: mcpi.array([10, 20])[mcpi.choice([1, mcpi.integer(3, 3)])], 17.5),
        (lambda: mcpi.normal([1, 2], size=(3, 2)).sum(), 9),
    ],
)
def test_draw(client, draw, mean):
    assert client.integrate(draw, sampler="sobol", seed=1).value == pytest.approx(mean, rel=1e-3)


def test_params_change_without_a_new_trace(client):
    calls = []

    def line(x, slope, table):
        calls.append(x)
        return slope * x + table.sum()

    model = mcpi.trace(line, (0, 2), params={"slope": 1, "table": [0, 0]})
    changed = client.integrate(model, params={"slope": -3, "table": [1, 4]}, sampler="sobol", seed=1)
    assert changed.value == pytest.approx(4, abs=1e-4)
    assert len(calls) == 1
    with pytest.raises(mcpi.InputError, match="trace the function again"):
        client.integrate(model, params={"table": [1, 2, 3]})


@pytest.mark.parametrize("number", [-1.5, 1e-200, -1e150, 0.1 + 0.2, 2**70, np.float32(0.1), np.True_])
def test_numbers_keep_every_bit(client, number):
    estimate = client.integrate(lambda p: [number, p], params={"p": float(number)}, **RUN)
    assert estimate.values.tolist() == [float(number)] * 2


def test_numbers_that_are_not_finite(client):
    def function(x):
        return np.where(x > 2, np.nan, 1), np.minimum(np.inf, x) > -np.inf, 1 / (x * -0.0) < 0, x > 5e-324

    assert client.integrate(function, (0, 1), **RUN).values.tolist() == [1, 1, 1, 1]
    with pytest.raises(mcpi.InputError, match="NaN"):
        client.integrate(lambda x: np.where(x > 0.5, np.nan, 1), (0, 1))


def test_any_name_will_do(client):
    names = [
        "out",
        "inf",
        "é",
        "è",
        "_1",
        "_i",
        "_numbers",
        "a b",
        "a_b",
        "x",
        "exp",
        "",
        "y" * 99,
        "1\n2 {}",
    ]

    def function(over, **params):
        return {name: np.exp(0 * over) * value for name, value in params.items()}

    params = {name: index for index, name in enumerate(names, 1)}
    estimate = client.integrate(function, (0, 1), params=params, **RUN)
    assert {name: result.value for name, result in estimate.results.items()} == params


def test_results_are_named_as_in_python(client):
    estimate = client.integrate(lambda: {"a": mcpi.normal(size=2), "b": [[mcpi.normal()]]}, **RUN)
    assert list(estimate.results) == ["a[0]", "a[1]", "b[0, 0]"]
    with pytest.raises(mcpi.InputError, match=r"estimate\['a\[0\]'\]"):
        float(estimate)
