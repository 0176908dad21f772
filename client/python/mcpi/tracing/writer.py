"""Writes a graph's statements in the model language."""

import bisect
import itertools
import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from .graph import HAS_NO_VALUE, TAKES_COORDINATES, Body, Graph, Kind, Node, Operand, refuse, shape_of
from .loops import Cells, Invariant, Loop, LoopFinder, Recent, Rule, is_long_list
from .spelling import spell_number, spell_sum, spell_zeros

NUMBERS = "_numbers"  # The data table for runs of plain numbers that would crowd the text.

_LONGEST_INLINE = 60  # Characters. It also keeps brackets far from the language's limit on nesting.
_LONGEST_INLINE_TABLE = 250  # A table with a name is stored, where one inside a formula need not be.
_MOST_NUMBERS_IN_TEXT = 2000
_MOST_LINES = 10_000  # Each holds an operation or more, and this is the language's limit on those.


def bare(text: str) -> str:
    """A form that starts with a bracket is all inside it."""
    return text[1:-1] if text.startswith("(") else text


@dataclass
class Page:
    """What the writers of a function and of its loops' bodies share."""

    texts: dict[Node, str] = field(default_factory=dict)  # How to read each value, once it is written.
    numbers: list[float] = field(default_factory=list)  # To send as NUMBERS.
    numbers_in_text: int = 0


class Writer:
    """Gives `lines`, and a way to `read` each of the `results` once those have run."""

    def __init__(self, graph: Graph, results: Collection[Operand], page: Page) -> None:
        self.lines: list[str] = []
        self._names = graph.trace.names
        self._page = page
        self._texts = page.texts
        self._statements = graph.schedule(results)
        self._columns: dict[Node, str] = {}  # The tables that loops fill, by their first node.
        self._places: dict[Operand, tuple[str, int]] = {}  # Where in those each value is, from 0.
        self._drawing: set[Operand] = set()  # Those whose text has a draw in it.
        self._draws = [at for at, node in enumerate(self._statements) if node.kind in TAKES_COORDINATES]
        self._must_name = {each for node in self._statements for each in _read_by_name(node)}

        self._uses: Counter[Operand] = Counter()
        self._last_use: dict[Operand, int] = {}
        for position, operands in enumerate([*(node.operands for node in self._statements), results]):
            for operand in operands:
                self._uses[operand] += 1
                self._last_use[operand] = position

        position = 0
        for block in LoopFinder(self._statements, self._last_use).blocks():
            if isinstance(block, Loop):
                self._loop(block)
            else:
                self._statement(block, position)
            position = block.end if isinstance(block, Loop) else position + 1
            if len(self.lines) > _MOST_LINES:
                refuse(
                    f"the function has more than {_MOST_LINES:,} operations that don't repeat as a simple "
                    "loop; make every pass do the same, give data in `params`, or write the model as text"
                )

    def read(self, operand: Operand) -> str:
        if not isinstance(operand, Node):
            return spell_number(operand)
        if operand.kind is Kind.INPUT:
            return operand.form if operand.cell is None else f"{operand.form}[{operand.cell + 1}]"
        return self._texts[operand]

    def _assign(self, text: str, lines: list[str]) -> str:
        name = self._names.temporary()
        lines.append(f"{name} = {bare(text)}")
        return name

    def _named(self, node: Node, text: str, lines: list[str]) -> str:
        """The server names a draw after the variable that it is assigned to. Others may overwrite that."""
        if not node.variable:
            return text
        lines.append(f"{node.variable} = {bare(text)}")
        return node.variable

    def _inlines(self, node: Node, position: int, text: str) -> bool:
        """Whether to write it where it is used. A table's draw can go there if it passes no other draw."""
        longest = _LONGEST_INLINE_TABLE if node.shape else _LONGEST_INLINE
        if node.variable or self._uses[node] != 1 or len(text) > longest or node in self._must_name:
            return False
        if node.kind is Kind.FORMULA and self._drawing.isdisjoint(node.operands):
            return True
        if node.kind is not Kind.FORMULA and not node.shape:
            return False
        following = bisect.bisect_right(self._draws, position)
        if following < len(self._draws) and self._draws[following] <= self._last_use[node]:
            return False
        self._drawing.add(node)
        return True

    def _statement(self, node: Node, position: int) -> None:
        if node.body:
            self._while(node, node.body)
        elif is_long_list(node):
            self._texts[node] = self._long_list(node.operands)
        else:
            text = self._named(node, node.form.format(*map(self.read, node.operands)), self.lines)
            if node.kind in HAS_NO_VALUE:
                self.lines.append(text)
            else:
                inlines = self._inlines(node, position, text)
                self._texts[node] = text if inlines else self._assign(text, self.lines)

    def _long_list(self, cells: tuple[Operand, ...]) -> str:
        """Copies each stretch that a loop has filled with a loop."""

        def source(index: int) -> tuple[str, int] | None:
            table, place = self._places.get(cells[index], ("", 0))
            return (table, place - index) if table else None

        name = self._assign(spell_zeros((len(cells),)), self.lines)
        for found, stretch in itertools.groupby(range(len(cells)), source):
            indices = list(stretch)
            if found and len(indices) > 1:
                cell = _cell(found[0], found[1], 1)
                self.lines.append(f"for _i in {indices[0] + 1}:{indices[-1] + 1} {{ {name}[_i] = {cell} }}")
            else:
                self.lines += [f"{name}[{index + 1}] = {bare(self.read(cells[index]))}" for index in indices]
        return name

    def _while(self, loop: Node, body: Body) -> None:
        names = list(body.updates)
        firsts = zip(names, loop.operands, strict=False)
        self.lines += [f"{name} = {bare(self.read(first))}" for name, first in firsts]
        inner = Writer(body.graph, body.updates.values(), self._page)
        updates = [bare(inner.read(value)) for value in body.updates.values()]
        late = []  # A variable keeps its value until all that read it have theirs.
        for index, (name, text) in enumerate(zip(names, updates, strict=True)):
            if any(re.search(rf"\b{name}\b", later) for later in updates[index + 1 :]):
                late.append(f"{name} = {self._assign(text, inner.lines)}")
            else:
                inner.lines.append(f"{name} = {text}")
        self.lines += [loop.form, *(f"  {line}" for line in [*inner.lines, *late]), "}"]

    def _loop(self, loop: Loop) -> None:
        body: list[str] = []
        texts: list[str] = []  # How the body reads each of its own statements.
        delayed: list[tuple[list[str], int]] = []  # The variables that hand a statement's value down.
        rules = [rule for each in loop.rules for rule in each if isinstance(rule, Recent)]
        lagged = {rule.slot for rule in rules if rule.lag}

        def read(rule: Rule, operands: tuple[Operand, ...], indexes: bool) -> str:
            if not isinstance(rule, Recent):
                return (_counted(operands) if indexes else None) or self._read_from_outside(rule, operands)
            if rule.lag == 0:
                return texts[rule.slot]
            names = [self._assign(self.read(each), self.lines) for each in operands[: rule.lag]]
            delayed.append((names, rule.slot))
            return names[0]

        for slot, its_rules in enumerate(loop.rules):
            column = loop.column(self._statements, slot)
            operands = zip(*(node.operands for node in column), strict=True)
            indexes = itertools.repeat(any(map(shape_of, column[0].operands)))
            text = self._named(
                column[0], column[0].form.format(*map(read, its_rules, operands, indexes)), body
            )
            escapes = [self._last_use.get(node, 0) >= loop.end for node in column]
            if column[0].kind in HAS_NO_VALUE:
                body.append(text)
            elif any(escapes) or slot in lagged or not self._inlines(column[0], loop.start + slot, text):
                text = self._assign(text, body)
            texts.append(text)
            self._keep(column, escapes, text, body)

        for names, slot in delayed:
            body += [
                f"{name} = {newer}" for name, newer in zip(names, [*names[1:], texts[slot]], strict=True)
            ]
        self.lines += [f"for _i in 1:{loop.passes} {{", *(f"  {line}" for line in body), "}"]

    def _keep(self, column: list[Node], escapes: list[bool], name: str, body: list[str]) -> None:
        """Makes a statement's values last beyond its loop, if they are read there."""
        shape = column[0].shape
        if any(escapes[:-1]):
            table = self._columns[column[0]] = self._assign(spell_zeros((len(column), *shape)), self.lines)
            body.append(f"{table}[_i] = {name}")
            self._texts.update((node, f"{table}[{index}]") for index, node in enumerate(column, 1))
            self._places.update((node, (table, index)) for index, node in enumerate(column))
        elif escapes[-1]:
            self.lines.append(f"{name} = {spell_zeros(shape)}")
            self._texts[column[-1]] = name

    def _read_from_outside(self, rule: Rule, operands: tuple[Operand, ...]) -> str:
        if isinstance(rule, Invariant):
            return self.read(rule.node)
        if isinstance(rule, Cells):
            table = self._columns[rule.table] if isinstance(rule.table, Node) else rule.table
            return _cell(table, rule.first, rule.step)
        spelled = [self.read(each) for each in operands]
        if len(set(spelled)) == 1:
            return spelled[0]
        finite = [each for each in operands if isinstance(each, float) and math.isfinite(each)]
        page = self._page
        if len(finite) == len(operands) and page.numbers_in_text + len(finite) > _MOST_NUMBERS_IN_TEXT:
            page.numbers += finite
            return _cell(NUMBERS, len(page.numbers) - len(finite), 1)
        page.numbers_in_text += len(spelled)
        return _cell(self._assign(f"[{', '.join(map(bare, spelled))}]", self.lines), 0, 1)


def _read_by_name(node: Node) -> list[Operand]:
    """The operands that it reads again and again, or by an index."""
    if node.kind is Kind.WHILE:
        return list(node.operands)
    return [each for each in node.operands if shape_of(each)] if "}[" in node.form else []


def _counted(operands: tuple[Operand, ...]) -> str | None:
    """Evenly spaced whole numbers in terms of the pass, which as an index needs no table of its own."""
    whole = [int(each) for each in operands if isinstance(each, float) and each.is_integer()]
    steps = {later - earlier for earlier, later in itertools.pairwise(whole)}
    if len(whole) < len(operands) or len(steps) > 1 or (step := steps.pop()) == 0 or abs(whole[0]) > 1e6:
        return None
    return f"({spell_sum({'_i': step}, whole[0] - step)})"


def _cell(table: str, first: int, step: int) -> str:
    """The cell `first` + `step` * pass, with both counted from 0, where the language counts from 1."""
    index = "_i" if step == 1 else f"{step} * _i"
    shift = first + 1 - step
    return f"{table}[{index} {'-' if shift < 0 else '+'} {abs(shift)}]" if shift else f"{table}[{index}]"
