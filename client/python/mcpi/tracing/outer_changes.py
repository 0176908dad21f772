"""Notices that the body of a while_loop changes what lies outside it, which would happen only once."""

import gc
import operator
from collections.abc import Iterator
from types import CellType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from .reach import globals_of, home_of, near_reach
from .values import Table


class ChangeWatch:
    """Make one before the functions run, and ask it afterwards."""

    def __init__(self, *functions: object) -> None:
        self._homes = set(map(home_of, functions))
        things = [thing for function in functions for thing in near_reach(function)]
        self._before = [(thing, self._holdings(thing)) for thing in things]

    def has_seen_a_change(self) -> bool:
        return not all(_are_same(held, self._holdings(thing)) for thing, held in self._before)

    def _holdings(self, thing: Any) -> list[object]:
        if type(thing) is Table:
            return [thing.addresses.tobytes()]
        if isinstance(thing, np.ndarray):
            return list(np.asarray(thing).flat) if thing.dtype == object else [thing.tobytes()]
        if isinstance(thing, FunctionType):
            return globals_of(thing)
        if isinstance(thing, CellType | list | dict):
            return gc.get_referents(thing)
        if isinstance(thing, Iterator):
            return [operator.length_hint(thing)]
        if isinstance(thing, SimpleNamespace) or type(thing).__module__ in self._homes:
            return list(getattr(thing, "__dict__", {}).values())
        return []


def _are_same(before: list[object], after: list[object]) -> bool:
    return len(before) == len(after) and all(
        a is b or (type(a) is type(b) and isinstance(a, bytes | int) and a == b)
        for a, b in zip(before, after, strict=True)
    )
