"""What the pilot of a run with adapt=True learned."""

from dataclasses import dataclass
from typing import Self

from ._api import Message, optional


@dataclass(frozen=True)
class Adaptation:
    """A change of the model's variables, which keeps its true results and makes their errors fall sooner."""

    changes: tuple[str, ...]  # From "rotate", "stretch" and "shift". Empty if the pilot found nothing better.
    description: str  # The same for people.
    gain: float | None  # How many times smaller the error was in the pilot's trial, if that is known.
    settled: bool  # If not, the run may miss a region that matters, and has a warning.

    @classmethod
    def _read(cls, message: Message) -> Self:
        return cls(tuple(message.changes), message.description, optional(message, "gain"), message.settled)

    def __str__(self) -> str:
        learned = self.description or "no change did better than the model as it is"
        if self.gain is None:
            return learned
        return f"{learned}; {_rounded(self.gain)} times less error in the pilot's trial"


def _rounded(gain: float) -> str:
    if gain < 10:
        return f"{gain:.1f}"
    return f"{gain:,.0f}" if gain < 1e6 else f"{gain:.1e}"
