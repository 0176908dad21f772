"""Loops whose length is drawn, and checks, for use in a traced function."""

import numbers
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import numpy as np

from ..errors import InputError
from .gather import table_shape
from .graph import Body, Graph, Kind, Operand, Rank, Shape, current_graph, is_condition, refuse, shape_of
from .outer_changes import ChangeWatch
from .values import Table, addresses_of, array, as_array, operand, stand_in, table_of


def while_loop(condition: Callable[..., Any], body: Callable[..., Any], start: Any, *, limit: float) -> Any:
    """Does `state = body(*state)` for as long as `condition(*state)` holds, and gives the last state.

    >>> throws, total = mcpi.while_loop(
    ...     lambda throws, total: total < 20,
    ...     lambda throws, total: (throws + 1, total + mcpi.integer(1, 6)),
    ...     (0, 0),
    ...     limit=20,
    ... )

    start: a tuple of numbers and arrays, or one of them alone. Each keeps its shape. One that starts as True,
        False or a comparison and stays one can be used with &, | and ~.
    limit: the most passes. A sample that needs more is an error. Each pass owns its draws' coordinates.
    """
    outer = current_graph()
    if not (isinstance(limit, numbers.Real) and limit >= 1 and float(limit).is_integer()):
        refuse(
            f"the limit of a while_loop must be a plain whole number from 1 up, not {limit!r:.80}; "
            "it can't be drawn, or come from `params`"
        )
    if isinstance(start, dict):
        refuse("the state of a while_loop is a tuple, and not a dict")
    is_tuple = isinstance(start, tuple)
    state = [_copied(each) for each in (start if is_tuple else (start,))]
    shapes = [(), *(as_array(each).shape for each in state)]  # The first variable holds the condition.
    names = [outer.trace.names.temporary() for _ in shapes]
    firsts = [_held(each) for each in (_test(condition, state), *state)]
    flags = [False, *map(_is_flag, state, firsts[1:])]

    def variables(graph: Graph, rank: Rank) -> list[Any]:
        nodes = [graph.input(name, rank, shape_of(first)) for name, first in zip(names, firsts, strict=True)]
        for node, flag in zip(nodes, flags, strict=True):
            node.holds_conditions = flag
        return [stand_in(node, shape) for node, shape in zip(nodes, shapes, strict=True)][1:]

    inner = Graph(outer.trace, outer)
    watch = ChangeWatch(condition, body)
    with inner.recording():
        state = _next_state(body(*variables(inner, inner.now())), is_tuple, shapes[1:])
        updates = [_held(each) for each in (_test(condition, state), *state)]
    outer.trace.has_outer_change |= watch.has_seen_a_change()
    flags = [flag and is_condition(update) for flag, update in zip(flags, updates, strict=True)]

    header = f"while {names[0]} limit {int(limit)} {{  {_caller()}"
    loop = outer.sample(Kind.WHILE, header, (*firsts, *inner.borrowed(updates)))
    loop.body = Body(inner, dict(zip(names, updates, strict=True)))
    state = variables(outer, loop.rank)
    return tuple(state) if is_tuple else state[0]


def require(condition: Any) -> None:
    """Like `assert`: a sample in which the condition, or any cell of it, is false ends the run."""
    holds = np.all(array(condition)) if as_array(condition).ndim else condition
    current_graph().compute(f"assert({{}})  {_caller()}", (operand(holds),), kind=Kind.ASSERT)


@contextmanager
def blaming_the_call(text: str) -> Iterator[None]:
    """Moves an error in a loop or a check from its line of the model's text to its line of Python."""
    try:
        yield
    except InputError as error:
        place = re.match(r"line (\d+), column \d+", str(error))
        line = "".join(text.split("\n")[int(place[1]) - 1 :][:1]) if place else ""
        if place and (caller := re.search(r"  # (\S+, line \d+)$", line)):
            raise InputError(caller[1] + str(error)[place.end() :]) from None
        raise


def _caller() -> str:
    """A comment with the place of the user's call. `blaming_the_call` reads it."""
    frame = sys._getframe(2)
    file = re.sub(r"[^\w.<>-]", "?", PurePath(frame.f_code.co_filename).name[-60:], flags=re.ASCII)
    return f"# {file}, line {frame.f_lineno}"


def _copied(value: Any) -> Any:
    """Python's ~False is -1, where NumPy's is true."""
    if isinstance(value, bool):
        return np.bool_(value)
    return Table(addresses_of(value).copy()) if as_array(value).ndim else value


def _is_flag(start: Any, held: Operand) -> bool:
    """A plain 0 or 1 is as likely to be the start of a count."""
    return is_condition(held) and not isinstance(start, numbers.Real)


def _held(value: Any) -> Operand:
    """What one variable of the language holds of it."""
    shape = as_array(value).shape
    return table_of(value, table_shape(shape)) if shape else operand(value)


def _test(condition: Callable[..., Any], state: list[Any]) -> Any:
    holds = condition(*state)
    if as_array(holds).ndim:
        refuse("the condition of a while_loop must be one value, and not an array; use np.any or np.all")
    return holds


def _next_state(returned: Any, is_tuple: bool, shapes: list[Shape]) -> list[Any]:
    if returned is None or (is_tuple and not isinstance(returned, tuple | list)):
        refuse("the body of a while_loop must return the next state, in the form that `start` has")
    state = [_copied(each) for each in (returned if is_tuple else [returned])]
    if (found := [as_array(each).shape for each in state]) != shapes:
        refuse(f"the state of a while_loop starts with the shapes {shapes}, but its body returns {found}")
    return state
