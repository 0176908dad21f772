"""Names a function's draws, as the inputs that Sobol' indices are of.

All that one call in the function's source draws is one input, however often a loop comes to it. A helper's
call counts once for each place that the helper is called from.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any, TypeAlias

from .graph import Node, Trace, refuse
from .values import Value

Name: TypeAlias = str | Sequence[str] | None


@dataclass
class _Site:
    distribution: str
    nodes: list[Node] = field(default_factory=list)
    drawn: Any = None  # What the latest call gave,
    frames: list[FrameType] = field(default_factory=list)  # and its callers, the outermost first.

    def inputs(self) -> list[tuple[str, list[Node]]]:
        """Named after the variables that hold its draws when their functions end, if any do."""
        held = [each for frame in self.frames for each in frame.f_locals.items() if each[0].isidentifier()]
        holders = {value.node: name for name, value in reversed(held) if isinstance(value, Value)}
        if all(node in holders for node in self.nodes):
            return [(holders[node], [node]) for node in self.nodes]
        names = (name for name, value in held if _ends_with(value, self.drawn))
        return [(next(names, self.distribution), self.nodes)]


def _ends_with(value: object, drawn: object) -> bool:
    return value is drawn or (isinstance(value, list | tuple) and bool(value) and value[-1] is drawn)


class DrawLog:
    """It keeps frames alive, and with them their variables, until `name_inputs` has read those."""

    def __init__(self, tracer: FrameType) -> None:
        self._tracer = tracer
        self._named: dict[str, list[Node]] = {}
        self._sites: dict[object, _Site] = {}
        self._positions: dict[int, tuple[CodeType, list[tuple[int | None, ...]]]] = {}

    def note(self, distribution: str, name: Name, nodes: list[Node], drawn: Any) -> None:
        if name is None:
            frames = list(self._callers())
            site = self._sites.setdefault((distribution, *map(self._place, frames)), _Site(distribution))
            site.nodes += nodes
            site.drawn, site.frames = drawn, frames[::-1]
            return
        names = [name] * len(nodes) if isinstance(name, str) else name
        if len(names) != len(nodes):
            refuse("the cells of a long array are drawn together; give them one name")
        for each, node in zip(names, nodes, strict=True):
            self._named.setdefault(each, []).append(node)

    def name_inputs(self, trace: Trace) -> None:
        """Gives each draw its variable in the text. Inputs that would share a name are numbered."""
        found = [each for site in self._sites.values() for each in site.inputs()]
        self._sites.clear()
        uses = Counter([*trace.variables.values(), *self._named, *(name for name, _ in found)])
        if clash := self._named.keys() & trace.variables.values():
            refuse(f"{min(clash)!r} names both a draw and a variable of integration; rename one")
        inputs = dict(self._named)
        numbers: Counter[str] = Counter()
        for name, nodes in found:
            numbers[name] += 1
            inputs[name if uses[name] == 1 else f"{name}#{numbers[name]}"] = nodes
        for name, nodes in inputs.items():
            if len({node.shape for node in nodes}) > 1:
                refuse(f"the draws of {name!r} include long arrays, and differ in shape; name them apart")
            variable = trace.names.like(name)
            trace.variables[variable] = name
            for node in nodes:
                node.variable = variable

    def _callers(self) -> Iterator[FrameType]:
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame is not self._tracer:
            if frame.f_globals.get("__package__") != __package__:
                yield frame
            frame = frame.f_back

    def _place(self, frame: FrameType) -> object:
        """By its span in the source, since a call's instruction may change as Python specializes it."""
        code = frame.f_code
        if id(code) not in self._positions:
            self._positions[id(code)] = code, list(code.co_positions())
        span = self._positions[id(code)][1][frame.f_lasti // 2]
        return id(code), frame.f_lasti if None in span else span
