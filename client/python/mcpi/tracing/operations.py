"""Records an operation on stand-ins: once for each cell, or once for whole tables."""

import math
import numbers
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import advice
from .addresses import (
    check_size,
    operand_at,
    owners,
)
from .gather import gather, table_shape
from .graph import Operand, Shape, current_graph, is_condition, refuse, shape_of
from .values import (
    LONGEST_SHORT,
    Array,
    Table,
    Value,
    addresses_of,
    as_array,
    index_parts,
    is_long,
    operand,
    plain,
    stand_in,
    wrap,
)

_FEW = 16  # So few cells of a table do better in registers.


def apply(form: str, *inputs: Any, on_conditions: bool = False) -> Any:
    """An operation of the language, on numbers or on each cell of arrays."""
    whole = spread(inputs)
    if whole is None:
        return elementwise(partial(compute, form, on_conditions=on_conditions), *inputs)
    operands, shape = whole
    if on_conditions and not all(map(is_condition, operands)):
        refuse(advice.BITS)
    node = current_graph().compute(form, operands, shape=max(map(shape_of, operands)))
    return stand_in(node, shape) if node.shape else Table(np.full(shape, addresses_of(Value(node))))


def compute(form: str, *inputs: Any, element: int | None = None, on_conditions: bool = False) -> Value:
    operands = tuple(map(operand, inputs))
    if on_conditions and not all(map(is_condition, operands)):
        refuse(advice.BITS)
    return Value(current_graph().compute(form, operands, element))


def elementwise(rule: Callable[..., Any], *inputs: Any) -> Any:
    """Calls `rule` on the inputs' elements, with `element` their position, or None if there is no array."""
    if all(isinstance(each, Value | float | int) for each in inputs):
        return rule(*inputs, element=None)
    cells = np.broadcast(*map(plain, inputs))
    result = np.empty(cells.shape, object)
    for element, operands in enumerate(cells):
        result.flat[element] = rule(*operands, element=element if cells.ndim else None)
    return wrap(result)


def spread(inputs: tuple[Any, ...], shape: Shape | None = None) -> tuple[tuple[Operand, ...], Shape] | None:
    """If an operation on each cell goes whole: its operands, as numbers and like tables, and its shape."""
    if shape is None and all(isinstance(each, Value | float | int) for each in inputs):
        return None
    arrays = [as_array(each) for each in inputs]
    shape = np.broadcast_shapes(*(each.shape for each in arrays)) if shape is None else shape
    if not math.prod(shape) or not goes_whole(*arrays, work=math.prod(shape)):
        return None
    check_size(shape)

    def spread_one(cells: Any) -> Operand:
        addresses = addresses_of(cells)
        everywhere = np.broadcast_to(addresses, shape)
        if (addresses == addresses.flat[0]).all():
            return operand_at(current_graph(), int(addresses.flat[0]))
        return gather(current_graph(), everywhere.reshape(table_shape(shape)))

    return tuple(map(spread_one, arrays)), shape


def goes_whole(*arrays: Any, work: int = 0) -> bool:
    """Whether to record an operation on these once, and not for each cell. `work` counts its steps."""
    sizes = [math.prod(each.shape) for each in arrays]
    has_table = any(isinstance(each, Table) and each.size > _FEW for each in arrays)
    if not all(sizes) or not (is_long(max([work, *sizes])) or has_table):
        return False
    return all(size <= LONGEST_SHORT or not _is_loose(each) for each, size in zip(arrays, sizes, strict=True))


def _is_loose(cells: Any) -> bool:
    """Whether it was made a cell at a time. It stays so, and the loop that made it can do the rest too."""
    if isinstance(cells, Table):
        return len(owners(current_graph(), cells.addresses)) > LONGEST_SHORT
    return cells.dtype == object and sum(isinstance(each, Value) for each in cells.flat) > LONGEST_SHORT


def look_up(cells: Any, index: Any) -> Any:
    """Takes the plain parts of the index first, and is left with a row or a cell to read."""
    graph = current_graph()
    if isinstance(index, Value) and isinstance(cells, Array) and cells.ndim == 1 and not is_long(cells.size):
        return compute("{}[{} + 1]", Value(graph.table(tuple(map(operand, plain(cells))))), index)
    parts = index_parts(index)
    drawn = [part for part in parts if isinstance(part, Value)]
    if not all(isinstance(part, Value | slice | numbers.Integral) for part in parts):
        refuse(advice.INDEX)
    left = addresses_of(cells)[tuple(slice(None) if isinstance(part, Value) else part for part in parts)]
    if left.ndim > 2:
        refuse(advice.INDEX)
    kept = [part for part in parts if not isinstance(part, numbers.Integral)]
    table = gather(graph, left.T if isinstance(kept[0], slice) else left)
    form = f"{{}}[{', '.join(['{} + 1'] * len(drawn))}]"
    return stand_in(graph.compute(form, (table, *map(operand, drawn)), shape=table.shape[len(drawn) :]))
