"""scipy.integrate.qmc_quad on Sobol's points, with the two replicates that leave it the least error."""

from functools import partial

import numpy as np
from scipy.integrate import qmc_quad
from scipy.stats import qmc

from ..problems import PROBLEMS
from ..runs import Forms, Run, Task, power_of_two, timed
from .batches import cpu_sizes
from .integrands import Array
from .unit_cube import evaluate

HALF_CELL = 2**-31  # Without it, some coordinate of a long run is 0, whose normal is infinite.


def run(problem: str, batch: int, samples: int, seed: int) -> Run:
    dimension = PROBLEMS[problem].dimension

    def integrand(points: Array) -> Array:
        points = points.reshape(dimension, -1)
        starts = range(0, points.shape[1], batch)
        return np.concatenate([evaluate(problem, points[:, at : at + batch] + HALF_CELL) for at in starts])

    points = qmc.Sobol(dimension, seed=seed)
    with np.errstate(invalid="ignore"):  # It tries the integrand at the cube's corners.
        low, high = np.zeros(dimension), np.ones(dimension)
        found = qmc_quad(integrand, low, high, n_estimates=2, n_points=samples // 2, qrng=points)
    return Run(float(found.integral), samples)


def forms(task: Task) -> Forms:
    problem = task.entry.problem
    return {
        f"Sobol, batches of {power_of_two(batch)}": partial(timed, partial(run, problem, batch))
        for batch in cpu_sizes(problem)[1:]
    }
