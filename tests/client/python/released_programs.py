"""Functions that release 0.2.0's package could trace. tests/data/traced-by-0.2.0.json has what it sent.

That file is what this one prints, with that package on the path. It stays for good.
"""

import json

import mcpi
import numpy as np

DATA = np.arange(600) % 7 / 8


def recurrence():
    x = peak = 1
    for _ in range(300):
        x *= mcpi.lognormal(0, 0.01)
        peak = np.maximum(peak, x)
    return {"last": x, "peak": peak}


def filled():
    path = mcpi.zeros(500)
    for day in range(1, 500):
        path[day] = 0.9 * path[day - 1] + mcpi.normal()
    return path[::250]


# The function, its bounds and its params.
SHORT = {
    "integral": (lambda x, y: np.where(x > y, np.exp(-x * y), 0), [(0, 1), (0, lambda x: 2 * x)], {}),
    "vector": (lambda x: x @ x < 1, [(-1, 1)] * 5, {}),
    "matrix": (lambda m, a: a * m @ mcpi.normal(size=3), None, {"m": DATA[:6].reshape(2, 3), "a": 2}),
    "look-up": (
        lambda y: y[mcpi.integer(0, 2)] + mcpi.array([3, 1])[mcpi.bernoulli()],
        None,
        {"y": DATA[:3]},
    ),
    "a year": (lambda: np.exp(np.cumsum(mcpi.normal(0, 0.01, size=365))).mean(), None, {}),
    "recurrence": (recurrence, None, {}),
}
LONG = {
    "path": (lambda: np.exp(np.cumsum(mcpi.normal(0, 0.01, size=1000))).mean(), None, {}),
    "data": (lambda y: np.mean((y - mcpi.normal()) ** 2), None, {"y": DATA}),
    "long matrix": (lambda m: np.max(m @ mcpi.normal(size=30)), None, {"m": DATA.reshape(20, 30)}),
    "many variables": (lambda x: np.sum(x**2), [(0, 1)] * 500, {}),
    "filled": (filled, None, {}),
}

if __name__ == "__main__":
    programs = (SHORT | LONG).items()
    texts = {name: mcpi.trace(f, bounds, params=params).text for name, (f, bounds, params) in programs}
    print(json.dumps({name: text.splitlines() for name, text in texts.items()}, indent=1))
