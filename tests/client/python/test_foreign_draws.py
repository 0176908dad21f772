"""Random numbers that don't come from mcpi's draws would be the same in every sample."""

import functools
import os
import random
import secrets
import sys
import types

import mcpi
import numpy as np
import pytest
from numpy.random import default_rng as make_generator
from scipy import stats

pytestmark = pytest.mark.filterwarnings("error::mcpi.ModelWarning")

HELPERS = """
import random
import numpy as np
import mcpi

GENERATOR = np.random.default_rng(1)
SHUFFLER = random.Random(1)

def noise():
    return GENERATOR.normal()

def jitter():
    return SHUFFLER.random()

def weights():
    return np.random.default_rng(1).dirichlet([1, 1, 1])

class Market:
    drift = 0.1

    def __init__(self):
        self.generator = np.random.RandomState(1)

    def shock(self):
        return self.generator.normal()

    def rvs(self):
        return mcpi.normal(self.drift)
"""

helpers = types.ModuleType("slip_helpers")
exec(HELPERS, vars(helpers))

FROZEN = stats.norm()
FROZEN.random_state = np.random.default_rng(1)
SOBOL = stats.qmc.Sobol(1, seed=1)
BITS = np.random.PCG64(1)
MARKET = helpers.Market()
CROWD = [random.Random(seed) for seed in range(150)]
SPACE = types.SimpleNamespace(generator=np.random.default_rng(1))
NEXT = random.Random(1).random
ENDLESS = iter(helpers.noise, None)


class Simulation:
    def __call__(self):
        return self.shock()

    def shock(self):
        return np.random.default_rng().normal()


def imported():
    from slip_helpers import noise

    return noise()


SOURCES = {
    "SciPy's own generator": lambda: FROZEN.rvs(),
    "SciPy's seed": lambda: stats.gamma.rvs(2, random_state=1),
    "SciPy's frozen seed": lambda: stats.multivariate_normal(seed=1).rvs(),
    "SciPy's new kind": lambda: stats.Normal().sample(),
    "quasi-random": lambda: SOBOL.random()[0, 0],
    "another module's NumPy": lambda: helpers.noise(),
    "another module's random": lambda: helpers.jitter(),
    "made in another module": lambda: helpers.weights()[0],
    "imported inside": imported,
    "an object's": lambda: MARKET.shock(),
    "a new object's": lambda: helpers.Market().shock(),
    "made in a method": Simulation(),
    "a namespace's": lambda: SPACE.generator.normal(),
    "a long list's": lambda: CROWD[0].random(),
    "a bound method": lambda: NEXT(),
    "an iterator": lambda: next(ENDLESS),
    "an alias": lambda: make_generator().normal(),
    "new bits": lambda: np.random.Generator(np.random.Philox(1)).normal(),
    "old bits": lambda: np.random.Generator(BITS).normal(),
    "secrets": lambda: secrets.choice([1, 2]),
    "the system": lambda: os.urandom(1)[0],
}


@pytest.fixture(autouse=True)
def importable_helpers(monkeypatch):
    monkeypatch.setitem(sys.modules, helpers.__name__, helpers)


@pytest.mark.parametrize("name", SOURCES)
def test_a_hidden_draw(name):
    source = SOURCES[name]
    with pytest.raises(mcpi.TraceError, match=r"mcpi\.normal\(\)"):
        mcpi.trace(lambda: source() ** 2)
    with pytest.raises((mcpi.ModelWarning, mcpi.TraceError), match=r"mcpi\.normal\(\)"):
        mcpi.trace(lambda x: x + source(), (0, 1))


@pytest.mark.parametrize("module", [np.random, random])
def test_a_draw_that_ends_in_the_state_that_it_found(module):
    def reseeded():
        module.seed(1)
        return module.random()

    reseeded()
    with pytest.raises(mcpi.TraceError, match=r"seed\(\)"):
        mcpi.trace(reseeded)


def test_fixed_numbers_from_a_seed_still_run(client):
    with pytest.warns(mcpi.ModelWarning, match=r"default_rng\(\)"):
        estimate = client.integrate(lambda x: x @ helpers.weights(), [(0, 1)] * 3, sampler="sobol", seed=1)
    assert estimate.value == pytest.approx(0.5, abs=1e-4)


def either_way(draw=None):
    return draw() if draw else np.random.normal()


@pytest.mark.parametrize(
    "function",
    [
        lambda: mcpi.normal(FROZEN.mean(), stats.norm.ppf(0.9)),
        lambda: MARKET.rvs(),
        functools.partial(either_way, mcpi.normal),
        lambda seed=3, sample=(1, 2): mcpi.normal(seed, sample[1]),
    ],
)
def test_a_generator_that_lies_unused(function):
    assert not mcpi.trace(function).warnings
