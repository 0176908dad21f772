"""The models for Numba, on either device. Each makes a function from a state to a sample and the next state.

Numba widens whatever meets a plain number, so constants are cast to `real`.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numba import uint32

from ..problems import POISSON_MEAN, PRODUCT_PEAK
from .integrands import BASKET_DRIFTS, BASKET_LOADINGS, DEVIATION, DISCOUNT, DRIFT, HESTON_DAYS, Array
from .lanes import ALIAS_BITS, WARM_UP
from .numpy_paths import INTERCEPTS, PRICES, SLOPES, STEPS

State: TypeAlias = Any  # sfc32's four words, then a spare normal and whether there is one.
Draw: TypeAlias = Callable[[State], tuple[Any, State]]
Sample: TypeAlias = Callable[[State, Array], tuple[Any, State]]  # It is also given the table of aliases.


class Draws:
    """Compiled by a device's `jit`. `normals` makes its way to draw a normal from the others."""

    def __init__(self, jit: Any, real: Any, normals: Callable[["Draws"], Draw]) -> None:
        def next_word(state: State) -> tuple[Any, State]:
            a, b, c, count, spare, has_spare = state
            word = uint32(a + b + count)
            a, b, c = uint32(b ^ (b >> 9)), uint32(c + (c << 3)), uint32(uint32(c << 21 | c >> 11) + word)
            return word, (a, b, c, uint32(count + 1), spare, has_spare)

        def seeded(lane: int, seed: int) -> State:
            state = uint32(lane), uint32(seed), uint32(0x9E3779B9), uint32(1), real(0), False
            for _ in range(WARM_UP):
                _, state = word(state)
            return state

        def uniform(state: State) -> tuple[Any, State]:
            bits, state = word(state)
            return real(bits) * real(2**-32) + real(2**-33), state

        self.real = real
        self.word = word = jit(next_word)
        self.seeded = jit(seeded)
        self.uniform = jit(uniform)
        self.normal = jit(normals(self))


def asian(draws: Draws) -> Sample:
    real, normal = draws.real, draws.normal

    def sample(state: State, _: Array) -> tuple[Any, State]:
        log_return = total = real(0)
        for _day in range(64):
            z, state = normal(state)
            log_return += real(DRIFT) + real(DEVIATION) * z
            total += math.exp(log_return)
        return real(DISCOUNT) * max(total * real(100 / 64) - real(100), real(0)), state

    return sample


def keister(draws: Draws) -> Sample:
    real, normal, scale = draws.real, draws.normal, draws.real(math.pi**4.5)

    def sample(state: State, _: Array) -> tuple[Any, State]:
        squares = real(0)
        for _axis in range(9):
            z, state = normal(state)
            squares += z * z
        return scale * math.cos(math.sqrt(real(0.5) * squares)), state

    return sample


def poisson(draws: Draws) -> Sample:
    real, word = draws.real, draws.word

    def sample(state: State, aliases: Array) -> tuple[Any, State]:
        total = uint32(0)
        for _ in range(100):
            bits, state = word(state)
            count = uint32(bits >> (32 - ALIAS_BITS))
            entry = aliases[count]
            alias = uint32(entry & (2**ALIAS_BITS - 1))
            total = uint32(total + (count if uint32(bits << ALIAS_BITS) < entry else alias))
        return real(total) * real(1 / (100 * POISSON_MEAN)), state

    return sample


def product_peak(draws: Draws) -> Sample:
    real, uniform = draws.real, draws.uniform
    widths, centres = tuple(real(a**-2) for a in PRODUCT_PEAK[0]), tuple(map(real, PRODUCT_PEAK[1]))

    def sample(state: State, _: Array) -> tuple[Any, State]:
        product = real(1)
        for axis in range(5):
            x, state = uniform(state)
            offset = x - centres[axis]
            product *= widths[axis] + offset * offset
        return real(1) / product, state

    return sample


def heston_barrier(draws: Draws) -> Sample:
    normal, dt, barrier = draws.normal, 1 / HESTON_DAYS, math.log(1.3)

    def sample(state: State, _: Array) -> tuple[Any, State]:
        log_return, variance, highest = 0.0, 0.04, 0.0
        for _day in range(HESTON_DAYS):
            z, state = normal(state)
            other, state = normal(state)
            v = max(variance, 0.0)
            spread = math.sqrt(v * dt)
            log_return += (0.05 - v / 2) * dt + spread * z
            variance += 2 * dt * (0.04 - v) + 0.3 * spread * (-0.7 * z + 0.51**0.5 * other)
            highest = max(highest, log_return)
        payoff = DISCOUNT * max(100 * math.exp(log_return) - 100, 0.0)
        return (payoff if highest < barrier else 0.0), state

    return sample


def basket(draws: Draws) -> Sample:
    normal = draws.normal
    assets = tuple(map(tuple, np.column_stack([BASKET_DRIFTS, BASKET_LOADINGS]).tolist()))

    def sample(state: State, _: Array) -> tuple[Any, State]:
        z1, state = normal(state)
        z2, state = normal(state)
        z3, state = normal(state)
        z4, state = normal(state)
        z5, state = normal(state)
        total = 0.0
        for asset in range(5):
            drift, a1, a2, a3, a4, a5 = assets[asset]
            total += math.exp(drift + a1 * z1 + a2 * z2 + a3 * z3 + a4 * z4 + a5 * z5)
        return DISCOUNT * max(total * 20 - 100, 0.0), state

    return sample


def local_volatility(draws: Draws) -> Sample:
    real, normal = draws.real, draws.normal
    knots, slopes, intercepts = (each.astype(real) for each in (PRICES, SLOPES, INTERCEPTS))

    def sample(state: State, _: Array) -> tuple[Any, State]:
        price = real(100)
        for day in range(STEPS):
            deviation = intercepts[day]
            for ramp in range(len(knots) - 1):
                deviation += slopes[day, ramp] * min(max(price, knots[ramp]), knots[ramp + 1])
            z, state = normal(state)
            price *= math.exp((z - real(0.5) * deviation) * deviation + real(0.05 / STEPS))
        return real(DISCOUNT) * max(price - real(100), real(0)), state

    return sample


def slab(draws: Draws) -> Sample:
    real, uniform = draws.real, draws.uniform

    def sample(state: State, _: Array) -> tuple[Any, State]:
        depth, cosine = real(0), real(1)
        while True:
            length, state = uniform(state)
            depth -= cosine * math.log(length)
            fate, state = uniform(state)
            if depth >= 3 or depth <= 0 or fate < real(0.1):
                return real(depth >= 3), state
            turn, state = uniform(state)
            cosine = real(2) * turn - real(1)

    return sample


MODELS = {
    model.__name__: model
    for model in (asian, keister, poisson, product_peak, heston_barrier, basket, local_volatility, slab)
}
