"""Draws histograms: as lines of text, and for a notebook."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from ._format import told_apart
from .quantities import Result

if TYPE_CHECKING:
    from .histograms import Histogram

_MOST_ROWS, _LONGEST_BAR = 20, 40
_MOST_PICTURES = 12

_WIDTH, _HEIGHT = 640, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 616, 32, 276
_LINE_HEIGHT = 14
_MOST_LABELS = 6
_TICKS = 6  # At most, on an axis.

# These read on both light and dark pages.
_INK, _BARS, _MARKS = "#7a828c", "#2f81f7", "#d9730d"


def text_bars(histogram: "Histogram") -> list[str]:
    """A line for each bin, or for each few where there are many."""
    values = histogram.values.tolist()
    together = math.ceil(len(values) / _MOST_ROWS)
    cuts = [*range(0, len(values), together), len(values)]
    rows = [values[first:last] for first, last in itertools.pairwise(cuts)]
    edges = told_apart(histogram.edges[cuts].tolist())
    width = max(map(len, edges))

    heights = [abs(sum(row)) / len(row) for row in rows]  # The last row may have fewer bins.
    tallest = max(heights)
    bars = ["#" * round(_LONGEST_BAR * (height / tallest)) if height > 0 else "" for height in heights]
    return [
        f"{low:>{width}} to {high:>{width}}  {sum(row):<9.3g} {bar}".rstrip()
        for (low, high), row, bar in zip(itertools.pairwise(edges), rows, bars, strict=True)
    ]


def page(text: str, histograms: Sequence["Histogram"]) -> str:
    """HTML. Its classes keep a notebook from reading the dollar signs in a name as mathematics."""
    pictures = "".join(map(svg, histograms[:_MOST_PICTURES]))
    return f'<div class="tex2jax_ignore mathjax_ignore"><pre>{escape(text)}</pre>{pictures}</div>'


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: float  # Where `low` is in the picture.
    end: float

    def place(self, number: float) -> float:
        """What lies past an end, as an open bound does, is drawn at that end."""
        share = (number - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + (self.end - self.start) * min(max(0, share), 1), 2)

    def ticks(self) -> list[tuple[float, str]]:
        """The places and the text of some round numbers."""
        least_step = (self.high - self.low) / _TICKS
        if not 0 < least_step < math.inf:
            return [(self.place(self.low), f"{self.low:.15g}")]
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(times * power for times in (1, 2, 5, 10, 20) if times * power > least_step)
        numbers = [k * step for k in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        return list(zip(map(self.place, numbers), told_apart(numbers), strict=True))


def svg(histogram: "Histogram") -> str:
    """Bars with their bounds, and a line at each quantile."""
    ends = [end for cell in histogram.cells for end in (cell.lower, cell.value, cell.upper)]
    heights = [0, *filter(math.isfinite, ends)]
    x = _Axis(float(histogram.edges[0]), float(histogram.edges[-1]), _LEFT, _RIGHT)
    marks = {share: mark for share, mark in histogram.marks.items() if x.low <= mark.value <= x.high}
    top = _TOP + _LINE_HEIGHT * min(len(marks), _MOST_LABELS)
    y = _Axis(min(heights), max(heights) if any(heights) else 1, _BOTTOM, top)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'role="img" font-family="system-ui,sans-serif" font-size="12" fill="{_INK}">'
    )
    title = f"<title>{_plain(histogram._summary())}</title>"
    parts = [*_frame(histogram, x, y), *_bars(histogram, x, y), *_marks(marks, x)]
    return "\n".join([opening, title, *parts, "</svg>"])


def _frame(histogram: "Histogram", x: _Axis, y: _Axis) -> Iterator[str]:
    measure = "integral" if histogram.integral else "probability"
    yield _text(_LEFT, 16, f"{histogram.name}: each bin's {measure}")
    for place, text in y.ticks():
        yield _line(_LEFT, place, _RIGHT, place, f'stroke="{_INK}" opacity="0.25"')
        yield _text(_LEFT - 6, place + 4, text, "end")
    for place, text in x.ticks():
        yield _line(place, _BOTTOM, place, _BOTTOM + 4, f'stroke="{_INK}"')
        yield _text(place, _BOTTOM + 18, text, "middle")
    yield _text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, histogram.variable, "middle")
    for outside, place, anchor in ((histogram.below, _LEFT, "start"), (histogram.above, _RIGHT, "end")):
        if outside.value:
            yield _text(place, _HEIGHT - 8, f"{outside.value:.3g} {outside.name}", anchor)


def _bars(histogram: "Histogram", x: _Axis, y: _Axis) -> Iterator[str]:
    sides = itertools.pairwise(map(x.place, histogram.edges.tolist()))
    for cell, (left, right) in zip(histogram.cells, sides, strict=True):
        top, bottom = sorted([y.place(cell.value), y.place(0)])
        yield (
            f'<rect x="{left}" y="{top}" width="{right - left:.2f}" height="{bottom - top:.2f}" '
            f'fill="{_BARS}" opacity="0.6"><title>{_plain(repr(cell))}</title></rect>'
        )
        middle = round((left + right) / 2, 2)
        lower, upper = y.place(cell.lower), y.place(cell.upper)
        yield _line(middle, lower, middle, upper, f'class="bound" stroke="{_INK}"')


def _marks(marks: Mapping[float, Result], x: _Axis) -> Iterator[str]:
    """A label has its own row above the bars, on the side with more room. Of many, only some have one."""
    every = math.ceil(len(marks) / _MOST_LABELS)
    for index, (share, mark) in enumerate(marks.items()):
        place = x.place(mark.value)
        shift, anchor = (4, "start") if place < (_LEFT + _RIGHT) / 2 else (-4, "end")
        row, is_between = divmod(index, every)
        top = _TOP + row * _LINE_HEIGHT
        yield _line(place, top - 8, place, _BOTTOM, f'class="mark" stroke="{_MARKS}" stroke-dasharray="4 3"')
        if not is_between:
            yield _text(place + shift, top + 2, f"{100 * share:.10g}%: {mark}", anchor, _MARKS)


def _line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" {style}/>'


def _text(x: float, y: float, text: str, anchor: str = "start", colour: str = _INK) -> str:
    return f'<text x="{x:.2f}" y="{y:.2f}" text-anchor="{anchor}" fill="{colour}">{_plain(text)}</text>'


def _plain(text: str) -> str:
    """XML has no way to write a control character."""
    return escape("".join(each if each.isprintable() else " " for each in text))
