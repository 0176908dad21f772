"""Notices random numbers that don't come from mcpi's draws, and so would be traced as constants."""

import os
import pickle
import random
from collections.abc import Iterable
from types import FunctionType

import numpy as np

from . import advice
from .graph import refuse
from .reach import far_reach, names_in, near_reach

_GENERATORS = (np.random.Generator, np.random.RandomState, np.random.BitGenerator, random.Random)
_MAKERS = {"default_rng", "RandomState", "Random", "SystemRandom"}

# What may give random numbers and leave no generator changed: it makes or seeds one, or asks the system.
_SOURCES = {
    "numpy.random": "default_rng RandomState seed set_state MT19937 PCG64 PCG64DXSM Philox SFC64",
    "scipy.stats": "rvs sample resample random random_base2 integers",
    "random": "Random SystemRandom seed setstate",
    "secrets": "randbelow token_bytes token_hex",
    "uuid": "uuid4",
    os.urandom.__module__: "urandom getrandom",
}


class DrawWatch:
    """Make one before the function runs, and ask it afterwards.

    A draw in the function's own module is refused. One from farther off is only suspected, since a helper
    may well build fixed data from a seed.
    """

    def __init__(self, function: object) -> None:
        self._function = function
        near = near_reach(function)
        if any(isinstance(each, FunctionType) and names_in(each.__code__) & _MAKERS for each in near):
            refuse(advice.RANDOM)
        self._near = [np.random.mtrand._rand, random._inst, *_generators(near)]
        self._before = {each: _state(each) for each in [*self._near, *_generators(far_reach(function))]}

    def refuse_near_draws(self) -> None:
        if any(map(self._has_drawn, self._near)):
            refuse(advice.RANDOM)

    def suspect(self) -> str | None:
        """What may have given the function a random number."""
        far = far_reach(self._function)  # Again, for what the function has imported or stored.
        sources = sorted(filter(None, map(_source, far)))
        drawn = [f"a {type(each).__name__}" for each in _generators(far) if self._has_drawn(each)]
        return next(iter([*sources, *drawn]), None)

    def _has_drawn(self, generator: object) -> bool:
        return _state(generator) != self._before.get(generator)


def _generators(things: Iterable[object]) -> list[object]:
    return [each for each in things if isinstance(each, _GENERATORS)]


def _state(generator: object) -> object:
    if isinstance(generator, random.Random):
        return random.Random.getstate(generator)  # SystemRandom's own method raises.
    if isinstance(generator, np.random.RandomState):  # The global one is read twice in every trace.
        state = generator.get_state(legacy=False)
        return [_flat(each) for each in (*state.pop("state").values(), *state.values())]
    return pickle.dumps(generator)


def _flat(part: object) -> object:
    return part.tobytes() if isinstance(part, np.ndarray) else part


def _source(thing: object) -> str | None:
    if isinstance(thing, random.SystemRandom):
        return "a SystemRandom"
    if callable(thing):
        module, name = str(getattr(thing, "__module__", "")), getattr(thing, "__name__", "")
        for library, names in _SOURCES.items():
            if f"{module}.".startswith(f"{library}.") and name in names.split():
                return f"{name}()"
    return None
