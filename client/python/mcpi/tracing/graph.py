"""The record of a function's scalar operations."""

import enum
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple, NoReturn, TypeAlias

from ..errors import TraceError
from .spelling import Names


class Kind(enum.Enum):
    INPUT = enum.auto()  # A name, or with `cell` one of its cells. It needs no statement.
    FORMULA = enum.auto()
    TABLE = enum.auto()
    DRAW = enum.auto()
    OVER = enum.auto()  # The statement that declares a variable of integration.


class Rank(NamedTuple):
    """Where an operation goes in the model: never before its operands, and otherwise as early as it can.

    NumPy code applies one operation to every element before it starts the next. In order of rank, all that
    follows from one draw or element comes together, so the model can loop once and store no array.
    """

    coordinate: int = 0  # The last that it depends on.
    sweep: int = 0  # An array operation that needs a later element, as x - x.mean() does, starts another.
    element: int = 0

    def at(self, element: int) -> "Rank":
        return Rank(self.coordinate, self.sweep + (self.element > element), element)


@dataclass(eq=False, repr=False, slots=True)  # A repr would spell out every path through the operands.
class Node:
    graph: "Graph"
    kind: Kind
    form: str  # Its text, with {} for each operand.
    operands: tuple["Operand", ...]
    rank: Rank
    cell: int | None = None  # From 0.


Operand: TypeAlias = Node | float

_current: ContextVar["Graph | None"] = ContextVar("graph", default=None)


class Graph:
    def __init__(self) -> None:
        self.names = Names()
        self.refusal: TraceError | None = None  # The latest, as NumPy or the function may catch it.
        self.lone_statistics: list[tuple[str, Operand]] = []  # Such as np.mean(z), by name and value.
        self._nodes: list[Node] = []
        self._computed: dict[tuple[object, ...], Node] = {}
        self._tables: dict[tuple[Operand, ...], Node] = {}
        self._coordinates = 0

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def input(self, name: str, rank: Rank) -> Node:
        return Node(self, Kind.INPUT, name, (), rank)

    def input_cells(self, name: str, size: int, rank: Rank) -> tuple[Node, ...]:
        cells = tuple(Node(self, Kind.INPUT, name, (), rank, cell) for cell in range(size))
        self._tables[cells] = self.input(name, rank)
        return cells

    def table(self, cells: tuple[Operand, ...]) -> Node:
        """The input that these are the cells of, or else a new table."""
        form = f"[{', '.join(['{}'] * len(cells))}]"
        return self._tables.get(cells) or self.compute(form, cells, kind=Kind.TABLE)

    def compute(
        self, form: str, operands: tuple[Operand, ...], element: int | None = None, kind: Kind = Kind.FORMULA
    ) -> Node:
        """An operation that is asked for twice is recorded once.

        Not so across an array's elements, where numbers that happen to be equal would break up a loop.
        """
        key = (form, element, *(each if isinstance(each, Node) else each.hex() for each in operands))
        if key not in self._computed:
            rank = max((each.rank for each in operands if isinstance(each, Node)), default=Rank())
            rank = rank if element is None else rank.at(element)
            self._computed[key] = self._add(kind, form, operands, rank)
        return self._computed[key]

    def sample(self, kind: Kind, form: str, operands: tuple[Operand, ...]) -> Node:
        """A draw or a variable of integration. These keep their order, and so their coordinates."""
        self._coordinates += 1
        return self._add(kind, form, operands, Rank(self._coordinates))

    def schedule(self, results: Iterable[Operand]) -> list[Node]:
        """The statements that the results need, with every draw, in the order in which to run them."""
        needed = {each for each in results if isinstance(each, Node)}
        for node in reversed(self._nodes):
            if node in needed or node.kind in (Kind.DRAW, Kind.OVER):
                needed.add(node)
                needed.update(each for each in node.operands if isinstance(each, Node))
        return sorted((node for node in self._nodes if node in needed), key=lambda node: node.rank)

    def _add(self, kind: Kind, form: str, operands: tuple[Operand, ...], rank: Rank) -> Node:
        self._nodes.append(Node(self, kind, form, operands, rank))
        return self._nodes[-1]


def varies(operand: Operand) -> bool:
    """Whether it can differ from sample to sample, as a number or a param can't."""
    return isinstance(operand, Node) and operand.rank.coordinate > 0


def current_graph() -> Graph:
    graph = _current.get()
    if graph is None:
        refuse("draws and traced values exist only inside a function that mcpi.integrate is given")
    return graph


def refuse(advice: str) -> NoReturn:
    error = TraceError(advice)
    if graph := _current.get():
        graph.refusal = error
    raise error
