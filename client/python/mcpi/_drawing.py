"""What a notebook's pictures are made of."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Protocol

from ._format import told_apart

WIDTH = 640

# These read on both light and dark pages.
INK, BARS, MARKS = "#7a828c", "#2f81f7", "#d9730d"

_MOST_PICTURES = 12
_TICKS = 6  # At most, on an axis.


class Drawn(Protocol):
    def _repr_svg_(self) -> str: ...


def page(words: str, drawn: Sequence[Drawn]) -> str:
    """HTML. Its classes keep a notebook from reading the dollar signs in a name as mathematics."""
    pictures = "".join(each._repr_svg_() for each in drawn[:_MOST_PICTURES])
    return f'<div class="tex2jax_ignore mathjax_ignore"><pre>{escape(words)}</pre>{pictures}</div>'


def picture(title: str, height: int, parts: Iterable[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {WIDTH} {height}" '
        f'role="img" font-family="system-ui,sans-serif" font-size="12" fill="{INK}">'
    )
    return "\n".join([opening, f"<title>{plain(title)}</title>", *parts, "</svg>"])


@dataclass(frozen=True)
class Axis:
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


def line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" {style}/>'


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = INK) -> str:
    return f'<text x="{x:.2f}" y="{y:.2f}" text-anchor="{anchor}" fill="{colour}">{plain(words)}</text>'


def plain(words: str) -> str:
    """XML has no way to write a control character."""
    return escape("".join(each if each.isprintable() else " " for each in words))
