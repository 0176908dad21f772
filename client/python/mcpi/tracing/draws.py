"""Random draws, for use in a traced function.

Each call is a fresh draw, and takes the sample's next coordinate. Arguments may be traced values or arrays,
and broadcast against `size` as in NumPy. `name` is what sensitivity=True calls the draw, or a list with a
name for each cell. Draws of one name count as one input.
"""

import functools
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, TypeAlias

import numpy as np

from .definitions import Definition, counters
from .draw_names import Name
from .functions import vector
from .gather import table_shape
from .graph import Kind, Node, current_graph, refuse, shape_of
from .operations import elementwise, spread
from .spelling import spell_zeros
from .values import Value, array, is_long, operand, plain, read_shape, stand_in

Size: TypeAlias = int | tuple[int, ...] | None
_Arguments = ParamSpec("_Arguments")


def _check_arguments(draw: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    signature = inspect.signature(draw)
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as misfit:
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
        refuse(f"{misfit}; write mcpi.{draw.__name__}{inspect.Signature(bare)}\n{inspect.getdoc(draw)}")


def _explained(draw: Callable[_Arguments, Any]) -> Callable[_Arguments, Any]:
    """Answers arguments that don't fit, such as NumPy's `loc`, with those that do."""

    @functools.wraps(draw)
    def explained(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> Any:
        try:
            return draw(*arguments, **keywords)
        except TypeError:
            _check_arguments(draw, arguments, keywords)
            raise

    return explained


def _noted(distribution: str, name: Name, drawn: Any, table: Node | None = None) -> Any:
    """Gives `drawn` back. `table` is its node, if it was drawn whole."""
    cells = math.prod(drawn.shape)
    are_names = isinstance(name, Sequence) and all(isinstance(each, str) for each in name)
    if name is not None and not (are_names and (isinstance(name, str) or len(name) == cells)):
        refuse(
            f"a draw's name is a string, or a list with one for each of its {cells} cells, not {name!r:.80}"
        )
    if log := current_graph().trace.draws:
        log.note(distribution, name, [table] if table else [each.node for each in plain(drawn).flat], drawn)
    return drawn


def _draw(distribution: str, size: Size, name: Name, *parameters: Any) -> Any:
    graph = current_graph()
    form = f"{distribution}({', '.join(['{}'] * len(parameters))})"

    def one(*arguments: Any, element: int | None) -> Value:
        return Value(graph.sample(Kind.DRAW, form, tuple(map(operand, arguments))))

    shape = None if size is None else read_shape(size)
    if whole := spread(parameters, shape):
        operands, shape = whole
        cells, text = table_shape(shape), form
        if not any(map(shape_of, operands)):  # It takes a table among the arguments to draw a table.
            text = form.replace("{}", f"{spell_zeros(cells)} + {{}}", 1)
        node = graph.sample(Kind.DRAW, text, operands, cells)
        node.holds_conditions = distribution == "bernoulli"
        return _noted(distribution, name, stand_in(node, shape), node)
    if shape is not None:
        parameters = tuple(np.broadcast_to(array(each), shape) for each in parameters)
    return _noted(distribution, name, elementwise(one, *parameters))


@_explained
def normal(mean: Any = 0, sd: Any = 1, size: Size = None, *, name: Name = None) -> Any:
    """Normal. It reaches 6.34 standard deviations on either side."""
    return _draw("normal", size, name, mean, sd)


@_explained
def lognormal(mu: Any = 0, sigma: Any = 1, size: Size = None, *, name: Name = None) -> Any:
    """The exponential of normal(mu, sigma)."""
    return _draw("lognormal", size, name, mu, sigma)


@_explained
def uniform(low: Any = 0, high: Any = 1, size: Size = None, *, name: Name = None) -> Any:
    """Uniform between two finite bounds."""
    return _draw("uniform", size, name, low, high)


@_explained
def exponential(*, rate: Any = 1, size: Size = None, name: Name = None) -> Any:
    """Exponential with mean 1 / rate. The rate must be named, since NumPy's first argument is the mean."""
    return _draw("exponential", size, name, rate)


@_explained
def weibull(shape: Any, scale: Any = 1, size: Size = None, *, name: Name = None) -> Any:
    """Weibull: scale * exponential() ** (1 / shape)."""
    return _draw("weibull", size, name, shape, scale)


@_explained
def poisson(mean: Any = 1, size: Size = None, *, name: Name = None) -> Any:
    """Poisson, for a mean up to 1e15."""
    return _draw("poisson", size, name, mean)


@_explained
def bernoulli(p: Any = 0.5, size: Size = None, *, name: Name = None) -> Any:
    """1 with probability p, else 0."""
    return _draw("bernoulli", size, name, p)


@_explained
def integer(low: Any, high: Any, size: Size = None, *, name: Name = None) -> Any:
    """Each whole number from low to high alike, with both ends."""
    return _draw("integer", size, name, low, high)


@_explained
def gamma_dist(shape: Any, scale: Any = 1, size: Size = None, *, name: Name = None) -> Any:
    """Gamma, with mean shape * scale."""
    return _draw("gamma_dist", size, name, shape, scale)


@_explained
def beta_dist(a: Any, b: Any, size: Size = None, *, name: Name = None) -> Any:
    """Beta, between 0 and 1, with mean a / (a + b)."""
    return _draw("beta_dist", size, name, a, b)


@_explained
def chi_square(freedom: Any, size: Size = None, *, name: Name = None) -> Any:
    """The sum of the squares of `freedom` standard normals, which need not be a whole number."""
    return _draw("chi_square", size, name, freedom)


@_explained
def student_t(freedom: Any, size: Size = None, *, name: Name = None) -> Any:
    """Student's t. With one degree of freedom it is Cauchy's."""
    return _draw("student_t", size, name, freedom)


@_explained
def triangular(low: Any, mode: Any, high: Any, size: Size = None, *, name: Name = None) -> Any:
    """A density that rises straight from low to mode, and falls straight to high."""
    return _draw("triangular", size, name, low, mode, high)


@_explained
def pert(low: Any, mode: Any, high: Any, size: Size = None, *, name: Name = None) -> Any:
    """A beta between low and high, with mean (low + 4 * mode + high) / 6."""
    return _draw("pert", size, name, low, mode, high)


@_explained
def pareto(shape: Any, least: Any, size: Size = None, *, name: Name = None) -> Any:
    """Above x with probability (least / x) ** shape. NumPy's pareto(a) is pareto(a, 1) - 1."""
    return _draw("pareto", size, name, shape, least)


@_explained
def gumbel(location: Any = 0, scale: Any = 1, size: Size = None, *, name: Name = None) -> Any:
    """Gumbel's distribution of a largest value."""
    return _draw("gumbel", size, name, location, scale)


@_explained
def truncated_normal(mean: Any, sd: Any, low: Any, high: Any, size: Size = None, *, name: Name = None) -> Any:
    """normal(mean, sd), given that it is between low and high. Either may be infinite."""
    return _draw("truncated_normal", size, name, mean, sd, low, high)


@_explained
def binomial(n: Any, p: Any, size: Size = None, *, name: Name = None) -> Any:
    """The successes in n trials."""
    return _draw("binomial", size, name, n, p)


@_explained
def negative_binomial(successes: Any, p: Any, size: Size = None, *, name: Name = None) -> Any:
    """The failures before that many successes, as in NumPy."""
    return _draw("negative_binomial", size, name, successes, p)


@_explained
def choice(weights: Any, size: Size = None, *, name: Name = None) -> Any:
    """An index into `weights`, from 0, with chances in proportion to them.

    NumPy's choice(values, p=weights) is mcpi.array(values)[mcpi.choice(weights)].
    """
    graph, table = current_graph(), vector("the weights", weights)
    form = "(choice({}) - 1)"
    shape = () if size is None else read_shape(size)
    if not is_long(math.prod(shape)):
        drawn = elementwise(
            lambda _, element: Value(graph.sample(Kind.DRAW, form, (table,))), np.zeros(shape)
        )
        return _noted("choice", name, drawn)
    cells = table_shape(shape)
    function = Definition(graph, cells)
    function.loop(cells, f"_t[{counters(cells)}] = {form.format(function.take(table))}")
    node = function.call(Kind.DRAW)
    return _noted("choice", name, stand_in(node, shape), node)
