"""Writes a graph's statements in the model language."""

import math
from collections import Counter
from collections.abc import Mapping

from .graph import Graph, Kind, Node, Operand, refuse
from .loops import Cells, Invariant, Loop, LoopFinder, Recent, Rule
from .spelling import spell_number

NUMBERS = "_numbers"  # The data table for runs of plain numbers that would crowd the text.

_LONGEST_INLINE = 60  # Characters. It also keeps brackets far from the language's limit on nesting.
_MOST_NUMBERS_IN_TEXT = 2000
_MOST_LINES = 10_000  # Each holds an operation or more, and this is the language's limit on those.


def _bare(text: str) -> str:
    """A form that starts with a bracket is all inside it."""
    return text[1:-1] if text.startswith("(") else text


class Writer:
    """Gives `lines`, and the `numbers` to send with them."""

    def __init__(self, graph: Graph, results: Mapping[str, Operand]) -> None:
        self.lines: list[str] = []
        self.numbers: list[float] = []
        self._names = graph.names
        self._statements = graph.schedule(results.values())
        self._texts: dict[Node, str] = {}  # How to read each value, once its statement or loop is written.
        self._columns: dict[Node, str] = {}  # The tables that loops fill, by their first node.
        self._numbers_in_text = 0

        self._uses: Counter[Operand] = Counter()
        self._last_use: dict[Operand, int] = {}
        for position, operands in enumerate(
            [*(node.operands for node in self._statements), results.values()]
        ):
            for operand in operands:
                self._uses[operand] += 1
                self._last_use[operand] = position

        for block in LoopFinder(self._statements).blocks():
            if isinstance(block, Loop):
                self._loop(block)
            else:
                self._statement(block)
            if len(self.lines) > _MOST_LINES:
                refuse(
                    f"the function has more than {_MOST_LINES:,} operations that don't repeat as a simple "
                    "loop; make every pass do the same, give data in `params`, or write the model as text"
                )
        self.lines += [f"out {name} = {_bare(self._read(value))}" for name, value in results.items()]

    def _read(self, operand: Operand) -> str:
        if not isinstance(operand, Node):
            return spell_number(operand)
        if operand.kind is Kind.INPUT:
            return operand.form if operand.cell is None else f"{operand.form}[{operand.cell + 1}]"
        return self._texts[operand]

    def _assign(self, text: str, lines: list[str]) -> str:
        name = self._names.temporary()
        lines.append(f"{name} = {_bare(text)}")
        return name

    def _inlines(self, node: Node, text: str) -> bool:
        return node.kind is Kind.FORMULA and self._uses[node] == 1 and len(text) <= _LONGEST_INLINE

    def _statement(self, node: Node) -> None:
        text = node.form.format(*map(self._read, node.operands))
        if node.kind is Kind.OVER:
            self.lines.append(text)
        else:
            self._texts[node] = text if self._inlines(node, text) else self._assign(text, self.lines)

    def _loop(self, loop: Loop) -> None:
        body: list[str] = []
        texts: list[str] = []  # How the body reads each of its own statements.
        delayed: list[tuple[list[str], int]] = []  # The variables that hand a statement's value down.
        rules = [rule for each in loop.rules for rule in each if isinstance(rule, Recent)]
        lagged = {rule.slot for rule in rules if rule.lag}

        def read(rule: Rule, operands: tuple[Operand, ...]) -> str:
            if not isinstance(rule, Recent):
                return self._read_from_outside(rule, operands)
            if rule.lag == 0:
                return texts[rule.slot]
            names = [self._assign(self._read(each), self.lines) for each in operands[: rule.lag]]
            delayed.append((names, rule.slot))
            return names[0]

        for slot, its_rules in enumerate(loop.rules):
            column = loop.column(self._statements, slot)
            operands = zip(*(node.operands for node in column), strict=True)
            text = column[0].form.format(*map(read, its_rules, operands))
            escapes = [self._last_use.get(node, 0) >= loop.end for node in column]
            if any(escapes) or slot in lagged or not self._inlines(column[0], text):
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
        if any(escapes[:-1]):
            table = self._columns[column[0]] = self._assign(f"zeros({len(column)})", self.lines)
            body.append(f"{table}[_i] = {name}")
            self._texts.update((node, f"{table}[{index}]") for index, node in enumerate(column, 1))
        elif escapes[-1]:
            self.lines.append(f"{name} = 0")
            self._texts[column[-1]] = name

    def _read_from_outside(self, rule: Rule, operands: tuple[Operand, ...]) -> str:
        if isinstance(rule, Invariant):
            return self._read(rule.node)
        if isinstance(rule, Cells):
            table = self._columns[rule.table] if isinstance(rule.table, Node) else rule.table
            return _cell(table, rule.first, rule.step)
        spelled = [self._read(each) for each in operands]
        if len(set(spelled)) == 1:
            return spelled[0]
        finite = [each for each in operands if isinstance(each, float) and math.isfinite(each)]
        if len(finite) == len(operands) and self._numbers_in_text + len(finite) > _MOST_NUMBERS_IN_TEXT:
            self.numbers += finite
            return _cell(NUMBERS, len(self.numbers) - len(finite), 1)
        self._numbers_in_text += len(spelled)
        return _cell(self._assign(f"[{', '.join(map(_bare, spelled))}]", self.lines), 0, 1)


def _cell(table: str, first: int, step: int) -> str:
    """The cell `first` + `step` * pass, with both counted from 0, where the language counts from 1."""
    index = "_i" if step == 1 else f"{step} * _i"
    shift = first + 1 - step
    return f"{table}[{index} {'-' if shift < 0 else '+'} {abs(shift)}]" if shift else f"{table}[{index}]"
