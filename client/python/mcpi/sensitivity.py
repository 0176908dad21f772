"""Which inputs matter to a result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from ._frames import data_frame
from ._ranked_bars import svg, text_rows
from .derived import SobolIndex
from .quantities import Result, Results


@dataclass(frozen=True, repr=False)
class Sensitivity:
    """A result's Sobol' indices, with the greatest total first. It draws itself in a notebook.

    >>> plt.barh(sensitivity.inputs, sensitivity.total.value, xerr=sensitivity.total.error)
    """

    of: str  # The name of the result.
    inputs: tuple[str, ...]
    first: Results  # The share of the variance that each input explains alone,
    total: Results  # and the share that it has any part in.

    @classmethod
    def _gather(cls, results: Iterable[Result]) -> Iterator[Self]:
        found: dict[str, dict[str, dict[str, Result]]] = {}
        for each in results:
            if isinstance(each, SobolIndex):
                found.setdefault(each.of, {}).setdefault(each.input, {})[each.order] = each
        for of, indices in found.items():
            ranked = dict(sorted(indices.items(), key=lambda item: -item[1]["total"].value))
            first, total = (
                Results(f"{order}({of})", (len(ranked),), [each[order] for each in ranked.values()])
                for order in ("first", "total")
            )
            yield cls(of, tuple(ranked), first, total)

    def _ranks(self) -> Iterator[tuple[str, Result, Result]]:
        return zip(self.inputs, self.first.cells, self.total.cells, strict=True)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each input, in order of rank."""
        columns = ("first", "first_error", "total", "total_error")
        rows = [
            ((name,), dict(zip(columns, (first.value, first.error, total.value, total.error), strict=True)))
            for name, first, total in self._ranks()
        ]
        return data_frame(["input"], rows)

    def _summary(self) -> str:
        return f"shares of the variance of {self.of}"

    def _repr_svg_(self) -> str:
        return svg(self)

    def __repr__(self) -> str:
        return "\n".join([f"{self._summary()}:", *text_rows(self)])
