"""The record of a function's operations, on numbers and on the language's tables."""

import enum
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import TraceError
from . import advice
from .spelling import Names
from .ufuncs import COMPARISONS, WHERE

if TYPE_CHECKING:
    from .draw_names import DrawLog

Shape: TypeAlias = tuple[int, ...]

_CONDITIONS = {*COMPARISONS.values(), "bernoulli({})"}


class Kind(enum.Enum):
    INPUT = enum.auto()  # A name, or with `cell` one of its cells. It needs no statement.
    FORMULA = enum.auto()
    TABLE = enum.auto()
    DRAW = enum.auto()
    OVER = enum.auto()  # The statement that declares a variable of integration.
    WHILE = enum.auto()  # Its operands are its variables' first values, and then all else that it reads.
    ASSERT = enum.auto()
    WEIGHT = enum.auto()  # The statement log_weight.
    ARGUMENT = enum.auto()  # Its operand in all samples at once, for a statistic to take.


TAKES_COORDINATES = (Kind.DRAW, Kind.OVER, Kind.WHILE)
HAS_NO_VALUE = (Kind.OVER, Kind.ASSERT, Kind.WEIGHT)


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
    shape: Shape = ()  # Of a table that operations take whole.
    holds_conditions: bool = False  # Though its form is not a comparison.
    body: "Body | None" = None
    is_statistic: bool = False  # It has one value for the whole run, and belongs in a report.
    variable: str = ""  # For Sobol' indices: the one that a draw must be assigned to.


Operand: TypeAlias = Node | float


class Body(NamedTuple):
    """One pass of a `while`."""

    graph: "Graph"
    updates: dict[str, Operand]  # What each of the loop's variables holds after it.


class Output(NamedTuple):
    """A value or a table that the caller knows by a name: a result, or the argument of a statistic."""

    name: str
    place: Shape  # Its index, if it is one cell of a short array.
    value: Operand
    shape: Shape = ()  # As the caller had it, if the value is a table.


class Purpose(NamedTuple):
    """What is asked of a model that changes how it is best written."""

    derivatives: bool = False
    sensitivity: bool = False


@dataclass(eq=False)
class Trace:
    """What a function's graph shares with those of its loops' bodies."""

    uses_tables: bool  # If not, even the longest array is recorded cell by cell.
    purpose: Purpose = field(default_factory=Purpose)
    names: Names = field(default_factory=Names)
    refusal: TraceError | None = None  # The latest, as NumPy or the function may catch it.
    lone_statistics: list[tuple[str, Operand]] = field(default_factory=list)  # Such as np.mean(z).
    arguments: dict[object, dict[Node, Output]] = field(default_factory=dict)  # See arguments.py.
    data: dict[object, tuple[Node, NDArray[np.float64]]] = field(default_factory=dict)  # Constant arrays.
    definitions: dict[str, str] = field(default_factory=dict)  # Each function's name, by the rest of it.
    vectors: dict[str, Node] = field(default_factory=dict)  # The short inputs, whole, by name.
    owners: list[Node | NDArray[np.float64]] = field(default_factory=list)  # See addresses.py.
    addresses: dict[object, int] = field(default_factory=dict)
    table_cells: int = 0  # About the operations that it would take to go cell by cell.
    took_a_table_apart: bool = False
    has_outer_change: bool = False  # See outer_changes.py.
    has_seamless_form: bool = False  # See seamless.py.
    variables: dict[str, str] = field(default_factory=dict)  # The caller's name for each input of the text.
    draws: "DrawLog | None" = None  # For Sobol' indices.


_current: ContextVar["Graph | None"] = ContextVar("graph", default=None)


class Graph:
    def __init__(self, trace: Trace, outer: "Graph | None" = None) -> None:
        self.trace = trace
        self.outermost: Graph = outer.outermost if outer else self
        self._outer = outer
        self._nodes: list[Node] = []
        self._computed: dict[tuple[object, ...], Node] = {}
        self._tables: dict[tuple[Operand, ...], Node] = {}
        self._cells: dict[tuple[Node, int], Node] = {}
        self._coordinates: int = outer._coordinates + 1 if outer else 0

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def own(self, node: Node) -> Node:
        """Refuses a node of another trace, or of a loop's body that has ended."""
        if node.graph is self:
            return node
        return self._outer.own(node) if self._outer else refuse(advice.STALE)

    def now(self) -> Rank:
        """The rank of what must follow every draw so far."""
        return Rank(self._coordinates)

    def input(self, name: str, rank: Rank, shape: Shape = ()) -> Node:
        return Node(self, Kind.INPUT, name, (), rank, shape=shape)

    def input_cells(self, name: str, size: int, rank: Rank) -> tuple[Node, ...]:
        cells = tuple(Node(self, Kind.INPUT, name, (), rank, cell) for cell in range(size))
        self._tables[cells] = self.input(name, rank)
        self.trace.vectors[name] = self.input(name, rank, (size,))
        return cells

    def table(self, cells: tuple[Operand, ...]) -> Node:
        """The input that these are the cells of, or else a new table."""
        form = f"[{', '.join(['{}'] * len(cells))}]"
        return self._tables.get(cells) or self.compute(form, cells, kind=Kind.TABLE)

    def cell(self, table: Node, offset: int) -> Node:
        """The cell of a table that is `offset` after its first, in row order."""
        if (table, offset) not in self._cells:
            if table.kind is Kind.INPUT and len(table.shape) == 1:
                cell = Node(table.graph, Kind.INPUT, table.form, (), table.rank, offset)
            else:
                place = divmod(offset, table.shape[1]) if len(table.shape) == 2 else (offset,)
                form = f"{{}}[{', '.join(['{}'] * len(place))}]"
                cell = self.compute(form, (table, *(index + 1.0 for index in place)), offset)
            cell.holds_conditions = is_condition(table)
            self._cells[table, offset] = cell
        return self._cells[table, offset]

    def compute(
        self,
        form: str,
        operands: tuple[Operand, ...],
        element: int | None = None,
        kind: Kind = Kind.FORMULA,
        shape: Shape = (),
    ) -> Node:
        """An operation that is asked for twice is recorded once.

        Not so across an array's elements, where numbers that happen to be equal would break up a loop.
        """
        key = (form, element, *(each if isinstance(each, Node) else each.hex() for each in operands))
        if key not in self._computed:
            rank = max((each.rank for each in operands if isinstance(each, Node)), default=Rank())
            rank = rank if element is None else rank.at(element)
            node = self._computed[key] = self._add(kind, form, operands, rank, shape)
            node.holds_conditions = form == WHERE and all(map(is_condition, operands[1:]))
        return self._computed[key]

    def sample(self, kind: Kind, form: str, operands: tuple[Operand, ...], shape: Shape = ()) -> Node:
        """A draw, a variable of integration or a loop. These keep their order, and so their coordinates."""
        self._coordinates += 1
        return self._add(kind, form, operands, self.now(), shape)

    def record(self, kind: Kind, form: str, operand: Operand) -> Node:
        """An operation that counts each time that it is asked for."""
        rank = operand.rank if isinstance(operand, Node) else Rank()
        return self._add(kind, form, (operand,), rank, shape_of(operand))

    def borrowed(self, results: Collection[Operand]) -> list[Node]:
        """What a loop's body, which gives these results, reads from outside the loop."""
        read = [*results, *(each for node in self.schedule(results) for each in node.operands)]
        return [each for each in dict.fromkeys(read) if isinstance(each, Node) and each.graph is not self]

    def schedule(self, results: Iterable[Operand]) -> list[Node]:
        """The statements that the results need, in the order to run them."""
        return sorted(self.needed(results), key=lambda node: node.rank)

    def needed(self, results: Iterable[Operand]) -> list[Node]:
        """What the results need, with every draw, check and weight, in the order that they were recorded."""
        needed = {each for each in results if isinstance(each, Node)}
        for node in reversed(self._nodes):
            if node in needed or node.kind in TAKES_COORDINATES or node.kind in HAS_NO_VALUE:
                needed.add(node)
                needed.update(each for each in node.operands if isinstance(each, Node))
        return [node for node in self._nodes if node in needed]

    def _add(self, kind: Kind, form: str, operands: tuple[Operand, ...], rank: Rank, shape: Shape) -> Node:
        node = Node(self, kind, form, operands, rank, None, shape, is_statistic=kind is Kind.ARGUMENT)
        if self.trace.arguments and any(map(is_statistic, operands)):
            if kind is Kind.ARGUMENT:
                refuse(advice.NESTED_STATISTIC)
            if kind not in (Kind.FORMULA, Kind.TABLE) or any(map(varies, operands)):
                refuse(advice.MIXED_STATISTIC)
            node.is_statistic = True
        self._nodes.append(node)
        return node


def shape_of(operand: Operand) -> Shape:
    return operand.shape if isinstance(operand, Node) else ()


def is_condition(operand: Operand) -> bool:
    """Whether it can only be 0 or 1."""
    if isinstance(operand, Node):
        return operand.holds_conditions or operand.form in _CONDITIONS
    return operand in (0, 1)


def is_statistic(operand: Operand) -> bool:
    return isinstance(operand, Node) and operand.is_statistic


def varies(operand: Operand) -> bool:
    """Whether it can differ from sample to sample, as a number, a param or a statistic can't."""
    return isinstance(operand, Node) and operand.rank.coordinate > 0 and not operand.is_statistic


def is_tracing() -> bool:
    return _current.get() is not None


def current_graph() -> Graph:
    graph = _current.get()
    if graph is None:
        refuse(
            "draws, statistics, traced values and mcpi.stats work only inside a function that mcpi.integrate "
            "is given; outside one, use NumPy and scipy.stats"
        )
    return graph


def refuse(cure: str) -> NoReturn:
    error = TraceError(cure)
    if graph := _current.get():
        graph.trace.refusal = error
    raise error
