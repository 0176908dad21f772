"""Dr.Jit, on CUDA or on one thread of LLVM. A run is one kernel, with symbolic loops."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import drjit as dr

from ..problems import POISSON_MEAN, PROBLEMS
from ..runs import Forms, Runner, Task
from . import numpy_paths
from .integrands import (
    BASKET_DRIFTS,
    BASKET_LOADINGS,
    DISCOUNT,
    HESTON_DAYS,
    ON_VECTORS,
    Array,
    asian_steps,
    heston_step,
)
from .lanes import ALIAS_BITS, GPU_LANES, WARM_UP, in_rounds, poisson_aliases

BOX_MULLER, INVERSION = "Box-Muller", "erfinv"
CPU_LANES = 256
UNROLLED = 4  # The steps in a pass of a symbolic loop. It is even, so no normal is left over from a pass.


class Draws:
    def __init__(self, real: Any, normals: str, aliases: Array, lanes: int, seed: int) -> None:
        self.real, self.word_type = real, dr.uint32_array_t(real)
        self._normals, self._aliases = normals, aliases
        self._spare: Array = None
        self.state: Array = (
            dr.arange(self.word_type, lanes),
            dr.opaque(self.word_type, seed),
            self.word_type(0x9E3779B9),
            self.word_type(1),
        )
        for _ in range(WARM_UP):
            self.word()

    def word(self) -> Array:
        a, b, c, count = self.state
        word = a + b + count
        self.state = b ^ (b >> 9), c + (c << 3), ((c << 21) | (c >> 11)) + word, count + 1
        return word

    def uniform(self, low: float = 0, high: float = 1) -> Array:
        step = (high - low) * 2**-32
        return dr.fma(self.real(self.word()), step, low + step / 2)

    def normal(self) -> Array:
        if self._normals == INVERSION:
            edge = 1 - dr.epsilon(self.real)
            return math.sqrt(2) * dr.erfinv(self.uniform(-edge, edge))
        if self._spare is not None:
            spare, self._spare = self._spare, None
            return spare
        radius = dr.sqrt(dr.log2(self.uniform()) * (-2 * math.log(2)))
        sine, cosine = dr.sincos(self.uniform(-math.pi, math.pi))
        self._spare = radius * sine
        return radius * cosine

    def count(self) -> Array:
        word = self.word()
        count = word >> (32 - ALIAS_BITS)
        entry = dr.gather(self.word_type, self._aliases, count)
        return dr.select(word << ALIAS_BITS < entry, count, entry & (2**ALIAS_BITS - 1))

    def loop(self, going: Callable[..., Array], step: Callable[..., Array], *carried: Array) -> Array:
        """A symbolic loop, which carries the generator too."""

        def body(state: Array, carried: Array) -> Array:
            self.state = state
            carried = step(*carried)
            return self.state, tuple(carried)

        self.state, carried = dr.while_loop(
            (self.state, carried), lambda _, carried: going(*carried), body, mode="symbolic"
        )
        return carried

    def repeat(self, steps: int, step: Callable[..., Array], *carried: Array) -> Array:
        def several(done: Array, *carried: Array) -> Array:
            for _ in range(UNROLLED):
                carried = step(*carried)
            return done + UNROLLED, *carried

        return self.loop(lambda done, *_: done < steps, several, self.word_type(0), *carried)[1:]


def asian(draws: Draws) -> Array:
    def step(log_return: Array, total: Array) -> Array:
        return asian_steps(dr, log_return, total, [draws.normal()])

    _, total = draws.repeat(64, step, draws.real(0), draws.real(0))
    return DISCOUNT * dr.maximum(total * (100 / 64) - 100, 0)


def keister(draws: Draws) -> Array:
    return ON_VECTORS["keister"](dr, (draws.normal() for _ in range(9)))


def poisson(draws: Draws) -> Array:
    (total,) = draws.repeat(100, lambda total: [total + draws.count()], draws.word_type(0))
    return draws.real(total) * (1 / (100 * POISSON_MEAN))


def product_peak(draws: Draws) -> Array:
    return ON_VECTORS["product_peak"](dr, (draws.uniform() for _ in range(5)))


def heston_barrier(draws: Draws) -> Array:
    def step(log_return: Array, variance: Array, highest: Array) -> Array:
        return heston_step(dr, log_return, variance, highest, draws.normal(), draws.normal())

    log_return, _, highest = draws.repeat(HESTON_DAYS, step, *map(draws.real, (0, 0.04, 0)))
    return dr.select(highest < math.log(1.3), DISCOUNT * dr.maximum(100 * dr.exp(log_return) - 100, 0), 0)


def basket(draws: Draws) -> Array:
    shocks = [draws.normal() for _ in BASKET_DRIFTS]
    total = sum(
        dr.exp(sum((loading * z for loading, z in zip(row, shocks, strict=True) if loading), drift))
        for drift, row in zip(BASKET_DRIFTS.tolist(), BASKET_LOADINGS.tolist(), strict=True)
    )
    return DISCOUNT * dr.maximum(total * 20 - 100, 0)


def local_volatility(draws: Draws) -> Array:
    knots = numpy_paths.PRICES.tolist()
    price = draws.real(100)
    for slopes, deviation in zip(numpy_paths.SLOPES.tolist(), numpy_paths.INTERCEPTS.tolist(), strict=True):
        for slope, low, high in zip(slopes, knots, knots[1:], strict=False):
            deviation = dr.fma(dr.clip(price, low, high), slope, deviation)
        price *= dr.exp(dr.fma(draws.normal() - 0.5 * deviation, deviation, 0.05 / numpy_paths.STEPS))
    return DISCOUNT * dr.maximum(price - 100, 0)


def sum_slab(draws: Draws, samples: Array) -> Array:
    """A lane starts its next neutron as soon as one ends, and so never waits for the others."""

    def fly(ended: Array, through: Array, depth: Array, cosine: Array) -> Array:
        depth = depth - cosine * dr.log(draws.uniform())
        beyond = depth >= 3
        ends = beyond | (depth <= 0) | (draws.word() < 2**32 // 10)
        return (
            dr.select(ends, ended + 1, ended),
            dr.select(beyond, through + 1, through),
            dr.select(ends, 0, depth),
            dr.select(ends, 1, draws.uniform(-1, 1)),
        )

    start = draws.word_type(0), draws.word_type(0), draws.real(0), draws.real(1)
    return draws.loop(lambda ended, *_: ended < samples, fly, *start)[1]


def sum_in_pairs(model: Callable[[Draws], Array], draws: Draws, samples: Array) -> Array:
    """Two samples use up their normals, whatever the dimension."""
    double = dr.float64_array_t(draws.real)

    def add(done: Array, total: Array) -> Array:
        return done + 2, total + double(model(draws) + model(draws))

    return draws.loop(lambda done, _: done < samples, add, draws.word_type(0), double(0))[1]


SUMS: dict[str, Callable[[Draws, Array], Array]] = {
    "slab": sum_slab,
    **{
        model.__name__: partial(sum_in_pairs, model)
        for model in (asian, keister, poisson, product_peak, heston_barrier, basket, local_volatility)
    },
}


def set_up(task: Task, normals: str) -> Runner:
    entry = task.entry
    backend, lanes = (dr.cuda, GPU_LANES) if entry.device == "gpu" else (dr.llvm, CPU_LANES)
    real = backend.Float32 if entry.precision == "single" else backend.Float64
    aliases = backend.UInt32(poisson_aliases())

    def sum_rounds(rounds: int, seed: int) -> float:
        draws = Draws(real, normals, aliases, lanes, seed)
        sums = SUMS[entry.problem](draws, dr.opaque(backend.UInt32, 2 * rounds))
        return float(dr.sum(backend.Float64(sums))[0])

    return in_rounds(2 * lanes, sum_rounds)


def forms(task: Task) -> Forms:
    dr.set_thread_count(1)
    ways = (BOX_MULLER, INVERSION) if PROBLEMS[task.entry.problem].draw == "normal" else ("",)
    return {", ".join(filter(None, ["sfc32", way])): partial(set_up, task, way) for way in ways}
