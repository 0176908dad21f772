"""Whole numbers that stand for cells, so that NumPy slices, joins and overwrites long arrays at full speed.

An address is an owner's place in the trace's list, and an offset into that owner in row order. An owner is a
node, with or without a shape, or an array of plain numbers.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .graph import Graph, Node, Operand, Shape, refuse

Addresses: TypeAlias = NDArray[np.int64]
Owner: TypeAlias = Node | NDArray[np.float64]

_OFFSETS = 1 << 32
_MOST_CELLS = 5_000_000  # The language's limit on a sample's operations.


class Share(NamedTuple):
    """The cells of an array that one owner supplies."""

    owner: Owner
    places: NDArray[np.intp]  # In the array, in row order.
    offsets: Addresses


def check_size(shape: Shape) -> None:
    if math.prod(shape) > _MOST_CELLS:
        refuse(f"an array of the shape {shape} has more than the {_MOST_CELLS:,} cells that a sample can use")


def _register(graph: Graph, owner: Owner) -> int:
    graph.trace.table_cells += math.prod(owner.shape)
    graph.trace.owners.append(owner)
    return (len(graph.trace.owners) - 1) * _OFFSETS


def _spread(first: int, shape: Shape) -> Addresses:
    check_size(shape)
    return np.arange(first, first + math.prod(shape), dtype=np.int64).reshape(shape)


def address_of(graph: Graph, operand: Operand) -> int:
    """That of a number, or of a table's first cell."""
    if isinstance(operand, Node) and operand.cell is not None and operand.form in graph.trace.vectors:
        return address_of(graph, graph.trace.vectors[operand.form]) + operand.cell
    key = operand if isinstance(operand, Node) else operand.hex()
    if key not in graph.trace.addresses:
        owner = operand if isinstance(operand, Node) else np.array(operand)
        graph.trace.addresses[key] = _register(graph, owner)
    return graph.trace.addresses[key]


def node_addresses(graph: Graph, node: Node) -> Addresses:
    return _spread(address_of(graph, node), node.shape)


def number_addresses(graph: Graph, numbers: NDArray[np.generic]) -> Addresses:
    check_size(numbers.shape)
    return _spread(_register(graph, numbers.astype(np.float64, order="C")), numbers.shape)


def operand_at(graph: Graph, address: int) -> Operand:
    place, offset = divmod(address, _OFFSETS)
    owner = graph.trace.owners[place]
    if not isinstance(owner, Node):
        return float(owner.flat[offset])
    if not graph.own(owner).shape:
        return owner
    cell = graph.cell(owner, offset)
    graph.trace.addresses[cell] = address  # So cells that are put together again are found to be a table.
    return cell


def owners(graph: Graph, addresses: Addresses) -> list[Owner]:
    places = addresses // _OFFSETS
    first = int(places.flat[0])
    return [graph.trace.owners[each] for each in ([first] if (places == first).all() else np.unique(places))]


def shares(graph: Graph, addresses: Addresses) -> Iterator[Share]:
    flat = addresses.ravel()
    order = np.argsort(flat // _OFFSETS, kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(flat[order] // _OFFSETS)) + 1):
        owner = graph.trace.owners[flat[places[0]] // _OFFSETS]
        yield Share(graph.own(owner) if isinstance(owner, Node) else owner, places, flat[places] % _OFFSETS)
