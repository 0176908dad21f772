"""Numba's CUDA kernels, with fastmath."""

import importlib
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..problems import PROBLEMS
from ..runs import Forms, Runner, Task
from .integrands import Array
from .lanes import GPU_LANES, in_rounds, poisson_aliases
from .numba_models import MODELS, Draw, Draws, State

vars(np).setdefault("row_stack", np.vstack)  # numba-cuda needs this name, which NumPy 2.5 lacks.
cuda, libdevice = map(importlib.import_module, ("numba.cuda", "numba.cuda.libdevice"))

BLOCK = 256

jit = partial(cuda.jit, device=True, fastmath=True)


def box_muller(draws: Draws) -> Draw:
    real, uniform = draws.real, draws.uniform

    def by_intrinsics(turn: Any) -> Any:
        angle = real(2 * math.pi) * turn - real(math.pi)
        return math.sin(angle), math.cos(angle)

    direction = jit(by_intrinsics if real is np.float32 else lambda turn: libdevice.sincospi(2 * turn))

    def normal(state: State) -> tuple[Any, State]:
        a, b, c, count, spare, has_spare = state
        if has_spare:
            return spare, (a, b, c, count, spare, False)
        u, state = uniform(state)
        turn, (a, b, c, count, _, _) = uniform(state)
        radius = math.sqrt(real(-2) * math.log(u))
        sine, cosine = direction(turn)
        return radius * cosine, (a, b, c, count, radius * sine, True)

    return normal


def inversion(draws: Draws) -> Draw:
    real, uniform = draws.real, draws.uniform
    quantile = libdevice.normcdfinvf if real is np.float32 else libdevice.normcdfinv
    highest = np.nextafter(real(1), real(0))  # In single precision, the largest words round to 1.

    def normal(state: State) -> tuple[Any, State]:
        u, state = uniform(state)
        return quantile(min(u, highest)), state

    return normal


def kernel_for(task: Task, normals: Callable[[Draws], Draw]) -> Callable[[int, int, Array, Array], None]:
    real = np.float32 if task.entry.precision == "single" else np.float64
    draws = Draws(jit, real, normals)
    seeded, sample = draws.seeded, jit(MODELS[task.entry.problem](draws))

    def kernel(rounds: int, seed: int, aliases: Array, sums: Array) -> None:
        """Two samples use up their normals, whatever the dimension. Saying so spares the branches."""
        state, total = seeded(cuda.grid(1), seed), 0.0
        for _ in range(rounds):
            a, b, c, count, _spare, _has_spare = state
            first, state = sample((a, b, c, count, real(0), False), aliases)
            second, state = sample(state, aliases)
            total += first + second
        cuda.atomic.add(sums, cuda.threadIdx.x, total)

    return kernel


def set_up(task: Task, normals: Callable[[Draws], Draw]) -> Runner:
    launch = cuda.jit(kernel_for(task, normals), fastmath=True)[GPU_LANES // BLOCK, BLOCK]
    aliases, sums = cuda.to_device(poisson_aliases()), cuda.device_array(BLOCK)

    def sum_rounds(rounds: int, seed: int) -> float:
        sums.copy_to_device(np.zeros(BLOCK))
        launch(rounds, seed, aliases, sums)
        return float(sums.copy_to_host().sum())

    return in_rounds(2 * GPU_LANES, sum_rounds)


def forms(task: Task) -> Forms:
    if PROBLEMS[task.entry.problem].draw != "normal":
        return {"sfc32": partial(set_up, task, inversion)}
    ways = {"Box-Muller": box_muller, "normcdfinv": inversion}
    return {f"sfc32, {name}": partial(set_up, task, way) for name, way in ways.items()}
