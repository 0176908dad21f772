"""What a statistic is taken of. It has a name, for a histogram's axis and for a column of `sample`."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .graph import Kind, Node, Operand, Output, Trace, current_graph, refuse
from .outputs import split
from .spelling import Names
from .values import Value, array, as_array, stand_in

_UNNAMED = "argument"


def argument(value: Any) -> Any:
    """A stand-in of the same shape, for the value in all samples at once."""
    graph, cells = current_graph(), as_array(value)
    if graph is not graph.outermost:
        refuse("a statistic can't be taken inside a while_loop; take it of what the loop gives")
    parts = list(split(_callers_name(value), cells))
    key = (cells.shape, *(part.value for part in parts))
    if key not in graph.trace.arguments:
        graph.trace.arguments[key] = {graph.record(Kind.ARGUMENT, "{}", part.value): part for part in parts}
    nodes = list(graph.trace.arguments[key])
    if len(nodes) == 1 and (nodes[0].shape or not cells.shape):
        return stand_in(nodes[0], cells.shape)
    return np.reshape(array([Value(node) for node in nodes]), cells.shape)


def _callers_name(value: object) -> str:
    """The variable that holds it in the function that asks for the statistic."""
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    variables = frame.f_locals if frame else {}
    return next((name for name, held in variables.items() if held is value), _UNNAMED)


def columns(trace: Trace, outs: Iterable[Output], reports: Iterable[Output]) -> Iterator[tuple[Node, Output]]:
    """Each argument, under a name that no other has, nor any result with another value."""
    returned = set(outs)
    binned = _binned(reports)
    names = Names(["log_weight", *(each.name for each in returned)])
    for parts in trace.arguments.values():
        if returned.issuperset(parts.values()):
            yield from parts.items()
        else:
            first, column = next(iter(parts.items()))
            name = names.unique(binned.get(first, _UNNAMED) if column.name == _UNNAMED else column.name)
            yield from ((node, part._replace(name=name)) for node, part in parts.items())


def _binned(reports: Iterable[Output]) -> dict[Operand, str]:
    """The name of each histogram, by what it bins. That stands in if no variable holds the argument."""
    return {
        report.value.operands[0]: report.name
        for report in reports
        if isinstance(report.value, Node) and report.value.form.startswith("histogram(")
    }
