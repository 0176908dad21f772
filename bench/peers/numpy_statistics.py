"""A quantile or a histogram of one normal in NumPy, on SFC64, which is the fastest of its generators."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..contenders import CONTENDERS
from ..problems import BINS, CHECKED_BIN, HIGH, LOW, SHARE
from ..runs import Forms, Run, Runner, Task, power_of_two, timed
from .batches import SCALE, SHIFT, quantile_rank
from .integrands import Array

# It takes a count, and that many draws in batches.
Statistic = Callable[[int, Iterator[Array]], float]

_ALL = 2**62  # A batch that holds any count.


def by_partition(samples: int, batches: Iterator[Array]) -> float:
    draws, rank = next(batches), quantile_rank(samples)
    draws.partition(rank)
    return float(draws[rank])


def from_the_tail(samples: int, batches: Iterator[Array]) -> float:
    """The first batch gives a threshold that is safely below the quantile. Only what passes it is kept."""
    first = next(batches)
    threshold = np.quantile(first, 1 - 2 * (1 - SHARE))
    tail = np.concatenate([first[first >= threshold], *(draws[draws >= threshold] for draws in batches)])
    rank = quantile_rank(samples) - (samples - len(tail))
    tail.partition(rank)
    return float(tail[rank])


def by_histogram(samples: int, batches: Iterator[Array]) -> float:
    counts: Array = sum(np.histogram(draws, BINS, (LOW, HIGH))[0] for draws in batches)
    return float(counts[CHECKED_BIN] / samples)


def by_bincount(samples: int, batches: Iterator[Array]) -> float:
    counts = np.zeros(BINS + 2, np.intp)
    for draws in batches:
        draws *= SCALE
        draws += SHIFT
        counts += np.bincount(draws.clip(0, BINS + 1, out=draws).astype(np.intp), minlength=BINS + 2)
    return float(counts[CHECKED_BIN + 1] / samples)


WAYS: dict[str, list[tuple[str, Statistic, tuple[int, ...]]]] = {
    "quantile": [("keeping the tail", from_the_tail, (2**14, 2**16)), ("partition", by_partition, (_ALL,))],
    "histogram": [("bincount", by_bincount, (2**14, 2**16)), ("np.histogram", by_histogram, (2**16,))],
}


def set_up(statistic: Statistic, batch: int) -> Runner:
    def run(samples: int, seed: int) -> Run:
        generator = np.random.Generator(np.random.SFC64(seed))
        room = np.empty(min(batch, samples))
        batches = (generator.standard_normal(out=room[: samples - at]) for at in range(0, samples, batch))
        return Run(statistic(samples, batches), samples)

    return timed(run)


def forms(task: Task) -> Forms:
    return {
        name + (" of all" if batch == _ALL else f", batches of {power_of_two(batch)}"): partial(
            set_up, statistic, batch
        )
        for name, statistic, batches in WAYS[CONTENDERS[task.entry.contender].variant]
        for batch in batches
    }
