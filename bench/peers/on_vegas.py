"""vegas. It adapts its map on a quarter of the samples, and estimates from the rest with the map fixed."""

from functools import partial

import gvar
import vegas

from ..problems import PROBLEMS
from ..runs import Forms, Run, Task, power_of_two, timed
from .batches import cpu_sizes
from .unit_cube import evaluate

ROUNDS = 8


def run(problem: str, batch: int, samples: int, seed: int) -> Run:
    dimension = PROBLEMS[problem].dimension
    gvar.ranseed(seed)
    integrand = vegas.rbatchintegrand(partial(evaluate, problem))
    each_round = samples // (4 * ROUNDS)
    # In many dimensions, a finer map than the samples can support adds more variance than it takes away.
    increments = min(max(each_round // (10 * dimension), 2), 1000)
    integrator = vegas.Integrator([(0, 1)] * dimension, min_neval_batch=batch, maxinc_axis=increments)
    training = integrator(integrand, nitn=ROUNDS, neval=each_round)
    found = integrator(integrand, nitn=1, neval=samples * 3 // 4, alpha=0)
    return Run(found.mean, int(training.sum_neval + found.sum_neval), found.sdev)


def forms(task: Task) -> Forms:
    problem = task.entry.problem
    return {
        f"batches of {power_of_two(batch)}": partial(timed, partial(run, problem, batch))
        for batch in cpu_sizes(problem)[1:]
    }
