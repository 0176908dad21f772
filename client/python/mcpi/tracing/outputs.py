"""What a function returns, as the model's results."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from . import advice
from .gather import table_shape
from .graph import Node, Output, Shape, current_graph, refuse, shape_of
from .operations import goes_whole
from .spelling import Names
from .values import as_array, is_long, operand, table_of

_MOST_RESULTS = 10_000  # The language's limit.


class Bins(NDArrayOperatorsMixin):
    """The stand-in for a histogram. It can only be returned."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.shape = node.shape

    def __repr__(self) -> str:
        return "<traced histogram>"

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        refuse(advice.WHOLE_HISTOGRAM)

    __array__ = __array_ufunc__ = __array_function__ = __getitem__ = __iter__ = _refuse


def read_outputs(returned: object) -> Iterator[Output]:
    if returned is None:
        refuse("the function returned None; return the value to estimate")
    named = returned.items() if isinstance(returned, Mapping) else [("result", returned)]
    arrays = [(f"{name}", value if isinstance(value, Bins) else as_array(value)) for name, value in named]
    if (count := sum(math.prod(cells.shape) for _, cells in arrays)) > _MOST_RESULTS:
        refuse(f"the function returns {count:,} results, and a model may have {_MOST_RESULTS:,}")
    for name, cells in arrays:
        if isinstance(cells, Bins):
            yield Output(name, (), current_graph().own(cells.node), cells.shape)
        else:
            yield from split(name, cells)


def split(name: str, cells: Any) -> Iterator[Output]:
    """A long array as one table, and anything else cell by cell."""
    if goes_whole(cells) or is_long(math.prod(cells.shape)):
        yield Output(name, (), table_of(cells, table_shape(cells.shape)), cells.shape)
    else:
        for index, cell in np.ndenumerate(np.asarray(cells, dtype=object)):
            yield Output(name, index, operand(cell))


def name_outputs(
    names: Names, results: list[Output], arguments: list[Output]
) -> tuple[dict[Output, str], dict[str, str]]:
    """The name of each in the text, and the caller's name for each name that the server gives."""
    labels = [label for each in results for _, label in _cells("", each)]
    if not labels or len(set(labels)) < len(labels):
        refuse("the function must return at least one result, and no two with the same name")
    in_text = {each: names.like(_label(each.name, each.place)) for each in (*results, *arguments)}
    return in_text, dict(cell for each, name in in_text.items() for cell in _cells(name, each))


def _cells(name: str, output: Output) -> Iterator[tuple[str, str]]:
    """The server's name for each, and the caller's."""
    for place, index in zip(_indices(shape_of(output.value)), _indices(output.shape), strict=True):
        cell = f"{name}[{','.join(str(each + 1) for each in place)}]" if place else name
        yield cell, _label(output.name, output.place + index)


def _indices(shape: Shape) -> Iterator[Shape]:
    """As np.ndindex, which is slow to start."""
    return itertools.product(*map(range, shape))


def _label(name: str, index: Shape) -> str:
    return f"{name}{list(index) if index else ''}"
