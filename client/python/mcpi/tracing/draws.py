"""Random draws, for use in a traced function.

Each call is a fresh draw, and takes the sample's next coordinate. Arguments may be traced values or arrays,
and broadcast against `size` as in NumPy.
"""

from typing import Any, TypeAlias

import numpy as np

from .graph import Kind, current_graph
from .values import Value, array, elementwise, operand

Size: TypeAlias = int | tuple[int, ...] | None


def _draw(name: str, size: Size, *parameters: Any) -> Any:
    graph = current_graph()
    form = f"{name}({', '.join(['{}'] * len(parameters))})"

    def one(*arguments: Any, element: int | None) -> Value:
        return Value(graph.sample(Kind.DRAW, form, tuple(map(operand, arguments))))

    if size is not None:
        parameters = tuple(np.broadcast_to(array(each), size) for each in parameters)
    return elementwise(one, *parameters)


def normal(mean: Any = 0, sd: Any = 1, size: Size = None) -> Any:
    """Normal. It reaches 6.34 standard deviations on either side."""
    return _draw("normal", size, mean, sd)


def lognormal(mu: Any = 0, sigma: Any = 1, size: Size = None) -> Any:
    """The exponential of normal(mu, sigma)."""
    return _draw("lognormal", size, mu, sigma)


def uniform(low: Any = 0, high: Any = 1, size: Size = None) -> Any:
    """Uniform between two finite bounds."""
    return _draw("uniform", size, low, high)


def exponential(*, rate: Any = 1, size: Size = None) -> Any:
    """Exponential with mean 1 / rate. The rate must be named, since NumPy's first argument is the mean."""
    return _draw("exponential", size, rate)


def weibull(shape: Any, scale: Any = 1, size: Size = None) -> Any:
    """Weibull: scale * exponential() ** (1 / shape)."""
    return _draw("weibull", size, shape, scale)


def poisson(mean: Any = 1, size: Size = None) -> Any:
    """Poisson, for a mean up to 1e15."""
    return _draw("poisson", size, mean)


def bernoulli(p: Any = 0.5, size: Size = None) -> Any:
    """1 with probability p, else 0."""
    return _draw("bernoulli", size, p)


def integer(low: Any, high: Any, size: Size = None) -> Any:
    """Each whole number from low to high alike, with both ends."""
    return _draw("integer", size, low, high)
