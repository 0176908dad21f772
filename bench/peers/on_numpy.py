"""NumPy, on SFC64, which is the fastest of its generators."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..problems import POISSON_MEAN, PROBLEMS
from ..results import Entry
from ..runs import Forms, Streamed, Task, power_of_two
from .batches import COLUMNS, VECTORS, cpu_sizes
from .integrands import ON_MATRIX, ON_VECTORS, Array, scale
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


def forms(task: Task) -> Forms:
    problem = task.entry.problem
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
