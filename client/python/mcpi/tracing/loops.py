"""Finds loops again in a flat list of statements.

Tracing unrolls every loop and short array, but a model may have only so many operations as written, and
a long kernel is slow to compile. A stretch is a loop if its forms repeat, and each operand follows a rule.
"""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from .graph import Kind, Node, Operand, shape_of

_SHORT_MODEL = 200  # Up to here, straight code compiles quickly and keeps every value in a register.
_LONGEST_LIST = 64
_LEAST_PASSES = 8
_LONGEST_BODY = 3000
_LONGEST_LAG = 4
_MOST_PERIODS = 32  # To try from one statement. It bounds the time spent on code that only looks regular.


@dataclass(frozen=True)
class Invariant:
    """The same value in every pass."""

    node: Node


@dataclass(frozen=True)
class Numbers:
    """A plain number in every pass."""


@dataclass(frozen=True)
class Recent:
    """What the body's statement `slot` gave `lag` passes ago, or at first a value from before the loop."""

    slot: int
    lag: int


@dataclass(frozen=True)
class Cells:
    """Evenly spaced cells of an input, or passes of one statement of an earlier loop."""

    table: str | Node  # The input's name, or that statement in its first pass.
    first: int
    step: int


Rule: TypeAlias = Invariant | Numbers | Recent | Cells


@dataclass(frozen=True, eq=False)
class Loop:
    start: int
    period: int
    passes: int
    rules: list[list[Rule]]  # By statement of the body, and then by operand.

    @property
    def end(self) -> int:
        return self.start + self.period * self.passes

    def column(self, statements: list[Node], slot: int) -> list[Node]:
        """One statement of the body, in each pass."""
        return statements[self.start + slot : self.end : self.period]


def is_long_list(node: Node) -> bool:
    return node.shape == (len(node.operands),) and len(node.operands) > _LONGEST_LIST


def _likeness(node: Node) -> object:
    """What a statement must share with those in its place in other passes."""
    return (node.form, node.variable, node.shape, *map(shape_of, node.operands))


class LoopFinder:
    def __init__(self, statements: list[Node], last_use: Mapping[Operand, int]) -> None:
        self._statements = statements
        self._last_use = last_use
        self._positions = {node: position for position, node in enumerate(statements)}
        self._looped: dict[Node, tuple[str | Node, int]] = {}
        # A character for each statement, so that repeats are found by comparing strings.
        letters: dict[object, str] = {}
        self._forms = "".join(letters.setdefault(_likeness(node), chr(len(letters))) for node in statements)

    def blocks(self) -> Iterator[Node | Loop]:
        """The statements in order, with loops in place of the stretches that repeat."""
        # The cells of a table that is listed take a statement each.
        length = sum(len(node.operands) if is_long_list(node) else 1 for node in self._statements)
        start = 0
        while start < len(self._statements):
            loop = self._longest(start) if length > _SHORT_MODEL else None
            if loop is None:
                yield self._statements[start]
                start += 1
                continue
            for slot in range(loop.period):
                column = loop.column(self._statements, slot)
                self._looped.update((node, (column[0], index)) for index, node in enumerate(column))
            yield loop
            start = loop.end

    def _longest(self, start: int) -> Loop | None:
        best = None
        for period in itertools.islice(self._periods(start), _MOST_PERIODS):
            if best is None or self._repeats(start, period, best.end - start + period):
                loop = self._fit(start, period)
                if loop is not None and (best is None or loop.end > best.end):
                    best = loop
        return best

    def _periods(self, start: int) -> Iterator[int]:
        opening = self._forms[start : start + _LEAST_PASSES - 1]
        again = start
        while (again := self._forms.find(opening, again + 1, start + _LONGEST_BODY)) > 0:
            if self._repeats(start, again - start, _LEAST_PASSES * (again - start)):
                yield again - start

    def _repeats(self, start: int, period: int, length: int) -> bool:
        return self._forms.startswith(self._forms[start : start + length - period], start + period)

    def _fit(self, start: int, period: int) -> Loop | None:
        rules: list[list[Rule]] = []
        for slot, node in enumerate(self._statements[start : start + period]):
            if node.kind not in (Kind.FORMULA, Kind.DRAW, Kind.ASSERT, Kind.WEIGHT):
                return None
            column = self._statements[start + slot : start + _LEAST_PASSES * period : period]
            rules.append([])
            for operands in zip(*(each.operands for each in column), strict=True):
                rule = self._guess(start, period, operands)
                if not all(self._obeys(rule, start, period, *each) for each in enumerate(operands)):
                    return None
                rules[-1].append(rule)
        passes = _LEAST_PASSES
        while self._continues(start, period, rules, passes):
            passes += 1
        loop = Loop(start, period, passes, rules)
        return None if self._keeps_matrices(loop) else loop

    def _keeps_matrices(self, loop: Loop) -> bool:
        """No table has the three indices that would hold a matrix from each pass."""
        earlier = self._statements[loop.start : loop.end - loop.period]
        return any(len(node.shape) == 2 and self._last_use.get(node, 0) >= loop.end for node in earlier)

    def _continues(self, start: int, period: int, rules: list[list[Rule]], index: int) -> bool:
        first = start + index * period
        return self._forms.startswith(self._forms[start : start + period], first) and all(
            self._obeys(rule, start, period, index, operand)
            for node, its_rules in zip(self._statements[first : first + period], rules, strict=True)
            for rule, operand in zip(its_rules, node.operands, strict=True)
        )

    def _guess(self, start: int, period: int, operands: tuple[Operand, ...]) -> Rule:
        last = operands[-1]
        if not isinstance(last, Node):
            return Numbers()
        if (offset := self._offset(last, start)) >= 0:
            return Recent(offset % period, len(operands) - 1 - offset // period)
        first, second = self._cell(operands[0]), self._cell(operands[1])
        if first is None or second is None or operands[0] is last:
            return Invariant(last)
        return Cells(first[0], first[1], second[1] - first[1])

    def _obeys(self, rule: Rule, start: int, period: int, index: int, operand: Operand) -> bool:
        if isinstance(rule, Recent):
            offset = self._offset(operand, start)
            if index < rule.lag:
                return offset < 0 and rule.lag <= _LONGEST_LAG
            return offset == (index - rule.lag) * period + rule.slot
        if isinstance(rule, Invariant):
            return operand is rule.node
        if isinstance(rule, Cells):
            return self._cell(operand) == (rule.table, rule.first + index * rule.step)
        return not isinstance(operand, Node)

    def _offset(self, operand: Operand, start: int) -> int:
        """How far after `start` it is computed. Negative if before, or if it needs no statement."""
        return self._positions.get(operand, -1) - start if isinstance(operand, Node) else -1

    def _cell(self, operand: Operand) -> tuple[str | Node, int] | None:
        if not isinstance(operand, Node):
            return None
        return self._looped.get(operand) if operand.cell is None else (operand.form, operand.cell)
