"""while_loop and require."""

from types import SimpleNamespace

import mcpi
import numpy as np
import pytest
from replay import check

pytestmark = pytest.mark.filterwarnings("ignore::mcpi.AccuracyWarning")  # The runs are tiny.


def dice(m):
    throws, total = m.while_loop(
        lambda n, t: t < 20, lambda n, t: (n + 1, t + m.integer(1, 6)), (0, 0), limit=20
    )
    return throws, total, m.normal()


def swapped(m):
    return m.while_loop(
        lambda a, b, c: a < 9, lambda a, b, c: (b, a + b + m.uniform(), a), (1, 1, 0), limit=9
    )


def flagged(m):
    def step(x, stopped):
        return x + m.uniform(1, 2), stopped | (m.uniform() < 0.2)

    x, stopped = m.while_loop(lambda x, stopped: ~stopped & (x < 8), step, (0, False), limit=8)
    return x, ~stopped & (x > 8.5)


def nested(m):
    rise = m.uniform(1, 2) * 2

    def step(x, count):
        y, more = m.while_loop(
            lambda y, n: y < x + rise, lambda y, n: (y + m.uniform(1, 2), n + 1), (x, 0), limit=4
        )
        return y, count + more

    return m.while_loop(lambda x, count: x < 9, step, (0, 0), limit=5)


def walk(m, shape):
    def step(position, before):
        before = position.copy()
        position += m.uniform(0.5, 1, size=shape)
        position[0] = position[-1] + 0.1
        return position, before

    start = m.zeros(shape)
    return np.stack([*m.while_loop(lambda x, _: x.mean() < 3, step, (start, start), limit=7), start])


def long_body(m):
    def year(x):
        for _ in range(250):
            x = x + m.uniform() / 250
        return x

    return m.while_loop(lambda x: x < 1, year, 0, limit=4)


LOOPS = {
    "dice": dice,
    "swapped": swapped,
    "flagged": flagged,
    "nested": nested,
    "a short vector": lambda m: walk(m, 3),
    "a small matrix": lambda m: walk(m, (2, 3)),
    "a long array": lambda m: walk(m, (5, 10, 10)),
    "a long body": long_body,
    "no pass": lambda m: m.while_loop(lambda x: x > 9, lambda x: x + m.normal(), m.normal(), limit=3),
    "a drawn condition": lambda m: m.while_loop(lambda n: m.uniform() < 0.5, lambda n: n + 1, 0, limit=30),
}


@pytest.mark.parametrize("name", LOOPS)
def test_loop(client, name):
    check(client, LOOPS[name])


def test_reaching_the_limit_names_the_line_in_python(client):
    def slow():
        return mcpi.while_loop(lambda x: x < 5, lambda x: x + mcpi.uniform(), 0, limit=10)

    with pytest.raises(mcpi.InputError, match="limit of 10") as raised:
        client.integrate(slow, seed=1)
    assert f"test_control.py, line {slow.__code__.co_firstlineno + 1}" in str(raised.value)


@pytest.mark.parametrize("size", [None, 3, 500])
def test_require(client, size):
    def checked(most):
        mcpi.require((x := mcpi.uniform(size=size)) < most)
        return x

    client.integrate(checked, params={"most": 1}, samples=100, seed=1)
    with pytest.raises(mcpi.InputError, match="false") as raised:
        client.integrate(checked, params={"most": 0.9}, samples=100, seed=1)
    assert f"test_control.py, line {checked.__code__.co_firstlineno + 1}" in str(raised.value)


@pytest.mark.parametrize(
    "change", ["variable", "short", "long", "floats", "list", "attribute", "iterator", None]
)
def test_a_change_outside_the_body_is_a_slip(change):
    def model():
        year, tally, rates = 0, SimpleNamespace(years=0), iter([1, 2])
        arrays = {"short": mcpi.zeros(2), "long": mcpi.zeros(500), "floats": np.zeros(2), "list": [0]}

        def body(total):
            nonlocal year
            year += change == "variable"
            tally.years += change == "attribute"
            if change in arrays:
                arrays[change][0] += 1
            rate = next(rates) if change == "iterator" else 1
            return total + rate * mcpi.exponential() + arrays["long"].sum() + arrays["short"][1]

        return mcpi.while_loop(lambda total: total < 9, body, 0, limit=99)

    if change is None:
        assert not mcpi.trace(model).warnings
        return
    with pytest.warns(mcpi.ModelWarning, match="changes something outside"):
        assert [each.code for each in mcpi.trace(model).warnings] == ["outer_change"]


def leak():
    seen = []
    mcpi.while_loop(lambda x: x < 1, lambda x: seen.append(x + 1) or x + 1, 0, limit=1)
    return seen[0]


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda: mcpi.while_loop(np.sign, np.sin, 1, limit=0), "whole number from 1 up"),
        (lambda: mcpi.while_loop(np.sign, np.sin, 1, limit=mcpi.poisson(3)), "plain whole number"),
        (lambda: mcpi.while_loop(np.sign, lambda x: None, 1, limit=9), "must return the next state"),
        (lambda: mcpi.while_loop(np.less, np.add, (1, 2), limit=9), "must return the next state"),
        (lambda: mcpi.while_loop(np.sign, lambda x: [x, x], 1, limit=9), "its body returns [(2,)]"),
        (lambda: mcpi.while_loop(np.sign, np.sin, mcpi.zeros(2), limit=9), "use np.any or np.all"),
        (lambda: mcpi.while_loop(lambda x: 0 < x < 1, np.sin, 1, limit=9), "(a < x) & (x < b)"),
        (lambda: mcpi.while_loop(np.sign, np.sin, {"k": 1}, limit=9), "not a dict"),
        (lambda: mcpi.normal(size=mcpi.poisson(3)), "mcpi.while_loop("),
        (lambda: mcpi.stats.lognorm(0.5).mean(), "use scipy.stats"),
        (leak, "have a body return all that it changes"),
    ],
)
def test_advice(function, advice):
    with pytest.raises(mcpi.TraceError) as raised:
        mcpi.trace(function)
    assert advice in str(raised.value)
