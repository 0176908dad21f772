"""The suite `derivatives`, but for its rates: the time to Sobol' indices, and what derivatives cost."""

from dataclasses import replace

from . import accuracy
from .problems import PROBLEMS
from .rates import LEAST_SAMPLES
from .results import RATE, TIME_TO_ERROR, Entry, Figure, Results
from .session import Session, all_right

TARGET = 1e-3
OURS, SCIPY, WITH_BOOTSTRAP = (
    Entry("cpu", "ishigami", name) for name in ("mcpi sobol", "sobol_indices", "sobol_indices + bootstrap")
)

# The bootstrap's jackknife takes time and memory as the square of the count: about 1 GB at this one.
MOST_BOOTSTRAPPED = 2**13


def costs(results: Results) -> list[tuple[Figure, Figure]]:
    """For each rate of mcpi's with derivatives: that of the price alone, and its own."""
    return [
        (alone, own)
        for own in results.select(RATE, contender="mcpi philox")
        if (alone := results.find(RATE, replace(own.entry, problem=PROBLEMS[own.entry.problem].alone)))
    ]


def _with_bootstrap(session: Session, plain: Figure) -> None:
    """It changes no index, so it is timed at the count that SciPy needs without it."""
    most = LEAST_SAMPLES if session.effort.quick else MOST_BOOTSTRAPPED
    samples = min(plain.timed_samples, most)
    with session.workers([WITH_BOOTSTRAP]) as workers:
        for worker in workers:
            run = worker.run(plain.form, samples)
            right = plain.right and all_right(WITH_BOOTSTRAP.problem, [run])
            timed = replace(plain, values=[run.seconds_for(plain.samples)], timed_samples=samples, forms={})
            session.results.add(replace(timed, entry=WITH_BOOTSTRAP, right=right))


def measure(session: Session) -> None:
    accuracy.measure_case(session, [OURS, SCIPY], TARGET)
    if (plain := session.results.find(TIME_TO_ERROR, SCIPY)) and session.admits(WITH_BOOTSTRAP):
        _with_bootstrap(session, plain)
