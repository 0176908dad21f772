"""Calls a function on stand-ins, and makes a Model of what it did."""

import inspect
import numbers
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, TraceError
from ..model import Bounds, Function, Model, Params, read_param, read_range
from .foreign_draws import refusing_foreign_draws
from .graph import Graph, Kind, Operand, Rank, refuse
from .spelling import spell_number
from .values import Value, array, operand
from .writer import NUMBERS, Writer


def trace(function: Function, bounds: Bounds | None = None, *, params: Params | None = None) -> Model:
    """Turns a function into the model language, by calling it once. Print the model to see its text.

    The function gets an argument for each pair (low, high) in `bounds`, or all of them as one vector if it
    takes only one. A bound may be infinite, or a function of the variables before it. Each of `params`, a
    number or an array, arrives as the argument of that name.

    It may use operators, NumPy and mcpi's draws, and returns a number, an array, or a dict of those.
    """
    graph = Graph()
    values = {name: read_param(name, value) for name, value in (params or {}).items()}
    names = {name: graph.names.like(name) for name in values}
    with graph.recording(), refusing_foreign_draws(function):
        keywords = {name: _param(graph, names[name], value) for name, value in values.items()}
        returned = _call(graph, function, _ranges(bounds), keywords)
        outputs = list(_outputs(returned))
    labels = {graph.names.like(label): label for label, _ in outputs}
    if not outputs or len(set(labels.values())) < len(outputs):
        refuse("the function must return at least one result, and no two with the same name")

    writer = Writer(graph, {name: value for name, (_, value) in zip(labels, outputs, strict=True)})
    if writer.numbers:
        values[NUMBERS] = np.array(writer.numbers)
    header = [
        f"param {names.get(name, name)}" + ("[]" if value.ndim else f" = {spell_number(float(value))}")
        for name, value in values.items()
    ]
    return Model("\n".join([*header, *writer.lines]), values, names, labels)


def _param(graph: Graph, name: str, value: NDArray[np.float64]) -> Any:
    if value.ndim == 0:
        return Value(graph.input(name, Rank()))
    return _vector(graph, name, value.size, Rank()).reshape(value.shape)


def _vector(graph: Graph, name: str, size: int, rank: Rank) -> Any:
    return array([Value(cell) for cell in graph.input_cells(name, size, rank)])


def _ranges(bounds: Bounds | None) -> list[tuple[Any, Any]]:
    if isinstance(bounds, Mapping | str) or not (bounds is None or np.iterable(bounds)):
        raise InputError("for a function, the bounds are a list of pairs, as in [(0, 1), (0, np.inf)]")
    pairs = [] if bounds is None else list(bounds)
    return [read_range(pair) for pair in ([pairs] if pairs and not np.iterable(pairs[0]) else pairs)]


def _variables(graph: Graph, names: list[str], ranges: list[tuple[Any, Any]]) -> list[Value]:
    variables: list[Value] = []
    for wanted, pair in zip(names, ranges, strict=True):
        name = graph.names.like(wanted)
        ends = tuple(operand(end(*variables) if callable(end) else end) for end in pair)
        declared = graph.sample(Kind.OVER, f"over {name} = {{}}:{{}}", ends)
        variables.append(Value(graph.input(name, declared.rank)))
    return variables


def _variable_vector(graph: Graph, wanted: str, ranges: list[tuple[Any, Any]]) -> Any:
    if len(set(ranges)) > 1 or not all(isinstance(end, numbers.Real) for end in ranges[0]):
        return array(_variables(graph, [f"{wanted}_{index}" for index in range(len(ranges))], ranges))
    name = graph.names.like(wanted)
    declared = graph.sample(
        Kind.OVER, f"over {name}[{len(ranges)}] = {{}}:{{}}", tuple(map(operand, ranges[0]))
    )
    return _vector(graph, name, len(ranges), declared.rank)


def _signature(function: Function) -> inspect.Signature:
    if isinstance(function, np.ufunc):
        kind = inspect.Parameter.POSITIONAL_ONLY
        return inspect.Signature([inspect.Parameter(name, kind) for name in "xyz"[: function.nin]])
    try:
        return inspect.signature(function)
    except ValueError:
        return inspect.signature(lambda *x: x)


def _arguments(
    graph: Graph, function: Function, ranges: list[tuple[Any, Any]], keywords: Params
) -> list[Any]:
    signature = _signature(function)
    free = [each for each in signature.parameters.values() if each.name not in keywords]
    positional = [each for each in free if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    required = [each for each in positional if each.default is each.empty]
    takes_any_number = any(each.kind is each.VAR_POSITIONAL for each in free)

    arguments: list[Any]
    if len(required) == 1 < len(ranges) and not takes_any_number:
        arguments = [_variable_vector(graph, required[0].name, ranges)]
    else:
        names = [each.name for each in positional] + ["x"] * len(ranges)
        arguments = _variables(graph, names[: len(ranges)], ranges)
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise InputError(
            f"the function takes {signature}, which does not fit {len(ranges)} ranges and the params "
            f"{list(keywords)}: {error}"
        ) from None
    return arguments


def _call(graph: Graph, function: Function, ranges: list[tuple[Any, Any]], keywords: Params) -> object:
    arguments = _arguments(graph, function, ranges, keywords)
    try:
        return function(*arguments, **keywords)
    except TraceError:
        raise
    except (TypeError, ValueError, IndexError) as error:
        if graph.refusal is not None:
            raise TraceError(*graph.refusal.args) from error
        error.add_note("mcpi was tracing the function: its variables, params and draws are stand-ins.")
        raise


def _outputs(returned: object) -> Iterator[tuple[str, Operand]]:
    if returned is None:
        refuse("the function returned None; return the value to estimate")
    for name, value in returned.items() if isinstance(returned, Mapping) else [("result", returned)]:
        for index, cell in np.ndenumerate(np.asarray(value, dtype=object)):
            yield f"{name}{list(index) if index else ''}", operand(cell)
