"""Numbers for people."""

import itertools
import math
from collections.abc import Sequence

_DOUBLE_DIGITS = 17
_MOST_ROWS = 20
_END_ROWS = 5


def _leading_place(number: float, digits: int) -> int:
    return int(f"{number:.{digits - 1}e}".partition("e")[2])


def supported_digits(value: float, bound: float) -> str:
    """The value, as far as the second digit of its error bound."""
    if not (0 < bound < math.inf and math.isfinite(value)):
        return f"{value:.15g}"
    last = _leading_place(bound, 2) - 1
    first = max(_leading_place(value, _DOUBLE_DIGITS) if value else last, last + 1)
    digits = min(first - last + 1, _DOUBLE_DIGITS)
    if -4 <= first < _DOUBLE_DIGITS and last <= 0:
        return f"{value:.{digits - first - 1}f}"
    return f"{value:.{digits - 1}e}"


def told_apart(numbers: Sequence[float]) -> list[str]:
    """Rising numbers, each as far as the second digit of the least step between them."""
    step = min((high - low for low, high in itertools.pairwise(numbers) if high > low), default=0)
    if step == 0:
        return [f"{number:.15g}" for number in numbers]
    last = _leading_place(step, 2) - 1
    return [f"{round(number, -last) + 0.0:.15g}" for number in numbers]  # Adding 0 takes the sign from -0.


def shortened(rows: Sequence[object]) -> list[str]:
    """A line for each row, or for those at the ends of a long table."""
    if len(rows) <= _MOST_ROWS:
        return [str(row) for row in rows]
    gap = f"... {len(rows) - 2 * _END_ROWS:,} more"
    return [*map(str, rows[:_END_ROWS]), gap, *map(str, rows[-_END_ROWS:])]
