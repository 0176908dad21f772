"""A quantile or a histogram of one normal in CuPy, which sorts with Thrust and counts with CUB.

A run's quantile is the mean of its batches', which spares it the memory and the time of one large sort.
"""

from collections.abc import Callable
from functools import partial

import cupy

from ..contenders import CONTENDERS
from ..problems import BINS, CHECKED_BIN, HIGH, LOW
from ..results import Entry
from ..runs import Forms, Runner, Task, power_of_two
from .batches import SCALE, SHIFT, STATISTIC_SIZES, in_batches, quantile_rank
from .integrands import Array
from .on_cupy import GENERATORS

_places = cupy.ElementwiseKernel(
    "T z", "int32 place", f"place = min(max(int(z * T({SCALE}) + T({SHIFT})), 0), {BINS + 1})", "places"
)


def by_sort(draws: Array) -> Array:
    draws.sort()
    return draws[quantile_rank(len(draws))]


def by_histogram(draws: Array) -> Array:
    return cupy.histogram(draws, bins=BINS, range=(LOW, HIGH))[0][CHECKED_BIN] / len(draws)


def by_bincount(draws: Array) -> Array:
    return cupy.bincount(_places(draws), minlength=BINS + 2)[CHECKED_BIN + 1] / len(draws)


WAYS: dict[str, dict[str, Callable[[Array], Array]]] = {
    "sort": {"sort": by_sort},
    "histogram": {"histogram": by_histogram, "bincount": by_bincount},
}


def set_up(entry: Entry, generator: str, statistic: Callable[[Array], Array], batch: int) -> Runner:
    source = GENERATORS[generator]()
    real = cupy.float32 if entry.precision == "single" else cupy.float64

    def sum_batches(count: int, seed: int) -> float:
        """The generator runs on from one run to the next, since seeding it is set-up."""
        total = cupy.zeros((), cupy.float64)
        for _ in range(count):
            total += statistic(source.standard_normal(batch, dtype=real))
        return batch * float(total)

    sum_batches(1, 0)
    cupy.get_default_memory_pool().free_all_blocks()
    return in_batches(entry.problem, batch, sum_batches)


def forms(task: Task) -> Forms:
    return {
        f"{generator}, {name}, batches of {power_of_two(batch)}": partial(
            set_up, task.entry, generator, statistic, batch
        )
        for batch in STATISTIC_SIZES
        for generator in GENERATORS
        for name, statistic in WAYS[CONTENDERS[task.entry.contender].variant].items()
    }
