"""What every contender offers: forms, each of which runs a count of samples from a seed."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from .results import Entry


@dataclass(frozen=True)
class Task:
    entry: Entry
    programs: Path
    server: str = ""  # For mcpi.
    quick: bool = False  # Then a peer that compiles tries one batch size.


@dataclass(frozen=True)
class Run:
    value: float
    samples: int  # Those asked for, or as near as the form can take.
    error: float = 0  # The value's standard error, where the form finds it.
    seconds: float = 0
    log_evidence: float = 0  # For a model with `log_weight`.
    derived: tuple[float, ...] = ()  # Further results, such as derivatives, in the order of the problem's.
    pilot_seconds: float = 0  # With `adapt`: the part of the time that no count changes,
    learned: str = ""  # and what came of it.

    @property
    def sampling_seconds(self) -> float:
        return self.seconds - self.pilot_seconds

    def seconds_for(self, samples: float) -> float:
        """The time that a run of another count would take."""
        return self.pilot_seconds + self.sampling_seconds * samples / self.samples


Runner = Callable[[int, int], Run]

# By name, a function that does the set-up, which is not timed. The likeliest to win come first.
Forms = dict[str, Callable[[], Runner]]


class PeerError(RuntimeError):
    """A contender failed, ended or hung."""


def timed(runner: Runner) -> Runner:
    def run(samples: int, seed: int) -> Run:
        start = time.perf_counter()
        done = runner(samples, seed)
        return replace(done, seconds=time.perf_counter() - start)

    return run


def power_of_two(count: int) -> str:
    return f"2^{count.bit_length() - 1}"


class Streamed:
    """A runner that works in batches, and so can extend an earlier run rather than repeat it."""

    def __init__(self, open_stream: Callable[[int], Callable[[int], float]], batch: int) -> None:
        """`open_stream(seed)` gives a function that sums the values of the next so many samples."""
        self._open_stream = open_stream
        self._batch = batch
        self._progress: dict[int, tuple[Callable[[int], float], int, float]] = {}

    def __call__(self, samples: int, seed: int) -> Run:
        self._progress.pop(seed, None)
        return timed(self.extend)(samples, seed)

    def extend(self, samples: int, seed: int) -> Run:
        sum_next, done, total = self._progress.get(seed) or (self._open_stream(seed), 0, 0.0)
        total += sum(sum_next(min(self._batch, samples - at)) for at in range(done, samples, self._batch))
        self._progress[seed] = sum_next, samples, total
        return Run(total / samples, samples)
