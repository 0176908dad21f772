"""Draws histograms: as lines of text, and for a notebook."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ._drawing import BARS, INK, MARKS, Axis, line, picture, plain, text
from ._format import told_apart
from .quantities import Result

if TYPE_CHECKING:
    from .histograms import Histogram

_MOST_ROWS, _LONGEST_BAR = 20, 40

_HEIGHT = 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 616, 32, 276
_LINE_HEIGHT = 14
_MOST_LABELS = 6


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


def svg(histogram: "Histogram") -> str:
    """Bars with their bounds, and a line at each quantile."""
    ends = [end for cell in histogram.cells for end in (cell.lower, cell.value, cell.upper)]
    heights = [0, *filter(math.isfinite, ends)]
    x = Axis(float(histogram.edges[0]), float(histogram.edges[-1]), _LEFT, _RIGHT)
    marks = {share: mark for share, mark in histogram.marks.items() if x.low <= mark.value <= x.high}
    top = _TOP + _LINE_HEIGHT * min(len(marks), _MOST_LABELS)
    y = Axis(min(heights), max(heights) if any(heights) else 1, _BOTTOM, top)
    parts = [*_frame(histogram, x, y), *_bars(histogram, x, y), *_marks(marks, x)]
    return picture(histogram._summary(), _HEIGHT, parts)


def _frame(histogram: "Histogram", x: Axis, y: Axis) -> Iterator[str]:
    measure = "integral" if histogram.integral else "probability"
    yield text(_LEFT, 16, f"{histogram.name}: each bin's {measure}")
    for place, number in y.ticks():
        yield line(_LEFT, place, _RIGHT, place, f'stroke="{INK}" opacity="0.25"')
        yield text(_LEFT - 6, place + 4, number, "end")
    for place, number in x.ticks():
        yield line(place, _BOTTOM, place, _BOTTOM + 4, f'stroke="{INK}"')
        yield text(place, _BOTTOM + 18, number, "middle")
    yield text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, histogram.variable, "middle")
    for outside, place, anchor in ((histogram.below, _LEFT, "start"), (histogram.above, _RIGHT, "end")):
        if outside.value:
            yield text(place, _HEIGHT - 8, f"{outside.value:.3g} {outside.name}", anchor)


def _bars(histogram: "Histogram", x: Axis, y: Axis) -> Iterator[str]:
    sides = itertools.pairwise(map(x.place, histogram.edges.tolist()))
    for cell, (left, right) in zip(histogram.cells, sides, strict=True):
        top, bottom = sorted([y.place(cell.value), y.place(0)])
        yield (
            f'<rect x="{left}" y="{top}" width="{right - left:.2f}" height="{bottom - top:.2f}" '
            f'fill="{BARS}" opacity="0.6"><title>{plain(repr(cell))}</title></rect>'
        )
        middle = round((left + right) / 2, 2)
        lower, upper = y.place(cell.lower), y.place(cell.upper)
        yield line(middle, lower, middle, upper, f'class="bound" stroke="{INK}"')


def _marks(marks: Mapping[float, Result], x: Axis) -> Iterator[str]:
    """A label has its own row above the bars, on the side with more room. Of many, only some have one."""
    every = math.ceil(len(marks) / _MOST_LABELS)
    for index, (share, mark) in enumerate(marks.items()):
        place = x.place(mark.value)
        shift, anchor = (4, "start") if place < (_LEFT + _RIGHT) / 2 else (-4, "end")
        row, is_between = divmod(index, every)
        top = _TOP + row * _LINE_HEIGHT
        yield line(place, top - 8, place, _BOTTOM, f'class="mark" stroke="{MARKS}" stroke-dasharray="4 3"')
        if not is_between:
            yield text(place + shift, top + 2, f"{100 * share:.10g}%: {mark}", anchor, MARKS)
