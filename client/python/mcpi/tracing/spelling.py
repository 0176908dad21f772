"""Numbers and names, as the model language can read them."""

import itertools
import math
import re
from collections.abc import Iterable

_RESERVED = "and break const def else for if in inf not or out over param report while"
_LONGEST_STEM = 56  # A name has at most 64 characters.


def spell_number(number: float) -> str:
    if math.isnan(number):
        return "(inf - inf)"
    digits = repr(abs(number)).removesuffix(".0")
    return f"(-{digits})" if math.copysign(1, number) < 0 else digits


def spell_zeros(shape: tuple[int, ...]) -> str:
    return f"zeros({', '.join(map(str, shape))})" if shape else "0"


def spell_sum(terms: dict[str, int], constant: int = 0) -> str:
    """Whole multiples of names, and a constant, as in 2 * _i - 1."""
    parts = [name if times == 1 else f"{times} * {name}" for name, times in terms.items() if times]
    if constant or not parts:
        parts.append(str(constant))
    return " + ".join(parts).replace("+ -", "- ")


class Names:
    """Gives out each name once. Only temporaries start with an underscore."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {*_RESERVED.split(), *taken}
        self._temporaries = itertools.count(1)

    def like(self, wanted: str) -> str:
        stem = re.sub(r"\W+", "_", wanted, flags=re.ASCII).strip("_")
        return self.unique((stem if stem[:1].isalpha() else f"v{stem}")[:_LONGEST_STEM])

    def unique(self, stem: str) -> str:
        candidates = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
        name = next(name for name in candidates if name not in self._taken)
        self._taken.add(name)
        return name

    def temporary(self) -> str:
        return f"_{next(self._temporaries)}"
