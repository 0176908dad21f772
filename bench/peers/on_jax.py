"""jax.jit, on its default generator and on XLA's."""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp

from ..problems import POISSON_MEAN, PROBLEMS
from ..runs import Forms, Runner, Task, power_of_two
from .batches import ASIAN_BLOCK, ROWS, VECTORS, gpu_layouts, gpu_sizes, in_batches, sizes
from .integrands import ON_MATRIX, ON_VECTORS, POISSON_CDF, Array, asian_payoff, asian_steps

Draw = Callable[[Array, tuple[int, ...]], Array]


def way_to_draw(problem: str, dtype: Array) -> tuple[str, Draw]:
    def by_inversion(key: Array, shape: tuple[int, ...]) -> Array:
        cdf, uniforms = jnp.array(POISSON_CDF, dtype), jax.random.uniform(key, shape, dtype)
        return jnp.searchsorted(cdf, uniforms, side="right", method="scan_unrolled")

    kind = PROBLEMS[problem].draw
    if kind == "poisson":
        return "searchsorted", by_inversion
    return kind, partial(getattr(jax.random, kind), dtype=dtype)


def values(problem: str, layout: str, draw: Draw, batch: int, key: Array) -> Array:
    dimension = PROBLEMS[problem].dimension
    if layout != VECTORS:
        matrix = draw(key, (batch, dimension)).T if layout == ROWS else draw(key, (dimension, batch))
        return ON_MATRIX[problem](jnp, matrix)

    def vectors(key: Array, count: int) -> list[Array]:
        return [draw(each, (batch,)) for each in jax.random.split(key, count)]

    if problem != "asian":
        return ON_VECTORS[problem](jnp, vectors(key, dimension))

    def advance(state: tuple[Array, Array], key: Array) -> tuple[tuple[Array, Array], None]:
        return asian_steps(jnp, *state, vectors(key, ASIAN_BLOCK)), None

    zeros = jnp.zeros_like(draw(key, (batch,)))
    (_, total), _ = jax.lax.scan(advance, (zeros, zeros), jax.random.split(key, dimension // ASIAN_BLOCK))
    return asian_payoff(jnp, total)


def set_up(problem: str, generator: str, layout: str, draw: Draw, batch: int) -> Runner:
    def add_batch(key: Array, total: Array) -> tuple[Array, Array]:
        key, used = jax.random.split(key)
        return key, total + values(problem, layout, draw, batch, used).sum()

    # It is compiled and not run, since JAX keeps the memory that it has used and others are setting up too.
    zero = jnp.zeros((), jnp.float64)
    step = jax.jit(add_batch).lower(jax.random.key(0, impl=generator), zero).compile()

    def sum_batches(count: int, seed: int) -> float:
        key, total = jax.random.key(seed, impl=generator), zero
        for _ in range(count):
            key, total = step(key, total)
        return float(total)

    return in_batches(problem, batch, sum_batches)


def forms(task: Task) -> Forms:
    problem = task.entry.problem
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_device", jax.devices(task.entry.device)[0])
    single = task.entry.precision == "single" or problem == "pi"
    name, draw = way_to_draw(problem, jnp.float32 if single else jnp.float64)
    found: Forms = {
        f"{generator}, {name}, {layout}, batches of {power_of_two(batch)}": partial(
            set_up, problem, generator, layout, draw, batch
        )
        for batch in gpu_sizes(task)
        for layout in gpu_layouts(problem)
        for generator in ("threefry2x32", "rbg")
    }
    if problem == "poisson":
        # Its own sampler takes only the default generator, and is too slow for a large batch.
        (batch,) = sizes(problem, [24])
        found[f"threefry2x32, poisson, {ROWS}, batches of {power_of_two(batch)}"] = partial(
            set_up,
            problem,
            "threefry2x32",
            ROWS,
            lambda key, shape: jax.random.poisson(key, POISSON_MEAN, shape),
            batch,
        )
    return found
