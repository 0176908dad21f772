"""Functions in the model's text, for operations on tables that take a loop. A call is a formula like any."""

import numpy as np
from numpy.typing import NDArray

from .graph import Graph, Kind, Node, Operand, Shape
from .spelling import spell_zeros

COUNTERS = ("_j", "_k")


class Definition:
    """Builds a function that fills in the table `_t`, and gives it."""

    def __init__(self, graph: Graph, shape: Shape, start: Node | None = None) -> None:
        self._graph = graph
        self._shape = shape
        self._arguments: list[Operand] = []
        self._lines = [f"_t = {self.take(start) if start else spell_zeros(shape)}"]

    def take(self, operand: Operand) -> str:
        """The name by which the function reads this."""
        self._arguments.append(operand)
        return f"_a{len(self._arguments)}"

    def loop(self, passes: Shape, statement: str) -> None:
        """Runs a statement with each of COUNTERS going from 1 to its number of passes."""
        for counter, last in reversed(list(zip(COUNTERS, passes, strict=False))):
            statement = f"for {counter} in 1:{last} {{ {statement} }}"
        self._lines.append(statement)

    def call(self, kind: Kind = Kind.FORMULA) -> Node:
        names = ", ".join(f"_a{number}" for number in range(1, len(self._arguments) + 1))
        text = "\n  ".join([f"({names}) {{", *self._lines, "_t"]) + "\n}"
        known = self._graph.trace.definitions
        name = known.setdefault(text, f"_f{len(known) + 1}")
        form = f"{name}({', '.join(['{}'] * len(self._arguments))})"
        if kind is Kind.DRAW:
            return self._graph.sample(kind, form, tuple(self._arguments), self._shape)
        return self._graph.compute(form, tuple(self._arguments), shape=self._shape)


def counters(shape: Shape) -> str:
    """The indices of the cell that a loop over this shape has reached."""
    return ", ".join(COUNTERS[: len(shape)])


def progression(indices: NDArray[np.int64]) -> tuple[dict[str, int], int] | None:
    """If the indices are evenly spaced along each axis: a multiple of each counter, and a number to add."""
    terms = {}
    for axis, counter in enumerate(COUNTERS[: indices.ndim]):
        steps = np.diff(indices, axis=axis)
        terms[counter] = int(steps.flat[0]) if steps.size else 0
        if (steps != terms[counter]).any():
            return None
    return terms, int(indices.flat[0]) - sum(terms.values())
