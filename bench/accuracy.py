"""The time to a given error, measured against the truth over many seeds.

The count doubles until the root-mean-square relative error over the seeds is at or below the target.
The seeds run side by side for that. Runs of that count are then timed alone. With `adapt` they run in
turn, so that the runs which meet the target are also those that are timed, each with its pilot.
"""

import math
import os
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from .contenders import ADAPT, CONTENDERS
from .problems import PROBLEMS, Problem
from .rates import LEAST_SAMPLES, run_lasting, try_forms
from .results import TIME_TO_ERROR, Entry, Figure
from .runs import Run
from .session import Effort, Session, all_right
from .worker import Worker

TARGETS = {"asian": 1e-5, "keister": 1e-5, "sharp_peak": 1e-3}
SLOPE_COUNTS = 8  # An extrapolation takes its slope from this many of the last counts,
LEVEL_COUNTS = 3  # and its level from this many.
SETTLED_ERROR = 0.1  # Above this, most seeds have yet to find the peak, and the errors show no slope.
PLAIN_SLOPE = -0.5
FALLIBLE_SAMPLES = 2**13  # With fewer at a level, the methods for rare events are erratic.

Curve = list[tuple[int, float]]


def entries(problem: str) -> list[Entry]:
    peers = ["QMCPy", *["QMCPy, PCA"] * (problem == "asian"), "qmc_quad", "vegas", "NumPy"]
    on_gpu = [Entry("gpu", problem, name) for name in (ADAPT, "mcpi sobol", "mcpi philox")]
    return on_gpu + [Entry("cpu", problem, name) for name in (ADAPT, "mcpi sobol", *peers)]


def search(
    run_seeds: Callable[[int], list[Run]],
    problem: Problem,
    target: float,
    seconds: float,
    first: int = LEAST_SAMPLES,
) -> tuple[Curve, list[Run]]:
    """Doubles the count until it meets the target, or another doubling would pass the time allowed."""
    start = time.monotonic()
    curve: Curve = []
    while True:
        samples = first << len(curve)
        runs = run_seeds(samples)
        error = problem.error(runs)
        curve.append((samples, error))
        if not error > target or (len(curve) > 1 and 2 * (time.monotonic() - start) > seconds):
            return curve, runs


def fitted_slope(curve: Curve) -> float:
    """Of the error against the count, on log scales. It is kept between plain sampling's and -1."""
    settled = [(samples, error) for samples, error in curve[-SLOPE_COUNTS:] if error < SETTLED_ERROR]
    if len(settled) < LEVEL_COUNTS:
        return PLAIN_SLOPE
    counts, errors = ([math.log(each) for each in column] for column in zip(*settled, strict=True))
    return min(max(statistics.linear_regression(counts, errors).slope, -1), PLAIN_SLOPE)


def samples_needed(curve: Curve, target: float, slope: float) -> int:
    """The count that met the target, or else where a line of this slope through the last errors meets it."""
    last_samples, last_error = curve[-1]
    if last_error <= target:
        return last_samples
    reaches = [samples * (target / error) ** (1 / slope) for samples, error in curve[-LEVEL_COUNTS:]]
    return max(round(statistics.geometric_mean(reaches)), last_samples)


def _run_seeds(workers: Sequence[Worker], form: str, samples: int, seeds: int) -> list[Run]:
    owners = [workers[seed % len(workers)] for seed in range(seeds)]
    for seed, worker in enumerate(owners):
        worker.ask(form, samples, seed + 1, extend=True)
    return [worker.answer() for worker in owners]


def run_until_missed(
    run_seed: Callable[[int], Run], seeds: int, problem: Problem, target: float, deadline: float
) -> list[Run]:
    """Stops early at the deadline, or once the target would be missed even if the other seeds were exact."""
    runs: list[Run] = []
    for seed in range(seeds):
        runs.append(run_seed(seed + 1))
        if problem.error(runs) * math.sqrt(len(runs) / seeds) > target or time.monotonic() > deadline:
            break
    return runs


def _best_form(session: Session, worker: Worker) -> str:
    """That with the least product of time and squared error, which no count changes in plain sampling."""

    problem = PROBLEMS[worker.entry.problem]

    def cost(form: str) -> float:
        runs = [worker.run(form, FALLIBLE_SAMPLES)]
        if not runs[0].value:
            return math.inf
        runs += [worker.run(form, FALLIBLE_SAMPLES) for _ in range(session.effort.seeds // 4)]
        # A few seeds can be lucky, and a run's own error is blind to what it has missed.
        error = max(problem.error(runs), statistics.median(run.error for run in runs) / problem.truth())
        return statistics.median(run.seconds for run in runs) * error**2

    return min(worker.forms, key=cost)


def _search_seconds(effort: Effort, entry: Entry) -> float:
    favourites = ["vegas"] if entry.problem == "sharp_peak" else ["mcpi sobol", "QMCPy", "QMCPy, PCA"]
    favourites += ["sobol_indices"]
    return effort.long_search_seconds if entry.contender in favourites else effort.search_seconds


def _find_curve(session: Session, entry: Entry, form: str, target: float) -> tuple[Curve, bool]:
    """The errors, and whether the answers were right."""
    effort = session.effort
    processes = 1 if entry.ours else min(effort.seeds, len(os.sched_getaffinity(0)))
    with session.workers([entry] * processes) as workers:
        curve, runs = search(
            lambda samples: _run_seeds(workers, form, samples, effort.seeds),
            PROBLEMS[entry.problem],
            target,
            _search_seconds(effort, entry),
            FALLIBLE_SAMPLES if CONTENDERS[entry.contender].fallible else LEAST_SAMPLES,
        )
    return curve, all_right(entry.problem, runs)


def time_to_error(session: Session, worker: Worker, target: float) -> Figure:
    entry, effort = worker.entry, session.effort
    fallible = CONTENDERS[entry.contender].fallible
    forms = {} if fallible else try_forms(session, worker)
    form = _best_form(session, worker) if fallible else next(iter(forms or worker.forms))

    # mcpi's samples are the same on any device, so the CPU's errors are those that the GPU has found.
    on_gpu = session.results.find(TIME_TO_ERROR, replace(entry, device="gpu"), target)
    curve, right = (on_gpu.curve, on_gpu.right) if on_gpu else _find_curve(session, entry, form, target)
    slope = PLAIN_SLOPE if CONTENDERS[entry.contender].plain_sampling else fitted_slope(curve)
    samples = samples_needed(curve, target, slope)

    affordable = 4 * run_lasting(worker, form, effort.longest_run_seconds / 4)[0]
    timed_samples = min(1 << (samples.bit_length() - 1), affordable)
    runs = [worker.run(form, timed_samples)]
    repeats = min(max(round(effort.longest_run_seconds / runs[0].seconds), 3), effort.seeds)
    runs += [worker.run(form, timed_samples) for _ in range(repeats - 1)]
    seconds = [run.seconds * samples / timed_samples for run in runs]
    right = right and all_right(entry.problem, runs)
    return Figure(entry, TIME_TO_ERROR, seconds, samples, right, form, forms, target, curve, timed_samples)


def time_with_pilot(session: Session, worker: Worker, target: float) -> Figure:
    entry, effort, problem = worker.entry, session.effort, PROBLEMS[worker.entry.problem]
    deadline = time.monotonic() + effort.long_search_seconds

    def run_seeds(samples: int) -> list[Run]:
        run_seed = partial(worker.run, worker.forms[0], samples)
        return run_until_missed(run_seed, effort.seeds, problem, target, deadline)

    curve, runs = search(run_seeds, problem, target, effort.long_search_seconds)
    samples = samples_needed(curve, target, fitted_slope(curve))
    return Figure(
        entry,
        TIME_TO_ERROR,
        [run.seconds_for(samples) for run in runs],
        samples,
        all_right(entry.problem, runs),
        form=" or ".join(dict.fromkeys(run.learned for run in runs)),
        target=target,
        curve=curve,
        timed_samples=curve[-1][0],
        seeds=len(runs) if len(runs) < effort.seeds else 0,
        pilot_seconds=statistics.median(run.pilot_seconds for run in runs),
    )


def measure_case(session: Session, entries: Sequence[Entry], target: float) -> None:
    """Leaves out the entries that an earlier suite has timed."""
    new = [entry for entry in entries if not session.results.find(TIME_TO_ERROR, entry, target)]
    with session.workers([entry for entry in new if session.admits(entry)]) as workers:
        for worker in workers:
            timing = time_with_pilot if worker.entry.contender == ADAPT else time_to_error
            with session.results.surviving(worker.entry):
                session.results.add(timing(session, worker, target))


def measure(session: Session) -> None:
    for problem, target in TARGETS.items():
        measure_case(session, entries(problem), target)
