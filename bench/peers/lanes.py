"""What Numba's and Dr.Jit's kernels share. Each lane has an sfc32 of its own, and sums its own samples.

That generator is inlined, which is faster than either library's own. A draw takes 32 bits, as mcpi's do.
"""

import math
from collections.abc import Callable

import numpy as np

from ..runs import Run, Runner, timed
from .integrands import POISSON_CDF, Array

WARM_UP = 12  # The words that a lane drops once it is seeded.
GPU_LANES = 2**20
ALIAS_BITS = 7


def poisson_aliases() -> Array:
    """Walker's table. A word's top bits pick a count, which stands if the rest are below its entry.

    If not, the entry's low bits are the count.
    """
    size = 2**ALIAS_BITS
    shares = size * np.diff([0, *POISSON_CDF, 1])
    entries = np.empty(size, np.uint32)
    left = list(range(size))
    while left:
        small, large = min(left, key=shares.__getitem__), max(left, key=shares.__getitem__)
        entries[small] = int(np.clip(shares[small], 0, 1) * (2**32 - 1)) & -size | large
        shares[large] -= 1 - shares[small]
        left.remove(small)
    return entries


def in_rounds(batch: int, sum_rounds: Callable[[int, int], float]) -> Runner:
    """`sum_rounds(rounds, seed)` sums that many batches in one kernel. It is compiled here."""

    def run(samples: int, seed: int) -> Run:
        rounds = math.ceil(samples / batch)
        return Run(sum_rounds(rounds, seed) / (rounds * batch), rounds * batch)

    run(1, 0)
    return timed(run)
