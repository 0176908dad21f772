"""What the suites share in one run of the benchmark."""

import importlib.util
import statistics
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .contenders import CONTENDERS
from .problems import PROBLEMS
from .results import Entry, Results
from .runs import Run, Task
from .worker import PATIENCE_SECONDS, Worker


@dataclass(frozen=True)
class Effort:
    quick: bool = False
    run_seconds: float = 0.05  # About how long a run for a rate lasts.
    runs: int = 5
    calls: int = 201  # For a latency.
    fresh_servers: int = 3  # For a first estimate.
    new_processes: int = 7
    seeds: int = 16
    search_seconds: float = 2  # To find the count that reaches an error,
    long_search_seconds: float = 30  # and for the contenders that matter most to the case.
    longest_run_seconds: float = 0.3  # A time to an error beyond this is scaled up from a shorter run.
    plain_seconds: float = 1  # About how long plain sobol runs, to set an error for `adapt` to reach.


QUICK = Effort(
    quick=True,
    run_seconds=0.002,
    runs=3,
    calls=11,
    fresh_servers=1,
    new_processes=1,
    seeds=4,
    search_seconds=0.1,
    long_search_seconds=0.2,
    longest_run_seconds=0.01,
    plain_seconds=0.005,
)


def server_key(entry: Entry) -> str:
    return CONTENDERS[entry.contender].server or entry.device


@dataclass
class Session:
    programs: Path
    effort: Effort
    only: Sequence[str] = ()  # If any, the beginnings of the contenders' names.
    servers: dict[str, str] = field(default_factory=dict)  # Addresses, by device.
    results: Results = field(default_factory=Results)
    problems: Sequence[str] = ()  # If any, the only ones to run.

    def admits(self, entry: Entry) -> bool:
        """Whether it is wanted and can run. The results say why one can't."""
        package = CONTENDERS[entry.contender].package
        if server_key(entry) not in self.servers or (
            self.only and not entry.contender.startswith(tuple(self.only))
        ):
            return False
        if self.problems and entry.problem not in self.problems:
            return False
        if package and importlib.util.find_spec(package) is None:
            self.results.skip(f"{entry.contender}: {package} is not installed")
            return False
        return True

    @contextmanager
    def workers(self, entries: Sequence[Entry]) -> Iterator[list[Worker]]:
        """Those that could be set up. All are idle by then, so none disturbs another's timing."""
        patience = max(PATIENCE_SECONDS, 2 * self.effort.long_search_seconds)
        with ExitStack() as stack:
            tasks = [
                Task(each, self.programs, self.servers[server_key(each)], self.effort.quick)
                for each in entries
            ]
            started = [stack.enter_context(closing(Worker(task, patience))) for task in tasks]
            for worker in started:
                with self.results.surviving(worker.entry):
                    for form, why in worker.await_forms().items():
                        self.results.skip(f"{worker.entry}, in {form}: {why}")
            yield [worker for worker in started if worker.forms]


def all_right(problem: str, runs: Sequence[Run]) -> bool:
    """Checks the mean of runs of one count, which is a sharper test than each alone."""
    error = statistics.fmean(run.error**2 for run in runs) ** 0.5 / len(runs) ** 0.5
    value = sum(run.value for run in runs) / len(runs)
    samples = sum(run.samples for run in runs)
    derived = map(statistics.fmean, zip(*(run.derived for run in runs), strict=True))
    checks = zip(PROBLEMS[problem].derived.values(), derived, strict=True)
    return PROBLEMS[problem].accepts(value, samples, error) and all(
        each.accepts(found, samples) for each, found in checks
    )
