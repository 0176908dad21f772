"""NumPy, on SFC64, which is the fastest of its generators."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..problems import POISSON_MEAN, PROBLEMS
from ..results import Entry
from ..runs import Forms, Run, Runner, Streamed, Task, power_of_two, timed
from .batches import COLUMNS, VECTORS, cpu_sizes
from .integrands import ON_MATRIX, ON_VECTORS, Array, scale
from .numpy_jobs import JOBS
from .numpy_paths import PATHS


def open_stream(problem: str, layout: str, seed: int) -> Callable[[int], float]:
    generator = np.random.Generator(np.random.SFC64(seed))
    dimension = PROBLEMS[problem].dimension
    draws: dict[str, Callable[..., Array]] = {
        "uniform": partial(generator.random, dtype=np.float32 if problem == "pi" else np.float64),
        "normal": generator.standard_normal,
        "poisson": partial(generator.poisson, POISSON_MEAN),
    }
    draw = draws[PROBLEMS[problem].draw]

    def sum_next(samples: int) -> float:
        if layout == VECTORS:
            values = ON_VECTORS[problem](np, (draw(samples) for _ in range(dimension)))
        else:
            values = ON_MATRIX[problem](np, draw((dimension, samples)))
        return scale(problem) * float(np.count_nonzero(values) if problem == "pi" else values.sum())

    return sum_next


def open_paths(entry: Entry, seed: int) -> Callable[[int], float]:
    real = np.float32 if entry.precision == "single" else np.float64
    return partial(PATHS[entry.problem], np.random.Generator(np.random.SFC64(seed)), real)


def set_up_job(job: str, batch: int) -> Runner:
    def run(samples: int, seed: int) -> Run:
        batches = [min(batch, samples - at) for at in range(0, samples, batch)]
        value, *others = map(float, JOBS[job](np.random.Generator(np.random.SFC64(seed)), batches))
        return Run(value, samples, derived=tuple(others[: len(PROBLEMS[job].derived)]))

    return timed(run)


def forms(task: Task) -> Forms:
    problem = task.entry.problem
    if problem in JOBS:
        # These two hold a row of residuals for each sample.
        sizes = (2**6, 2**8, 2**10) if problem in ("adapted_line", "posterior") else (2**12, 2**14, 2**16)
        return {f"batches of {power_of_two(batch)}": partial(set_up_job, problem, batch) for batch in sizes}
    if problem in PATHS:
        return {
            f"batches of {power_of_two(batch)}": partial(Streamed, partial(open_paths, task.entry), batch)
            for batch in (2**12, 2**14, 2**16, 2**18)
        }
    batches = {VECTORS: [2**12, 2**14, 2**16], COLUMNS: cpu_sizes(problem)}
    return {
        f"{layout}, batches of {power_of_two(batch)}": partial(
            Streamed, partial(open_stream, problem, layout), batch
        )
        for layout in batches
        for batch in batches[layout]
    }
