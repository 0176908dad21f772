"""torch.compile. In double precision it still makes its draws in single, and widens them."""

from collections.abc import Callable
from functools import partial

import torch

from ..problems import POISSON_MEAN, PROBLEMS
from ..runs import Forms, Runner, Task, power_of_two
from .batches import ASIAN_BLOCK, ROWS, VECTORS, gpu_layouts, gpu_sizes, in_batches
from .integrands import ON_MATRIX, ON_VECTORS, POISSON_CDF, Array, asian_payoff, asian_steps

Draw = Callable[[tuple[int, ...]], Array]

compiled = partial(torch.compile, dynamic=False, fullgraph=True)


def ways_to_draw(task: Task) -> dict[str, Draw]:
    entry = task.entry
    single = entry.precision == "single" or entry.problem == "pi"
    like = {
        "device": "cuda" if entry.device == "gpu" else "cpu",
        "dtype": torch.float32 if single else torch.float64,
    }
    kind = PROBLEMS[entry.problem].draw
    if kind == "normal":
        return {"randn": lambda shape: torch.randn(shape, **like)}
    if kind == "uniform":
        return {"rand": lambda shape: torch.rand(shape, **like)}
    cdf = torch.tensor(POISSON_CDF, **like)
    return {
        "bucketize": lambda shape: torch.bucketize(
            torch.rand(shape, **like), cdf, right=True, out_int32=True
        ),
        "poisson": lambda shape: torch.poisson(torch.full(shape, POISSON_MEAN, **like)),
    }


def asian_in_blocks(draw: Draw, batch: int) -> Callable[[], Array]:
    def block(log_return: Array, total: Array) -> tuple[Array, Array]:
        return asian_steps(torch, log_return, total, [draw((batch,)) for _ in range(ASIAN_BLOCK)])

    advance = compiled(block)
    finish = compiled(lambda total: asian_payoff(torch, total).sum())
    start = draw((batch,)).zero_(), draw((batch,)).zero_()

    def sum_batch() -> Array:
        state = start
        for _ in range(64 // ASIAN_BLOCK):
            state = advance(*state)
        return finish(state[1])

    return sum_batch


def batch_function(problem: str, layout: str, draw: Draw, batch: int) -> Callable[[], Array]:
    if (problem, layout) == ("asian", VECTORS):
        return asian_in_blocks(draw, batch)
    dimension = PROBLEMS[problem].dimension
    integrand = (ON_VECTORS if layout == VECTORS else ON_MATRIX)[problem]

    def sum_batch() -> Array:
        if layout == VECTORS:
            return integrand(torch, [draw((batch,)) for _ in range(dimension)]).sum()
        return integrand(
            torch, draw((batch, dimension)).T if layout == ROWS else draw((dimension, batch))
        ).sum()

    function: Callable[[], Array] = compiled(sum_batch)
    return function


def set_up(problem: str, layout: str, draw: Draw, batch: int) -> Runner:
    sum_batch = batch_function(problem, layout, draw, batch)
    sum_batch().item()
    torch.cuda.empty_cache()

    def sum_batches(count: int, seed: int) -> float:
        torch.manual_seed(seed)
        return float(torch.stack([sum_batch() for _ in range(count)]).double().sum())

    return in_batches(problem, batch, sum_batches)


def forms(task: Task) -> Forms:
    problem = task.entry.problem
    return {
        f"{name}, {layout}, batches of {power_of_two(batch)}": partial(set_up, problem, layout, draw, batch)
        for batch in gpu_sizes(task)
        for name, draw in ways_to_draw(task).items()
        for layout in gpu_layouts(problem)
        if name != "poisson" or layout == ROWS  # It is not fused with the sum, so the layout matters little.
    }
