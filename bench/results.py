"""The raw figures, as they are stored in JSON."""

import json
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from .contenders import CONTENDERS


@dataclass(frozen=True)
class Entry:
    device: str  # "gpu", or "cpu" for one core.
    problem: str
    contender: str
    precision: str = "double"

    @property
    def ours(self) -> bool:
        return self.contender.startswith("mcpi")

    def __str__(self) -> str:
        return f"{self.contender} on {self.problem} ({self.device.upper()}, {self.precision})"


@dataclass
class Figure:
    entry: Entry
    measure: str  # One of the names below, or what a latency is of.
    values: list[float]  # One for each repeat: samples a second for a rate, and otherwise seconds.
    samples: int
    right: bool  # Whether its answers passed the check.
    form: str = ""
    forms: dict[str, float] = field(default_factory=dict)  # The rate of each form that was tried.

    # For a time to an error:
    target: float = 0
    curve: list[tuple[int, float]] = field(default_factory=list)  # Counts, with their RMS relative errors.
    timed_samples: int = 0  # If fewer than `samples`, the time is scaled up from a run of these.
    seeds: int = 0  # Behind the last error, if fewer than the setting states.
    pilot_seconds: float = 0

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def extrapolated(self) -> bool:
        return bool(self.curve) and self.curve[-1][1] > self.target


RATE = "rate"
TIME_TO_ERROR = "time to error"
SAME_ERROR = "time to plain sobol's error"
BILLION = "1e9 samples"
ONE_SAMPLE = "one sample"
TO_TOLERANCE = "to a tolerance of 1e-7"
EASY_TOLERANCE = "to an easy tolerance"
TRACED = "1,024 samples of a traced function"
NEW_PROCESS = "from a new process, having run before"
FIRST_ESTIMATE = "first estimate, a second after the server is ready"
FIRST_ESTIMATE_AT_ONCE = "first estimate, as soon as the server is ready"


@dataclass
class Results:
    setting: dict[str, str] = field(default_factory=dict)  # The hardware, the versions and the effort.
    figures: list[Figure] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def add(self, figure: Figure) -> None:
        self.figures.append(figure)
        print(f"{figure.entry}, {figure.measure}: {figure.median:.4g} {figure.form}", file=sys.stderr)
        if not figure.right and not CONTENDERS[figure.entry.contender].fallible:
            self.failures.append(f"{figure.entry} gave a wrong answer ({figure.measure})")

    def skip(self, why: str) -> None:
        if why not in self.skipped:
            self.skipped.append(why)

    @contextmanager
    def surviving(self, what: object) -> Iterator[None]:
        """Records a failure of the block, so that it costs no other figure."""
        try:
            yield
        except Exception as error:
            self.failures.append(f"{what} failed: {type(error).__name__}: {error}")
            print(self.failures[-1], file=sys.stderr)

    def select(self, measure: str, **entry: str) -> list[Figure]:
        """The figures of a measure whose entries have these fields."""
        return [f for f in self.figures if f.measure == measure and entry.items() <= vars(f.entry).items()]

    def find(self, measure: str, entry: Entry, target: float | None = None) -> Figure | None:
        return next((f for f in self.select(measure, **vars(entry)) if target in (None, f.target)), None)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)) + "\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_text())
        figures = [Figure(**each | {"entry": Entry(**each["entry"])}) for each in stored["figures"]]
        return cls(**stored | {"figures": figures})
