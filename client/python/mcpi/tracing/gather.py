"""Makes a table of the language from the cells at some addresses."""

import hashlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .addresses import Addresses, Share, operand_at, shares
from .definitions import Definition, counters, progression
from .graph import Graph, Node, Operand, Rank, Shape, is_condition
from .spelling import spell_sum, spell_zeros
from .ufuncs import WHERE

_MOST_IN_TEXT = 64  # Longer constant arrays are sent as data, and longer lists of cells are copied in loops.


def table_shape(shape: Shape) -> Shape:
    """The vector or matrix that holds an array's cells in the same order."""
    *outer, last = [length for length in shape if length != 1] or [1]
    return (math.prod(outer), last) if outer else (last,)


def gather(graph: Graph, addresses: Addresses) -> Node:
    """`addresses` has one or two dimensions, and so has the table."""
    parts = list(shares(graph, addresses))
    owner = parts[0].owner
    if len(parts) == 1 and not isinstance(owner, Node) and 1 < owner.size < addresses.size:
        owner = _constant(graph, owner.ravel())  # The server makes the repeats, since data have a limit.
        parts = [parts[0]._replace(owner=owner)]
    if not any(isinstance(part.owner, Node) for part in parts):
        return _constant(graph, _numbers(parts, addresses.shape))

    if len(parts) == 1 and isinstance(owner, Node) and owner.shape:
        table = _view(graph, owner, parts[0].offsets.reshape(addresses.shape))
        table = table or _copy(graph, addresses, parts)
    elif addresses.size <= _MOST_IN_TEXT:
        cells = [operand_at(graph, each) for each in addresses.ravel().tolist()]
        table = _literal(graph, cells, addresses.shape)
    else:
        table = _copy(graph, addresses, parts)
    table.holds_conditions = all(map(_holds_conditions, parts))
    return table


def _holds_conditions(part: Share) -> bool:
    if isinstance(part.owner, Node):
        return is_condition(part.owner)
    return bool(np.isin(part.owner.ravel()[part.offsets], (0, 1)).all())


def _numbers(parts: list[Share], shape: Shape) -> NDArray[np.float64]:
    """The plain numbers among the cells, with 0 for the others."""
    numbers = np.zeros(math.prod(shape))
    for part in parts:
        if not isinstance(part.owner, Node):
            numbers[part.places] = part.owner.ravel()[part.offsets]
    return numbers.reshape(shape)


def _constant(graph: Graph, numbers: NDArray[np.float64]) -> Node:
    shape = numbers.shape
    if numbers.size <= _MOST_IN_TEXT:
        table = _literal(graph, numbers.ravel().tolist(), shape)
    elif (numbers == numbers.flat[0]).all():
        table = graph.compute(f"({spell_zeros(shape)} + {{}})", (float(numbers.flat[0]),), shape=shape)
    else:
        table = _data(graph, np.where(np.isfinite(numbers), numbers, 0))
        for special in np.unique(numbers[~np.isfinite(numbers)]).tolist():  # Data must be finite.
            places = _data(graph, np.isnan(numbers) if math.isnan(special) else numbers == special)
            table = graph.compute(WHERE, (places, special, table), shape=shape)
    table.holds_conditions = bool(((numbers == 0) | (numbers == 1)).all())
    return table


def _data(graph: Graph, array: NDArray[Any]) -> Node:
    """An array that a function uses again, as in each pass of a loop, is sent once."""
    numbers = np.ascontiguousarray(array, np.float64)
    key = (numbers.shape, hashlib.sha256(numbers.data).digest())
    if key not in graph.trace.data:
        node = graph.outermost.input(f"_data{len(graph.trace.data) + 1}", Rank(), numbers.shape)
        graph.trace.data[key] = node, numbers
    return graph.trace.data[key][0]


def _literal(graph: Graph, cells: Sequence[Operand], shape: Shape) -> Node:
    form = "{}"
    for length in reversed(shape):
        form = f"[{', '.join([form] * length)}]"
    return graph.compute(form, tuple(cells), shape=shape)


def _view(graph: Graph, table: Node, offsets: Addresses) -> Node | None:
    """The table itself, its transpose or a row, if that is what the offsets pick."""
    whole = np.arange(math.prod(table.shape)).reshape(table.shape)
    if np.array_equal(offsets, whole):
        return table
    if whole.ndim == 1:
        return None
    if np.array_equal(offsets, whole.T):
        return graph.compute("transpose({})", (table,), shape=offsets.shape)
    row = int(offsets.flat[0]) // table.shape[1]
    if np.array_equal(offsets, whole[row]):
        return graph.compute("{}[{}]", (table, row + 1.0), shape=offsets.shape)
    return None


def _copy(graph: Graph, addresses: Addresses, parts: list[Share]) -> Node:
    """Starts from the plain numbers, and has a loop for each table, and one for all single values."""
    shape = addresses.shape
    nodes = [(part.owner, part.places, part.offsets) for part in parts if isinstance(part.owner, Node)]
    sources = [each for each in nodes if each[0].shape]
    if singles := sorted((each for each in nodes if not each[0].shape), key=lambda each: each[1][0]):
        listed = _literal(graph, [node for node, _, _ in singles], (len(singles),))
        if listed.shape == shape:
            return listed
        places = np.concatenate([places for _, places, _ in singles])
        offsets = np.repeat(np.arange(len(singles)), [len(places) for _, places, _ in singles])
        sources.append((listed, np.sort(places), offsets[np.argsort(places)]))

    numbers = _numbers(parts, shape)
    function = Definition(graph, shape, _constant(graph, numbers) if numbers.any() else None)
    for source, places, offsets in sources:
        passes = _passes(places, shape)
        target = _indices(graph, function, places.reshape(passes), shape, movable=False)
        name = function.take(source)
        read = _indices(graph, function, offsets.reshape(passes), source.shape, movable=True)
        function.loop(passes, f"_t[{target}] = {name}[{read}]")
    return function.call()


def _passes(places: NDArray[np.intp], shape: Shape) -> Shape:
    """Two loops cover a block of a matrix, and one covers anything else."""
    block = tuple(len(np.unique(indices)) for indices in np.unravel_index(places, shape))
    return block if math.prod(block) == len(places) else places.shape


def _indices(graph: Graph, function: Definition, offsets: Addresses, shape: Shape, *, movable: bool) -> str:
    """How a loop reaches these cells of a table.

    A movable start is an argument, so that x[:, 0], x[:, 1] and so on are calls of one function.
    """

    def spell(terms: dict[str, int], start: int) -> str:
        return spell_sum(terms | {function.take(float(start)): 1}) if movable else spell_sum(terms, start)

    axes = [progression(indices + 1) for indices in np.unravel_index(offsets, shape)]
    if all(axes):
        return ", ".join(spell(*axis) for axis in axes if axis)
    even = progression(offsets)
    offset = spell(*even) if even else f"{function.take(_data(graph, offsets))}[{counters(offsets.shape)}]"
    if len(shape) == 1:
        return f"{offset} + 1"
    return f"floor(({offset}) / {shape[1]}) + 1, mod({offset}, {shape[1]}) + 1"
