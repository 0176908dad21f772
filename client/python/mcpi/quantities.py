"""Estimated quantities: one, or an array of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ._api import Message, optional
from ._format import shortened, supported_digits

_COLUMNS = ("value", "standard_error", "error", "lower", "upper")


@dataclass(frozen=True, repr=False)
class Result:
    """One estimated quantity, with its confidence interval from `lower` to `upper`.

    An end that the samples can't set is infinite, and the estimate has a warning about it.
    """

    name: str
    value: float
    standard_error: float
    lower: float
    upper: float
    exact: bool  # It is provably the same in every sample.
    tolerance_met: bool | None  # None without a tolerance, and for a histogram's bin.
    gain: float | None  # Quasi-random: how many times more samples plain sampling would need.
    on_atom: bool = False  # The interval has closed on one value that many samples take, as a count's may.

    @classmethod
    def _read(cls, message: Message, name: str) -> Self:
        return cls(
            name=name,
            value=message.value,
            standard_error=message.standard_error,
            lower=message.lower,
            upper=message.upper,
            exact=message.exact,
            tolerance_met=optional(message, "tolerance_met"),
            gain=optional(message, "gain"),
            on_atom=message.on_atom,
        )

    @property
    def error(self) -> float:
        """How far the interval reaches from the value."""
        return max(self.upper - self.value, self.value - self.lower)

    def __float__(self) -> float:
        return self.value

    def _row(self) -> dict[str, float]:
        return {column: getattr(self, column) for column in _COLUMNS}

    def _figures(self) -> str:
        if not math.isfinite(self.error):
            return f"{self.value:.6g} (from {self.lower:.6g} to {self.upper:.6g})"
        bound = "(exact)" if self.exact else f"+/- {supported_digits(self.error, self.error)}"
        return f"{supported_digits(self.value, self.error)} {bound}"

    def __repr__(self) -> str:
        return f"{self.name} = {self._figures()}"


@dataclass(frozen=True, repr=False)
class Results:
    """An array of results. `value` and its kin have its shape, and an index from 0 picks from it."""

    name: str
    shape: tuple[int, ...]
    cells: Sequence[Result]  # In row order.

    def _field(self, name: str) -> NDArray[np.float64]:
        return np.array([getattr(cell, name) for cell in self.cells]).reshape(self.shape)

    @property
    def value(self) -> NDArray[np.float64]:
        return self._field("value")

    @property
    def standard_error(self) -> NDArray[np.float64]:
        return self._field("standard_error")

    @property
    def error(self) -> NDArray[np.float64]:
        return self._field("error")

    @property
    def lower(self) -> NDArray[np.float64]:
        return self._field("lower")

    @property
    def upper(self) -> NDArray[np.float64]:
        return self._field("upper")

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        places = np.arange(len(self.cells)).reshape(self.shape)[index]
        cells = [self.cells[place] for place in np.ravel(places)]
        return Results(self.name, places.shape, cells) if places.ndim else cells[0]

    def __repr__(self) -> str:
        return "\n".join(shortened(self.cells))
