"""Numba on one core, with fastmath. Its inner loop is over lanes, so that LLVM can put them in SIMD.

That works for plain arithmetic. `exp` and `log` stay scalar, so normals are by the ziggurat.
"""

import math
from functools import partial
from typing import Any

import numba
import numpy as np

from ..runs import Forms, Runner, Task
from .integrands import Array
from .lanes import in_rounds, poisson_aliases
from .numba_models import MODELS, Draw, Draws, State

LANES = 256

# Marsaglia and Tsang's: the count of layers, where the tail starts, and each layer's area.
LAYERS, TAIL, AREA = 256, 3.6541528853610088, 0.00492867323399

jit = partial(numba.njit, fastmath=True, error_model="numpy", forceinline=True)


def layer_edges() -> Array:
    edges = [AREA * math.exp(TAIL**2 / 2), TAIL]
    while len(edges) < LAYERS:
        edges.append(math.sqrt(-2 * math.log(AREA / edges[-1] + math.exp(-(edges[-1] ** 2) / 2))))
    return np.array([*edges, 0])


def ziggurat(draws: Draws) -> Draw:
    real, word, uniform = draws.real, draws.word, draws.uniform
    edges = layer_edges().astype(real)
    steps, heights = edges * real(2**-31), np.exp(-(edges**2) / 2)

    def normal(state: State) -> tuple[Any, State]:
        while True:
            bits, state = word(state)
            layer = bits & (LAYERS - 1)
            z = real(numba.int32(bits)) * steps[layer]
            if abs(z) < edges[layer + 1]:
                return z, state
            while layer == 0:
                u, state = uniform(state)
                v, state = uniform(state)
                excess = -math.log(u) / TAIL
                if excess * excess < -2 * math.log(v):
                    return real(math.copysign(TAIL + excess, z)), state
            u, state = uniform(state)
            if heights[layer] + u * (heights[layer + 1] - heights[layer]) < math.exp(-z * z / 2):
                return z, state

    return normal


def set_up(task: Task) -> Runner:
    real = np.float32 if task.entry.precision == "single" else np.float64
    draws = Draws(jit, real, ziggurat)
    seeded, sample = draws.seeded, jit(MODELS[task.entry.problem](draws))
    aliases = poisson_aliases()

    def sum_rounds(rounds: int, seed: int) -> float:
        words = np.empty((4, LANES), np.uint32)
        for lane in range(LANES):
            words[0, lane], words[1, lane], words[2, lane], words[3, lane] = seeded(lane, seed)[:4]
        total = 0.0
        for _ in range(rounds):
            for lane in range(LANES):
                state = words[0, lane], words[1, lane], words[2, lane], words[3, lane], real(0), False
                value, state = sample(state, aliases)
                words[0, lane], words[1, lane], words[2, lane], words[3, lane] = state[:4]
                total += value
        return total

    return in_rounds(LANES, jit(sum_rounds))


def forms(task: Task) -> Forms:
    return {"sfc32": partial(set_up, task)}
