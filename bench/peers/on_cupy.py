"""Pi on CuPy, without a kernel of one's own: draws into memory, and then a fused test."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cupy

from ..runs import Forms, Runner, Task, power_of_two
from .batches import gpu_sizes, in_batches
from .integrands import Array

_ROW = 2**14  # A reduction to one number would run in a single block.

_hits_by_row = cupy.ReductionKernel(
    "float32 x, float32 y",
    "int32 hits",
    "x * x + y * y < 1.0f ? 1 : 0",
    "a + b",
    "hits = a",
    "0",
    "hits_by_row",
)


def _inside(x: Array, y: Array) -> Array:
    return x * x + y * y < 1


_fused_inside = cupy.fuse(_inside)

COUNTERS: dict[str, Callable[[Array, Array], Array]] = {
    "ReductionKernel": lambda x, y: _hits_by_row(x.reshape(-1, _ROW), y.reshape(-1, _ROW), axis=1).sum(),
    "cupy.fuse": lambda x, y: cupy.count_nonzero(_fused_inside(x, y)),
}


def _on_curand(method: str) -> Any:
    return cupy.random.RandomState(1, getattr(cupy.cuda.curand, f"CURAND_RNG_PSEUDO_{method}"))


GENERATORS: dict[str, Callable[[], Any]] = {
    "RandomState on Philox": partial(_on_curand, "PHILOX4_32_10"),
    "RandomState on XORWOW": partial(_on_curand, "XORWOW"),
    "default_rng": lambda: cupy.random.default_rng(1),
}


def set_up(generator: str, counter: str, batch: int) -> Runner:
    source, count_hits = GENERATORS[generator](), COUNTERS[counter]
    draw = source.random if generator == "default_rng" else source.random_sample

    def sum_batches(count: int, seed: int) -> float:
        """The generator runs on from one run to the next, since seeding it is set-up."""
        total = cupy.zeros((), cupy.int64)
        for _ in range(count):
            coordinates = draw(2 * batch, dtype=cupy.float32)
            total += count_hits(coordinates[:batch], coordinates[batch:])
        return float(total)

    sum_batches(1, 0)
    return in_batches("pi", batch, sum_batches)


def forms(task: Task) -> Forms:
    return {
        f"{generator}, {counter}, batches of {power_of_two(batch)}": partial(
            set_up, generator, counter, batch
        )
        for batch in gpu_sizes(task)
        for generator in GENERATORS
        for counter in COUNTERS
    }
