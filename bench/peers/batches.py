"""How the array libraries cut up their work."""

import math
from collections.abc import Callable, Iterable

from ..problems import BINS, HIGH, LOW, PROBLEMS, SHARE
from ..runs import Run, Runner, Task, timed
from .integrands import scale

# The layouts of a batch of draws.
VECTORS = "a vector for each draw"
ROWS = "a row for each sample"
COLUMNS = "a column for each sample"

# The modes of automatic differentiation.
FORWARD, REVERSE = "forward mode", "reverse mode"

# For a statistic of one normal on a GPU. A sort of the larger takes about 6 GB in double precision.
STATISTIC_SIZES = (2**27, 2**24)

# These take a normal to its place among the bins, with one more at each end for what is outside the range.
SCALE = BINS / (HIGH - LOW)
SHIFT = 1 - LOW * SCALE

ASIAN_BLOCK = 8  # Dates that are compiled together. All 64 take far longer to compile.


def sizes(problem: str, draw_bits: Iterable[int]) -> list[int]:
    """For each power of two of draws, the power of two of samples that takes no more."""
    return [1 << (bits - (PROBLEMS[problem].dimension - 1).bit_length()) for bits in draw_bits]


def cpu_sizes(problem: str) -> list[int]:
    """Sized for each level of cache."""
    return sizes(problem, (14, 16, 19))


def gpu_sizes(task: Task) -> list[int]:
    """The larger takes 2 GB in double precision."""
    return sizes(task.entry.problem, (28,) if task.quick else (28, 25))


def gpu_layouts(problem: str) -> list[str]:
    return {"pi": [VECTORS], "poisson": [ROWS, COLUMNS]}.get(problem, [VECTORS, ROWS, COLUMNS])


def quantile_rank(samples: int) -> int:
    """The place, from 0, of the normal's quantile among so many sorted samples."""
    return math.ceil(SHARE * samples) - 1


def in_batches(problem: str, batch: int, sum_batches: Callable[[int, int], float]) -> Runner:
    """`sum_batches(count, seed)` queues that many batches, and waits only for their total."""

    def run(samples: int, seed: int) -> Run:
        count = math.ceil(samples / batch)
        return Run(scale(problem) * sum_batches(count, seed) / (count * batch), count * batch)

    return timed(run)


def with_derivatives(batch: int, sum_batches: Callable[[int, int], list[float]]) -> Runner:
    """Like `in_batches`, for totals of a value and then of its derivatives."""

    def run(samples: int, seed: int) -> Run:
        count = math.ceil(samples / batch)
        value, *derived = (total / (count * batch) for total in sum_batches(count, seed))
        return Run(value, count * batch, derived=tuple(derived))

    return timed(run)
