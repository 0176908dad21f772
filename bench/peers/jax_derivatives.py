"""jax.jit on asian.mc's price and its three derivatives, by JAX's own reverse and forward modes."""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp

from ..problems import ASIAN_PARAMS
from ..runs import Forms, Runner, Task, power_of_two
from .batches import ASIAN_BLOCK, COLUMNS, FORWARD, REVERSE, ROWS, VECTORS, gpu_sizes, with_derivatives
from .integrands import Array, asian_call, asian_steps, asian_terms, asian_total


def payoffs(layout: str, batch: int, key: Array, strike: Array, rate: Array, volatility: Array) -> Array:
    draw, terms = partial(jax.random.normal, dtype=rate.dtype), asian_terms(rate, volatility)
    if layout != VECTORS:
        matrix = draw(key, (batch, 64)).T if layout == ROWS else draw(key, (64, batch))
        return asian_call(jnp, asian_total(jnp, matrix, terms), strike, rate)

    def advance(state: tuple[Array, Array], key: Array) -> tuple[tuple[Array, Array], None]:
        draws = [draw(each, (batch,)) for each in jax.random.split(key, ASIAN_BLOCK)]
        return asian_steps(jnp, *state, draws, terms), None

    zeros = jnp.zeros(batch, rate.dtype)
    (_, total), _ = jax.lax.scan(advance, (zeros, zeros), jax.random.split(key, 64 // ASIAN_BLOCK))
    return asian_call(jnp, total, strike, rate)


def differentiate(mode: str, price: Callable[..., Array], params: list[Array]) -> Array:
    """The price, and then its derivatives."""
    if mode == REVERSE:
        value, slopes = jax.value_and_grad(price, (0, 1, 2))(*params)
    else:
        slopes, value = jax.jacfwd(lambda *moved: (price(*moved),) * 2, (0, 1, 2), has_aux=True)(*params)
    return jnp.stack([value, *slopes])


def set_up(mode: str, generator: str, layout: str, dtype: Array, batch: int) -> Runner:
    def add_batch(key: Array, totals: Array, params: list[Array]) -> tuple[Array, Array]:
        key, used = jax.random.split(key)
        sums = differentiate(mode, lambda *moved: payoffs(layout, batch, used, *moved).sum(), params)
        return key, totals + sums

    # It is compiled and not run, since JAX keeps the memory that it has used and others are setting up too.
    zeros, params = jnp.zeros(4, jnp.float64), [jnp.asarray(each, dtype) for each in ASIAN_PARAMS.values()]
    step = jax.jit(add_batch).lower(jax.random.key(0, impl=generator), zeros, params).compile()

    def sum_batches(count: int, seed: int) -> list[float]:
        key, totals = jax.random.key(seed, impl=generator), zeros
        for _ in range(count):
            key, totals = step(key, totals, params)
        return list(totals.tolist())

    return with_derivatives(batch, sum_batches)


def forms(task: Task) -> Forms:
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_device", jax.devices(task.entry.device)[0])
    dtype = jnp.float32 if task.entry.precision == "single" else jnp.float64
    return {
        f"{mode}, {generator}, {layout}, batches of {power_of_two(batch)}": partial(
            set_up, mode, generator, layout, dtype, batch
        )
        for batch in gpu_sizes(task)
        for layout in (VECTORS, COLUMNS, ROWS)
        for generator in ("threefry2x32", "rbg")
        for mode in (FORWARD, REVERSE)
    }
