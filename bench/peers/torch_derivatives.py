"""torch.compile on asian.mc's price and its three derivatives, by PyTorch's own reverse and forward modes."""

from collections.abc import Callable, Sequence
from functools import partial

import torch

from ..problems import ASIAN_PARAMS
from ..runs import Forms, Runner, Task, power_of_two
from .batches import ASIAN_BLOCK, COLUMNS, FORWARD, REVERSE, ROWS, VECTORS, gpu_sizes, with_derivatives
from .integrands import Array, asian_call, asian_steps, asian_terms, asian_total
from .on_torch import Draw, compiled, ways_to_draw

Params = tuple[Array, ...]  # The strike, the rate and the volatility.
SumBatch = Callable[[], Array]  # Of the price, and then of its derivatives.


def directions(params: Params) -> list[Params]:
    """For forward mode: each moves one param."""
    return [tuple(torch.full_like(each, each is moved) for each in params) for moved in params]


def block(draws: Sequence[Array], log_return: Array, total: Array, *params: Array) -> tuple[Array, Array]:
    return asian_steps(torch, log_return, total, draws, asian_terms(*params[1:]))


def price(total: Array, *params: Array) -> Array:
    return asian_call(torch, total, *params[:2]).sum()


def forward_in_blocks(draw: Draw, batch: int, params: Params) -> SumBatch:
    """The strike does not move the path, so only two tangents are carried along it."""
    ways = directions(params)

    @compiled
    def advance(state: Params, tangents: list[Params]) -> tuple[Params, list[Params]]:
        step = partial(block, [draw((batch,)) for _ in range(ASIAN_BLOCK)])
        by_rate = torch.func.jvp(step, (*state, *params), (*tangents[0], *ways[1]))
        by_volatility = torch.func.jvp(step, (*state, *params), (*tangents[1], *ways[2]))
        return by_rate[0], [by_rate[1], by_volatility[1]]

    @compiled
    def finish(total: Array, tangents: list[Array]) -> Array:
        moves = zip([torch.zeros_like(total), *tangents], ways, strict=True)
        found = [torch.func.jvp(price, (total, *params), (tangent, *way)) for tangent, way in moves]
        return torch.stack([found[0][0], *(slope for _, slope in found)])

    start, *first_tangents = [(draw((batch,)).zero_(), draw((batch,)).zero_()) for _ in range(3)]

    def sum_batch() -> Array:
        state, tangents = start, first_tangents
        for _ in range(64 // ASIAN_BLOCK):
            state, tangents = advance(state, tangents)
        return finish(state[1], [total for _, total in tangents])

    return sum_batch


def reverse_in_blocks(draw: Draw, batch: int, params: Params) -> SumBatch:
    """The first state asks for gradients as the later ones do, so that one compiled block serves all."""
    params = tuple(each.clone().requires_grad_() for each in params)
    advance = compiled(lambda *state: block([draw((batch,)) for _ in range(ASIAN_BLOCK)], *state, *params))
    finish = compiled(lambda total: price(total, *params))
    start = tuple(draw((batch,)).zero_().requires_grad_() for _ in range(2))

    def sum_batch() -> Array:
        state = start
        for _ in range(64 // ASIAN_BLOCK):
            state = advance(*state)
        value = finish(state[1])
        return torch.stack([value.detach(), *torch.autograd.grad(value, params)])

    return sum_batch


def on_matrix(mode: str, layout: str, draw: Draw, batch: int, params: Params) -> SumBatch:
    ways = directions(params)

    def sum_batch() -> Array:
        matrix = draw((batch, 64)).T if layout == ROWS else draw((64, batch))

        def whole(*moved: Array) -> Array:
            return price(asian_total(torch, matrix, asian_terms(*moved[1:])), *moved)

        if mode == REVERSE:
            slopes, value = torch.func.grad_and_value(whole, (0, 1, 2))(*params)
            return torch.stack([value, *slopes])
        found = [torch.func.jvp(whole, params, way) for way in ways]
        return torch.stack([found[0][0], *(slope for _, slope in found)])

    function: SumBatch = compiled(sum_batch)
    return function


def set_up(mode: str, layout: str, draw: Draw, batch: int) -> Runner:
    like = draw((1,))
    params = tuple(like.new_tensor(each) for each in ASIAN_PARAMS.values())
    if layout == VECTORS:
        sum_batch = (forward_in_blocks if mode == FORWARD else reverse_in_blocks)(draw, batch, params)
    else:
        sum_batch = on_matrix(mode, layout, draw, batch, params)
    sum_batch().tolist()
    torch.cuda.empty_cache()

    def sum_batches(count: int, seed: int) -> list[float]:
        torch.manual_seed(seed)
        return list(torch.stack([sum_batch() for _ in range(count)]).double().sum(0).tolist())

    return with_derivatives(batch, sum_batches)


def forms(task: Task) -> Forms:
    (draw,) = ways_to_draw(task).values()
    return {
        f"{mode}, {layout}, batches of {power_of_two(batch)}": partial(set_up, mode, layout, draw, batch)
        for batch in gpu_sizes(task)
        for layout in (VECTORS, COLUMNS, ROWS)
        for mode in (FORWARD, REVERSE)
    }
