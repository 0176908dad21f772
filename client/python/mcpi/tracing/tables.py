"""NumPy's operations on long arrays, as operations on the language's tables."""

import math
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np

from .definitions import Definition
from .dispatch import RULES, rule_for
from .gather import table_shape
from .graph import Node, current_graph
from .operations import goes_whole
from .ufuncs import FORMS
from .values import Table, addresses_of, as_array, at_addresses, stand_in, table_of

_REDUCTIONS: dict[np.ufunc, str] = {np.add: "sum", np.multiply: "prod", np.maximum: "max", np.minimum: "min"}

# These only move cells, so they can move addresses instead.
_REARRANGEMENTS = """
    array_split atleast_1d atleast_2d broadcast_to copy delete diagonal expand_dims flip fliplr flipud
    moveaxis ravel repeat reshape roll split squeeze swapaxes tile transpose"""


def as_table(value: Any) -> Any:
    return at_addresses(addresses_of(value))


def _if_whole(rule: Callable[..., Any]) -> Callable[..., Any]:
    """The rule gets its first argument as a Table. NumPy is left any that goes cell by cell."""

    @wraps(rule)
    def guarded(a: Any, *arguments: Any, **options: Any) -> Any:
        cells = as_array(a)
        return rule(as_table(cells), *arguments, **options) if goes_whole(cells) else NotImplemented

    return guarded


def _axes(a: Table, axis: Any) -> list[int]:
    every = np.arange(a.ndim)
    return sorted(np.atleast_1d(every if axis is None else every[np.array(axis, int)]).tolist())


def along(a: Any, axis: int, operation: Callable[[Node], Node]) -> Any:
    """Applies an operation on a vector, or on each row of a matrix, along one axis of an array."""
    moved = np.moveaxis(addresses_of(a), axis, -1)
    rows, length = math.prod(moved.shape[:-1]), moved.shape[-1]
    table = table_of(Table(moved), (rows, length) if rows > 1 else (length,))
    return Table(np.moveaxis(stand_in(operation(table), moved.shape).addresses, -1, axis))


def by_rows(name: str, table: Node, *, reduces: bool = False) -> Node:
    """A function of the language that takes a vector, applied to one or to each row of a matrix."""
    shape = table.shape[:-1] if reduces else table.shape
    if len(table.shape) == 1:
        return current_graph().compute(f"{name}({{}})", (table,), shape=shape)
    function = Definition(current_graph(), shape)
    function.loop(shape[:1], f"_t[_j] = {name}({function.take(table)}[_j])")
    return function.call()


@rule_for("reduce")
def _reduce(ufunc: np.ufunc, a: Any, axis: Any = 0, keepdims: bool = False) -> Any:
    if not goes_whole(as_array(a)):
        return NotImplemented
    a = as_table(a)
    if ufunc in (np.logical_or, np.logical_and):
        return _reduce(np.maximum if ufunc is np.logical_or else np.minimum, a != 0, axis, keepdims) != 0
    if ufunc not in _REDUCTIONS:
        return NotImplemented
    axes = _axes(a, axis)
    left = [each for each in range(a.ndim) if each not in axes]
    rows = math.prod(a.shape[each] for each in left)
    if rows == 1:
        node = current_graph().compute(f"{_REDUCTIONS[ufunc]}({{}})", (table_of(a, table_shape(a.shape)),))
    else:
        node = by_rows(_REDUCTIONS[ufunc], table_of(a.transpose(left + axes), (rows, -1)), reduces=True)
    shape = [length if each in left else 1 for each, length in enumerate(a.shape) if keepdims or each in left]
    return stand_in(node, tuple(shape))


@rule_for("accumulate")
def _accumulate(ufunc: np.ufunc, a: Any, axis: int = 0) -> Any:
    def running(table: Node) -> Node:
        if ufunc is np.add:
            return by_rows("cumsum", table)
        *rows, length = table.shape
        before, here = ("_t[_j, _k]", "_t[_j, _k + 1]") if rows else ("_t[_j]", "_t[_j + 1]")
        function = Definition(current_graph(), table.shape, table)
        function.loop((*rows, length - 1), f"{here} = {FORMS[ufunc.__name__].format(before, here)}")
        return function.call()

    return along(a, axis, running) if ufunc in _REDUCTIONS and goes_whole(as_array(a)) else NotImplemented


@rule_for("outer")
def _outer(ufunc: np.ufunc, a: Any, b: Any) -> Any:
    a, b = as_array(a), as_array(b)
    if not (a.ndim and goes_whole(a, b, work=math.prod(a.shape + b.shape))):
        return NotImplemented
    return ufunc(as_table(a).reshape(a.shape + (1,) * b.ndim), b)


@rule_for(np.outer)
def _outer_product(a: Any, b: Any) -> Any:
    return _outer(np.multiply, np.ravel(as_array(a)), np.ravel(as_array(b)))


@rule_for(np.matmul, np.dot)
def _product(a: Any, b: Any) -> Any:
    a, b = as_array(a), as_array(b)
    work = math.prod(a.shape + b.shape[1:])
    if not ({a.ndim, b.ndim} <= {1, 2} and goes_whole(a, b, work=work)):
        return NotImplemented
    if a.shape[-1] != b.shape[0]:
        raise ValueError(f"the shapes {a.shape} and {b.shape} don't fit a matrix product")
    graph = current_graph()
    graph.trace.table_cells += work
    return stand_in(graph.compute("({} @ {})", (table_of(a), table_of(b)), shape=a.shape[:-1] + b.shape[1:]))


def _reduction(ufunc: np.ufunc) -> Callable[..., Any]:
    return _if_whole(lambda a, axis=None, *, keepdims=False: _reduce(ufunc, a, axis, keepdims))


def _accumulation(ufunc: np.ufunc) -> Callable[..., Any]:
    return _if_whole(lambda a, axis=None: _accumulate(ufunc, a.ravel() if axis is None else a, axis or 0))


def _count(a: Table, axis: Any) -> int:
    return math.prod(a.shape[each] for each in _axes(a, axis))


@rule_for(np.mean)
@_if_whole
def _mean(a: Table, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.sum(a, axis, keepdims=keepdims) / _count(a, axis)


@rule_for(np.var)
@_if_whole
def _variance(a: Table, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    squares = (a - np.mean(a, axis, keepdims=True)) ** 2
    return np.sum(squares, axis, keepdims=keepdims) / (_count(a, axis) - ddof)


@rule_for(np.std)
@_if_whole
def _deviation(a: Table, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    return np.sqrt(np.var(a, axis, ddof=ddof, keepdims=keepdims))


@rule_for(np.linalg.norm)
@_if_whole
def _norm(a: Table, *, axis: Any = None, keepdims: bool = False) -> Any:
    return np.sqrt(np.sum(a**2, axis, keepdims=keepdims))


@rule_for(np.diff)
@_if_whole
def _differences(a: Any, n: int = 1, axis: int = -1) -> Any:
    a = np.moveaxis(a, axis, -1)
    for _ in range(n):
        a = a[..., 1:] - a[..., :-1]
    return np.moveaxis(a, -1, axis)


@rule_for(np.clip)
@_if_whole
def _clip(a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    a = a.copy() if a_min is None else np.maximum(a, a_min)
    return a if a_max is None else np.minimum(a, a_max)


@rule_for(np.append)
def _append(arr: Any, values: Any, axis: int | None = None) -> Any:
    parts = [as_array(arr), as_array(values)]
    return _join(np.concatenate, parts, axis=axis)


def _filled(number: float) -> Callable[..., Any]:
    return _if_whole(lambda a: Table(np.full(a.shape, addresses_of(number))))


def _measure(function: Callable[..., Any], a: Any, *arguments: Any) -> Any:
    return function(a.addresses, *arguments) if isinstance(a, Table) else NotImplemented


def _rearrange(function: Callable[..., Any], a: Any, *arguments: Any, **options: Any) -> Any:
    takes_several = function in (np.atleast_1d, np.atleast_2d) and arguments
    if not isinstance(a, Table) or takes_several:
        return NotImplemented
    moved = function(a.addresses, *arguments, **options)
    return list(map(at_addresses, moved)) if isinstance(moved, list) else at_addresses(moved)


def _join(function: Callable[..., Any], arrays: Any, *arguments: Any, **options: Any) -> Any:
    parts = [as_array(each) for each in arrays]
    if not any(isinstance(each, Table) for each in parts) or options.keys() - {"axis"}:
        return NotImplemented
    return Table(function([addresses_of(each) for each in parts], *arguments, **options))


RULES.update(
    {
        np.sum: _reduction(np.add),
        np.prod: _reduction(np.multiply),
        np.max: _reduction(np.maximum),
        np.amax: _reduction(np.maximum),
        np.min: _reduction(np.minimum),
        np.amin: _reduction(np.minimum),
        np.any: _reduction(np.logical_or),
        np.all: _reduction(np.logical_and),
        np.cumsum: _accumulation(np.add),
        np.cumprod: _accumulation(np.multiply),
        np.zeros_like: _filled(0),
        np.empty_like: _filled(0),
        np.ones_like: _filled(1),
    }
)


def _register(rule: Callable[..., Any], names: str) -> None:
    RULES.update({getattr(np, name): partial(rule, getattr(np, name)) for name in names.split()})


_register(_measure, "shape ndim size")
_register(_rearrange, _REARRANGEMENTS)
_register(_join, "column_stack concatenate hstack stack vstack")
