"""A quantile or a histogram of one normal in PyTorch. These are library kernels, which don't fuse.

A run's quantile is the mean of its batches', which spares it the memory and the time of one large sort.
"""

from collections.abc import Callable
from functools import partial

import torch

from ..contenders import CONTENDERS
from ..problems import BINS, CHECKED_BIN, HIGH, LOW
from ..results import Entry
from ..runs import Forms, Runner, Task, power_of_two
from .batches import SCALE, SHIFT, STATISTIC_SIZES, in_batches, quantile_rank
from .integrands import Array


def by_sort(draws: Array) -> Array:
    return draws.sort().values[quantile_rank(len(draws))]


def by_topk(draws: Array) -> Array:
    return draws.topk(len(draws) - quantile_rank(len(draws)), sorted=False).values.min()


def by_histc(draws: Array) -> Array:
    return torch.histc(draws, BINS, LOW, HIGH)[CHECKED_BIN].double() / len(draws)


def by_bincount(draws: Array) -> Array:
    places = draws.mul_(SCALE).add_(SHIFT).clamp_(0, BINS + 1)
    return torch.bincount(places.to(torch.uint8), minlength=BINS + 2)[CHECKED_BIN + 1].double() / len(draws)


WAYS: dict[str, dict[str, Callable[[Array], Array]]] = {
    "sort": {"sort": by_sort},
    "topk": {"topk": by_topk},
    "histogram": {"histc": by_histc, "bincount": by_bincount},
}


def set_up(entry: Entry, statistic: Callable[[Array], Array], batch: int) -> Runner:
    device = "cuda" if entry.device == "gpu" else "cpu"
    real = torch.float32 if entry.precision == "single" else torch.float64

    def sum_batches(count: int, seed: int) -> float:
        torch.manual_seed(seed)
        total = torch.zeros((), device=device, dtype=torch.float64)
        for _ in range(count):
            total += statistic(torch.randn(batch, device=device, dtype=real))
        return batch * float(total)

    sum_batches(1, 0)
    torch.cuda.empty_cache()
    return in_batches(entry.problem, batch, sum_batches)


def forms(task: Task) -> Forms:
    return {
        f"{name}, batches of {power_of_two(batch)}": partial(set_up, task.entry, statistic, batch)
        for batch in STATISTIC_SIZES
        for name, statistic in WAYS[CONTENDERS[task.entry.contender].variant].items()
    }
