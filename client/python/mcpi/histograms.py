"""Estimated histograms: a run's, or those of a sweep."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ._api import Message
from ._format import told_apart
from ._frames import data_frame
from ._labels import label
from ._pictures import svg, text_bars
from .quantities import Result, Results


@dataclass(frozen=True, repr=False)
class Histogram(Results):
    """Each bin's probability, as an array of results. It draws itself in a notebook.

    >>> plt.stairs(histogram.values, histogram.edges)
    """

    variable: str  # The name of what it bins.
    edges: NDArray[np.float64] = field(compare=False)  # A bin holds its lower edge, and the last holds both.
    below: Result  # What lies below the first edge.
    above: Result
    integral: bool  # Whether each bin holds the integral of some weights, in place of a probability.
    marks: Mapping[float, Result]  # The estimate's quantiles of the same variable, by their shares.

    @classmethod
    def _read(cls, message: Message, reply: Message, labels: Mapping[str, str]) -> Self:
        def result(index: int) -> Result:
            return Result._read(reply.results[index], label(reply.results[index].name, labels))

        bins = len(message.edges) - 1
        return cls(
            name=label(message.name, labels),
            shape=(bins,),
            cells=[result(message.first_result + index) for index in range(bins)],
            variable=label(message.variable, labels),
            edges=np.array(message.edges),
            below=Result._read(message.below, "below"),
            above=Result._read(message.above, "above"),
            integral=message.integral,
            marks={mark.share: result(mark.result) for mark in message.marks},
        )

    @property
    def values(self) -> NDArray[np.float64]:
        """The same as `value`."""
        return self.value

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each bin, whose edges are the columns `left` and `right`."""
        return data_frame(["result"], [((name,), row) for name, row in self._rows().items()])

    def _rows(self) -> dict[str, dict[str, float]]:
        bins = zip(self.cells, self.edges[:-1], self.edges[1:], strict=True)
        return {cell.name: cell._row() | {"left": left, "right": right} for cell, left, right in bins}

    def _summary(self) -> str:
        low, *_, high = told_apart(self.edges.tolist())
        return f"{self.name} = {len(self):,} bins of {self.variable} from {low} to {high}"

    def _repr_svg_(self) -> str:
        return svg(self)

    def __repr__(self) -> str:
        outside = [each for each in (self.below, self.above) if each.value]
        return "\n".join([self._summary(), *text_bars(self), *map(repr, [*outside, *self.marks.values()])])


@dataclass(frozen=True, repr=False)
class Histograms(Results):
    """A sweep's histograms, with the bins along the last axis. An index for each other axis picks a run's."""

    runs: Sequence[Histogram]  # In row order.

    @property
    def edges(self) -> NDArray[np.float64]:
        """They differ from run to run, unless the histogram was given its range."""
        return np.reshape([run.edges for run in self.runs], (*self.shape[:-1], -1))

    @property
    def values(self) -> NDArray[np.float64]:
        """The same as `value`."""
        return self.value

    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else (index,)
        if len(parts) >= len(self.shape) or not all(isinstance(part, int | np.integer) for part in parts):
            return super().__getitem__(index)
        places = np.arange(math.prod(self.shape[:-1])).reshape(self.shape[:-1])[index]
        if not places.ndim:
            return self.runs[places]
        bins = super().__getitem__(index)
        return Histograms(self.name, bins.shape, bins.cells, [self.runs[place] for place in places.flat])
