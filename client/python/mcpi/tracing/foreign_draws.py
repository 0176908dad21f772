"""Notices a function that draws from np.random or random, whose numbers would be traced as constants.

It watches the two global generators, and those that the function's own module gives it a way to reach.
"""

import functools
import gc
import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager
from types import CellType, CodeType, FunctionType, MethodType

import numpy as np

from . import advice
from .graph import refuse

_MAKERS = {"default_rng", "RandomState", "Random", "SystemRandom"}
_HOLDERS = (functools.partial, MethodType, CellType)
_LARGEST_SEARCHED = 100  # A longer list or dict is taken for data.


def _names(code: CodeType) -> set[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _neighbours(thing: object, home: str | None) -> list[object]:
    if isinstance(thing, FunctionType):
        if thing.__module__ != home:
            return []
        used = (thing.__globals__.get(name) for name in _names(thing.__code__))
        return [*used, thing.__closure__, thing.__defaults__, thing.__kwdefaults__]
    if isinstance(thing, tuple | list | dict):
        return gc.get_referents(thing) if len(thing) <= _LARGEST_SEARCHED else []
    return gc.get_referents(thing) if isinstance(thing, _HOLDERS) or type(thing).__module__ == home else []


def _reach(function: object) -> list[object]:
    inner = function
    while isinstance(inner, functools.partial):
        inner = inner.func
    seen: dict[int, object] = {}
    waiting = [function]
    while waiting:
        thing = waiting.pop()
        if id(thing) not in seen:
            seen[id(thing)] = thing
            waiting += _neighbours(thing, getattr(inner, "__module__", None))
    return list(seen.values())


@contextmanager
def refusing_foreign_draws(function: object) -> Iterator[None]:
    reach = _reach(function)
    if any(isinstance(each, FunctionType) and _names(each.__code__) & _MAKERS for each in reach):
        refuse(advice.RANDOM)
    kinds = (np.random.Generator, np.random.RandomState, random.Random)
    generators = [each for each in reach if type(each) in kinds]

    def states() -> bytes:
        return pickle.dumps([np.random.get_state(legacy=False), random.getstate(), generators])

    before = states()
    yield
    if states() != before:
        refuse(advice.RANDOM)
