"""Draws Sobol' indices: as lines of text, and for a notebook."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ._drawing import BARS, INK, Axis, line, picture, plain, text
from .quantities import Result

if TYPE_CHECKING:
    from .sensitivity import Sensitivity

_LONGEST_BAR = 30

_LEFT, _RIGHT, _TOP = 140, 616, 28
_ROW_HEIGHT, _BAR_HEIGHT, _FOOT = 30, 11, 26
_LONGEST_LABEL = 20


def text_rows(sensitivity: "Sensitivity") -> list[str]:
    """A bar has # for what an input explains alone, and + for the rest of its total."""
    rows = [("input", "first", "total", "")]
    for name, first, total in sensitivity._ranks():
        whole = _length(total)
        bar = ("#" * min(_length(first), whole)).ljust(whole, "+")
        rows.append((name, first._figures(), total._figures(), bar))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows]


def _length(index: Result) -> int:
    return round(_LONGEST_BAR * min(index.value, 1)) if index.value > 0 else 0


def svg(sensitivity: "Sensitivity") -> str:
    """A pair of bars for each input, with their bounds."""
    x = Axis(0, 1, _LEFT, _RIGHT)
    bottom = _TOP + _ROW_HEIGHT * len(sensitivity.inputs)
    parts = [text(_LEFT, 16, f"{sensitivity._summary()}: alone (dark), and in total (light)")]
    for place, number in x.ticks():
        parts.append(line(place, _TOP, place, bottom, f'stroke="{INK}" opacity="0.25"'))
        parts.append(text(place, bottom + 16, number, "middle"))
    for row, (name, first, total) in enumerate(sensitivity._ranks()):
        middle = _TOP + _ROW_HEIGHT * (row + 0.5)
        short = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 3]}..."
        parts.append(text(_LEFT - 6, middle + 4, short, "end"))
        parts += [*_bar(first, x, middle - _BAR_HEIGHT, 0.9), *_bar(total, x, middle, 0.4)]
    return picture(sensitivity._summary(), bottom + _FOOT, parts)


def _bar(index: Result, x: Axis, top: float, opacity: float) -> Iterator[str]:
    yield (
        f'<rect x="{_LEFT}" y="{top}" width="{x.place(index.value) - _LEFT:.2f}" height="{_BAR_HEIGHT}" '
        f'fill="{BARS}" opacity="{opacity}"><title>{plain(repr(index))}</title></rect>'
    )
    middle = top + _BAR_HEIGHT / 2
    yield line(x.place(index.lower), middle, x.place(index.upper), middle, f'class="bound" stroke="{INK}"')
