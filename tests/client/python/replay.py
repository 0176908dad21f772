"""Runs a function twice on the same points: traced, on the server, and in plain NumPy."""

import copy
import functools
import math

import mcpi
import numpy as np
from scipy import interpolate, special

RUN = {"samples": 8, "seed": 7}
FIXED = np.random.default_rng(1).uniform(0.5, 1.5, 20_000)


class Replay:
    """Stands in for mcpi, with plain numbers from one point."""

    array = staticmethod(np.array)
    zeros = staticmethod(np.zeros)

    def __init__(self, point):
        self.coordinates = iter(point)

    def uniform(self, low=0, high=1, size=None):
        u = np.reshape([next(self.coordinates) for _ in range(np.prod(size or 1))], size or ())
        return low + (high - low) * u

    def normal(self, mean=0, sd=1, size=None):
        return mean + sd * special.ndtri(self.uniform(size=size))

    def integer(self, low, high):
        return math.floor(self.uniform(low, high + 1))

    def choice(self, weights, size=None):
        return np.searchsorted(np.cumsum(weights) / np.sum(weights), self.uniform(size=size))

    @staticmethod
    def interp2(x, y, xs, ys, values):
        inside = np.clip(x, xs[0], xs[-1]), np.clip(y, ys[0], ys[-1])
        return interpolate.RegularGridInterpolator((xs, ys), values)(inside)

    @staticmethod
    def while_loop(condition, body, start, limit):
        """Every pass takes its coordinates, and those after the last are dropped."""
        is_tuple = isinstance(start, tuple)
        state = start if is_tuple else (start,)
        running = condition(*map(np.copy, state))
        for _ in range(limit):
            after = body(*map(np.copy, state))
            after = after if is_tuple else (after,)
            again = condition(*map(np.copy, after))
            if running:
                state, running = after, again
        assert not running
        return state if is_tuple else state[0]


def check(client, function, **params):
    """The function takes mcpi or its stand-in, and then the params. Gives the traced model."""
    model = mcpi.trace(functools.partial(function, mcpi), params=params)
    estimate = client.integrate(copy.copy(model), **RUN)  # A copy can't fall back on going cell by cell.
    points = client.points(dimensions=estimate.dimensions, **RUN)
    expected = np.mean([function(Replay(point), **params) for point in points], axis=0)
    assert np.shape(estimate["result"].value) == expected.shape
    np.testing.assert_allclose(estimate["result"].value, expected, rtol=1e-8, atol=1e-9)
    return model
