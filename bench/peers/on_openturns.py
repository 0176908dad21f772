"""OpenTURNS's methods for rare events. A count is that of each level, so a run takes several times as many.

The margins are its own symbolic functions, so that no Python runs between samples.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import openturns as ot

from ..contenders import CONTENDERS
from ..problems import PROBLEMS
from ..runs import Forms, Run, Task, timed

Method = Callable[[Any], Any]  # From an event to the algorithm that estimates it.

BLOCK = 1024  # Samples that subset sampling evaluates together.
ATTEMPTS = 2
MOST_LEVELS = 50
LEAST_DEVIATION = 0.75  # A normal narrower than the root of a half gives weights of infinite variance.


def _sum(term: str, count: int) -> str:
    return " + ".join(term.format(i + 1) for i in range(count))


# Each is below zero where its event happens.
MARGINS = {
    "failure": "x1 - x2",
    "plane": f"5 * sqrt(10) - ({_sum('x{}', 10)})",
    "curved_edge": "4.5 + 0.2 * x2^2 - x1",
    "two_regions": "5 * sqrt(2) - abs(x1 + x2)",
    "four_regions": "12.5 - abs(x1 * x2)",
    "misleading_margin": "min(x1 <= 3.5 ? 0.85 - 0.1 * x1 : 4 - x1, x2 <= 2 ? 2.3 - x2 : 0.5 - 0.1 * x2)",
    "short_lives": f"{_sum('x{}', 20)} - 4",
    "sphere": f"60 - ({_sum('x{}^2', 10)})",
}


def draws(problem: str) -> Any:
    dimension = PROBLEMS[problem].dimension
    if problem == "failure":
        return ot.JointDistribution([ot.WeibullMin(356, 12), ot.LogNormal(math.log(100), 0.14)])
    if problem == "short_lives":
        return ot.JointDistribution([ot.Exponential(1)] * dimension)
    return ot.Normal(dimension)


def event_of(problem: str) -> Any:
    names = [f"x{i + 1}" for i in range(PROBLEMS[problem].dimension)]
    margin = ot.SymbolicFunction(names, [MARGINS[problem]])
    return ot.ThresholdEvent(ot.CompositeRandomVector(margin, ot.RandomVector(draws(problem))), ot.Less(), 0)


def subsets(share: float, event: Any) -> Any:
    algorithm = ot.SubsetSampling(event)
    algorithm.setConditionalProbability(share)
    return algorithm


def in_standard_space(share: float, event: Any) -> Any:
    return ot.StandardSpaceCrossEntropyImportanceSampling(event, share)


def in_physical_space(share: float, event: Any) -> Any:
    """It fits two normals by an optimizer, which is too slow to win with more."""
    start = ot.JointDistribution([ot.Normal()] * 2)
    bounds = ot.Interval([-10, LEAST_DEVIATION] * 2, [10, 10] * 2)
    return ot.PhysicalSpaceCrossEntropyImportanceSampling(event, start, range(4), [0, 1] * 2, bounds, share)


def _attempt(algorithm: Any, margin: Any, samples: int) -> Run | None:
    """Cross-entropy's normal can collapse short of the event. It then raises, or adds levels without end."""
    most_calls = margin.getEvaluationCallsNumber() + MOST_LEVELS * samples

    def stalled() -> bool:
        return bool(margin.getEvaluationCallsNumber() > most_calls)

    algorithm.setBlockSize(BLOCK)
    algorithm.setMaximumOuterSampling(samples // BLOCK)
    algorithm.setStopCallback(stalled)
    try:
        algorithm.run()
    except RuntimeError:
        return None
    found = algorithm.getResult()
    return None if stalled() else Run(found.getProbabilityEstimate(), samples, found.getStandardDeviation())


def run(method: Method, event: Any, samples: int, seed: int) -> Run:
    """An attempt that fails is repeated, as a user would. If all do, it has found nothing."""
    ot.RandomGenerator.SetSeed(seed)
    attempts = (_attempt(method(event), event.getFunction(), samples) for _ in range(ATTEMPTS))
    return next(filter(None, attempts), Run(0, samples))


def forms(task: Task) -> Forms:
    ot.TBB.SetThreadsNumber(1)
    problem = task.entry.problem
    if CONTENDERS[task.entry.contender].variant == "subsets":
        methods = {f"levels of {share}": partial(subsets, share) for share in (0.1, 0.25)}
    else:
        methods = {f"levels of {share}": partial(in_standard_space, share) for share in (0.02, 0.1, 0.25)}
        if draws(problem) == ot.Normal(2):
            methods["levels of 0.05, in physical space"] = partial(in_physical_space, 0.05)
    event = event_of(problem)
    return {name: partial(timed, partial(run, method, event)) for name, method in methods.items()}
