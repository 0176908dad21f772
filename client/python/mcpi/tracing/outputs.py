"""What a function returns, as the model's results."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from .gather import table_shape
from .graph import Operand, Shape, refuse, shape_of
from .operations import goes_whole
from .spelling import Names
from .values import as_array, is_long, operand, table_of

_MOST_RESULTS = 10_000  # The language's limit.


class Output(NamedTuple):
    """One `out` statement."""

    label: str
    value: Operand
    shape: Shape = ()  # As it was returned, if the value is a table.


def read_outputs(returned: object) -> Iterator[Output]:
    if returned is None:
        refuse("the function returned None; return the value to estimate")
    named = returned.items() if isinstance(returned, Mapping) else [("result", returned)]
    arrays = [(f"{name}", as_array(value)) for name, value in named]
    if (count := sum(math.prod(cells.shape) for _, cells in arrays)) > _MOST_RESULTS:
        refuse(f"the function returns {count:,} results, and a model may have {_MOST_RESULTS:,}")
    for name, cells in arrays:
        if goes_whole(cells) or is_long(math.prod(cells.shape)):
            yield Output(name, table_of(cells, table_shape(cells.shape)), cells.shape)
        else:
            for index, cell in np.ndenumerate(np.asarray(cells, dtype=object)):
                yield Output(_label(name, index), operand(cell))


def name_outputs(names: Names, outputs: list[Output]) -> tuple[dict[str, Operand], dict[str, str]]:
    """The values by their names in the text, and the caller's name for each result that the server gives."""
    values, labels = {}, {}
    for output in outputs:
        name = names.like(output.label)
        values[name] = output.value
        for place, index in zip(np.ndindex(shape_of(output.value)), np.ndindex(output.shape), strict=True):
            cell = f"{name}[{','.join(str(each + 1) for each in place)}]" if place else name
            labels[cell] = _label(output.label, index)
    if not labels or len(set(labels.values())) < len(labels):
        refuse("the function must return at least one result, and no two with the same name")
    return values, labels


def _label(name: str, index: Shape) -> str:
    return f"{name}{list(index) if index else ''}"
