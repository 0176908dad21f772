"""Reads ranges, and notices those that were written for another library or the wrong way round."""

import numbers
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from .errors import InputError
from .model import Bounds
from .results import Caveat

Range: TypeAlias = tuple[Any, Any]

_CORNERS = "For a box between two corners, write list(zip(lows, highs))"

_ONE_ARGUMENT = f"""\
the bounds are one argument, and all that follows them is given by name. In place of
  quad(f, 0, 1)               write  mcpi.integrate(f, (0, 1))
  dblquad(f, 0, 1, 2, 3)      write  mcpi.integrate(lambda x, y: f(y, x), [(0, 1), (2, 3)])
  quad(f, 0, 1, args=(2,))    write  mcpi.integrate(f, (0, 1), params={{"a": 2}}), where f takes (x, a)
  a count after the bounds    write  samples=10**6
{_CORNERS}"""


def refuse_loose_bounds(misplaced: tuple[object, ...]) -> None:
    """`misplaced` has a call's positional arguments after the bounds."""
    if misplaced:
        raise InputError(_ONE_ARGUMENT)


def function_ranges(bounds: Bounds | None) -> list[Range]:
    if isinstance(bounds, Mapping | str) or not (bounds is None or np.iterable(bounds)):
        raise InputError("for a function, the bounds are a list of pairs, as in [(0, 1), (0, np.inf)]")
    pairs = [] if bounds is None else list(bounds)
    return [_range(pair) for pair in ([pairs] if pairs and not np.iterable(pairs[0]) else pairs)]


def text_ranges(bounds: Bounds | None) -> dict[str, Range]:
    if not isinstance(bounds, Mapping | None):
        raise InputError("for a model in text, name each range, as in {'x': (0, 1)}")
    return {name: _range(pair) for name, pair in (bounds or {}).items()}


def _range(pair: Any) -> Range:
    match list(pair) if np.iterable(pair) and not isinstance(pair, str) else pair:
        case [low, high]:
            return low, high
    raise InputError(f"a range is a pair (low, high), not {pair!r:.80}. {_CORNERS}")


def range_doubts(ranges: list[Range]) -> Iterator[Caveat]:
    """The first empty range, or else the first reversed one. Either may be meant, as at a sweep's end."""
    fixed = [(float(low), float(high)) for low, high in ranges if _is_number(low) and _is_number(high)]
    cure = "Give a pair (low, high) for each variable" + (f". {_CORNERS}" if len(ranges) == 2 else "")
    if empty := next(((low, high) for low, high in fixed if low == high), None):
        yield Caveat("empty_range", "", f"the range {_spell(empty)} is empty, so the integral is 0. {cure}")
    elif backwards := next(((low, high) for low, high in fixed if low > high), None):
        effect = "runs backwards, which changes the integral's sign"
        yield Caveat("reversed_range", "", f"the range {_spell(backwards)} {effect}. {cure}")


def _is_number(end: Any) -> bool:
    return isinstance(end, numbers.Real) or (isinstance(end, np.ndarray) and end.ndim == 0)


def _spell(ends: Range) -> str:
    return "({:.15g}, {:.15g})".format(*ends)
