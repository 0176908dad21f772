"""The suite `adapt`: times to an error where a better method matters more than a faster machine."""

from dataclasses import dataclass, field

from . import accuracy, same_error
from .contenders import ADAPT
from .rare_events import EVENTS
from .results import Entry
from .session import Session


@dataclass(frozen=True)
class Case:
    device: str
    problem: str
    target: float
    seconds: float = 0  # The goal, if it is a time.
    races: dict[str, float] = field(
        default_factory=dict
    )  # Peers, with how many times as soon mcpi aims to be.
    beside: tuple[str, ...] = ()  # Peers that set no goal.

    def entries(self) -> list[Entry]:
        return [Entry(self.device, self.problem, name) for name in (ADAPT, *self.races, *self.beside)]


_OPENTURNS = ("OpenTURNS subsets", "OpenTURNS cross-entropy")

CASES = [
    Case("cpu", "sharp_peak", 1e-3, races={"vegas": 1}),
    Case("cpu", "sharp_peak", 1e-5, races={"vegas": 30}),
    Case("gpu", "sharp_peak", 1e-7, seconds=0.05),
    Case("cpu", "asian", 1e-5, races={"QMCPy, PCA": 1}),
    Case("gpu", "asian", 1e-7, seconds=0.06),
    *(Case("cpu", event, 1e-2, seconds=1, beside=_OPENTURNS) for event in EVENTS),
    Case("cpu", "line", 1e-3, seconds=2),
    Case("cpu", "resonance", 1e-6, seconds=1),
]


def measure(session: Session) -> None:
    for case in CASES:
        accuracy.measure_case(session, case.entries(), case.target)
    same_error.measure(session)
