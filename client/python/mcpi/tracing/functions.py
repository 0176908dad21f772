"""Functions that the language has for tables of any length: sorting, interpolation, look-ups, Cholesky's."""

import math
from functools import partial
from typing import Any

import numpy as np

from .definitions import Definition, counters
from .dispatch import rule_for
from .gather import table_shape
from .graph import Node, current_graph, refuse, shape_of, varies
from .operations import elementwise, spread
from .tables import along, by_rows
from .values import Table, Value, array, as_array, at_addresses, operand, stand_in, table_of, zeros


def _at_points(form: str, points: tuple[Any, ...], tables: tuple[Node, ...]) -> Any:
    """A function of some numbers and then some tables, for numbers or for each cell of arrays of them."""
    graph = current_graph()

    def one(*cells: Any, element: int | None) -> Value:
        return Value(graph.compute(form, (*map(operand, cells), *tables), element))

    whole = spread(points)
    if whole is None:
        return elementwise(one, *points)
    operands, shape = whole
    passes = table_shape(shape)
    function = Definition(graph, passes)
    cells = [function.take(each) + (f"[{counters(passes)}]" if shape_of(each) else "") for each in operands]
    function.loop(passes, f"_t[{counters(passes)}] = {form.format(*cells, *map(function.take, tables))}")
    return stand_in(function.call(), shape)


def vector(name: str, values: Any) -> Node:
    cells = as_array(values)
    if cells.ndim != 1 or not cells.size:
        raise ValueError(f"{name} must have one dimension and not be empty, but has the shape {cells.shape}")
    return table_of(cells)


@rule_for(np.interp)
def _interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None) -> Any:
    if period is not None:
        refuse("np.interp can't be traced with a period; give it x % period, and knots from 0 to the period")
    knots, heights = vector("xp", xp), vector("fp", fp)
    if knots.shape != heights.shape:
        raise ValueError(f"xp has {knots.shape[0]} values, and fp has {heights.shape[0]}")
    result = _at_points("interp({}, {}, {})", (x,), (knots, heights))
    if left is not None:
        result = np.where(np.less(x, as_array(xp)[0]), left, result)
    return result if right is None else np.where(np.greater(x, as_array(xp)[-1]), right, result)


def interp2(x: Any, y: Any, xs: Any, ys: Any, values: Any) -> Any:
    """Bilinear interpolation, where values[i, j] is the value at xs[i], ys[j].

    The knots must rise, and the surface is level past their ends. `x` and `y` may be arrays.
    """
    rows, columns, surface = vector("xs", xs), vector("ys", ys), as_array(values)
    if surface.shape != rows.shape + columns.shape:
        raise ValueError(
            f"the values have the shape {surface.shape}, and xs by ys is {rows.shape + columns.shape}"
        )
    return _at_points("interp2({}, {}, {}, {}, {})", (x, y), (rows, columns, table_of(surface)))


@rule_for(np.take)
def _take(a: Any, indices: Any, axis: int | None = None) -> Any:
    cells, places = as_array(a), as_array(indices)
    is_drawn = any(isinstance(each, Value) for each in places.flat) if type(places) is np.ndarray else True
    if not is_drawn and isinstance(cells, Table):
        return at_addresses(np.take(cells.addresses, indices, axis))
    if not is_drawn or (axis is not None and cells.ndim > 1):
        return NotImplemented
    return _at_points("{1}[{0} + 1]", (places,), (table_of(cells, (-1,)),))


@rule_for(np.sort)
def _sort(a: Any, axis: int | None = -1, kind: str | None = None, *, stable: bool | None = None) -> Any:
    """Equal numbers can't be told apart, so every kind of sort is the same."""
    cells = np.ravel(a) if axis is None else as_array(a)
    return along(cells, axis or 0, partial(by_rows, "sort")) if math.prod(cells.shape) else array(cells)


@rule_for(np.linalg.cholesky)
def _cholesky(a: Any, *, upper: bool = False) -> Any:
    cells = as_array(a)
    if cells.ndim != 2 or cells.shape[0] != cells.shape[1] or not cells.size:
        refuse(f"np.linalg.cholesky can be traced for one square matrix, and not the shape {cells.shape}")
    matrix = table_of(cells)
    if varies(matrix):
        factor = _factor_in_each_sample(array(cells))
    else:
        factor = stand_in(current_graph().compute("cholesky({})", (matrix,), shape=matrix.shape))
    return factor.T if upper else factor


def _factor_in_each_sample(matrix: Any) -> Any:
    """The language's cholesky is worked out before the run, and so can't take a drawn matrix."""
    factor = zeros(matrix.shape)
    for j in range(len(matrix)):
        column = matrix[j:, j] - factor[j:, :j] @ factor[j, :j] if j else matrix[:, 0]
        factor[j:, j] = column / np.sqrt(column[0])
    return factor
