"""Calls a function on stand-ins, and makes a Model of what it did."""

import inspect
import numbers
from collections.abc import Iterator, Mapping
from typing import Any, Never

import numpy as np
from numpy.typing import NDArray

from .._bounds import Range, function_ranges, range_doubts, refuse_loose_bounds
from .._caller import warn
from ..errors import InputError, ModelWarning, TraceError
from ..model import Bounds, Function, Model, Params, read_param
from ..results import Caveat
from . import advice
from .failures import caught_advice, library_advice
from .foreign_draws import DrawWatch
from .graph import Graph, Kind, Operand, Rank, refuse
from .lone_statistics import misleading_statistic, statistic_advice
from .spelling import spell_number
from .values import Value, array, operand
from .writer import NUMBERS, Writer


def trace(
    function: Function, bounds: Bounds | None = None, *misplaced: Never, params: Params | None = None
) -> Model:
    """Turns a function into the model language, by calling it once. Print the model to see its text.

    The function gets an argument for each pair (low, high) in `bounds`, or all of them as one vector if it
    takes only one. A bound may be infinite, or a function of the variables before it. Each of `params`, a
    number or an array, arrives as the argument of that name.

    It may use operators, NumPy and mcpi's draws, and returns a number, an array, or a dict of those.
    What may be a slip, such as an empty range or a caught TraceError, gives a ModelWarning.
    """
    refuse_loose_bounds(misplaced)
    ranges = function_ranges(bounds)
    graph = Graph()
    values = {name: read_param(name, value) for name, value in (params or {}).items()}
    names = {name: graph.names.like(name) for name in values}
    with graph.recording():
        keywords = {name: _param(graph, names[name], value) for name, value in values.items()}
        outputs, doubts = _record(graph, function, ranges, keywords)
    doubts += range_doubts(ranges)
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
    for doubt in doubts:
        warn(doubt.message, ModelWarning)
    return Model("\n".join([*header, *writer.lines]), values, names, labels, tuple(doubts))


def _record(
    graph: Graph, function: Function, ranges: list[Range], keywords: Params
) -> tuple[list[tuple[str, Operand]], list[Caveat]]:
    """The function's results by name, and any doubts that they are the ones meant."""
    watch = DrawWatch(function)
    returned = _call(graph, function, ranges, keywords)
    watch.refuse_near_draws()

    doubts = []
    if graph.refusal is not None:
        doubts.append(Caveat("caught_error", "", caught_advice(graph.refusal)))
    if source := watch.suspect():
        doubts.append(Caveat("foreign_draw", "", advice.MAYBE_RANDOM.format(source)))
    outputs = [] if doubts and returned is None else list(_outputs(returned))
    results = [value for _, value in outputs]
    # Either may be meant, as in a fallback from math to NumPy, but not if it leaves nothing to estimate.
    if doubts and all(isinstance(each, float) for each in results):
        raise TraceError(doubts[0].message) from graph.refusal

    if name := misleading_statistic(graph, results):
        doubts.append(Caveat("lone_statistic", "", statistic_advice(name)))
    return outputs, doubts


def _param(graph: Graph, name: str, value: NDArray[np.float64]) -> Any:
    if value.ndim == 0:
        return Value(graph.input(name, Rank()))
    return _vector(graph, name, value.size, Rank()).reshape(value.shape)


def _vector(graph: Graph, name: str, size: int, rank: Rank) -> Any:
    return array([Value(cell) for cell in graph.input_cells(name, size, rank)])


def _variables(graph: Graph, names: list[str], ranges: list[Range]) -> list[Value]:
    variables: list[Value] = []
    for wanted, pair in zip(names, ranges, strict=True):
        name = graph.names.like(wanted)
        ends = tuple(operand(end(*variables) if callable(end) else end) for end in pair)
        declared = graph.sample(Kind.OVER, f"over {name} = {{}}:{{}}", ends)
        variables.append(Value(graph.input(name, declared.rank)))
    return variables


def _variable_vector(graph: Graph, wanted: str, ranges: list[Range]) -> Any:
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


def _arguments(graph: Graph, function: Function, ranges: list[Range], keywords: Params) -> list[Any]:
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


def _call(graph: Graph, function: Function, ranges: list[Range], keywords: Params) -> object:
    arguments = _arguments(graph, function, ranges, keywords)
    try:
        return function(*arguments, **keywords)
    except (TypeError, ValueError, IndexError, AttributeError) as error:
        cure = library_advice(error)
        # A plain ValueError with no refusal behind it is the library's own complaint about its arguments.
        if cure and (graph.refusal is not None or type(error) is not ValueError):
            raise TraceError(cure) from error
        if isinstance(error, TraceError):
            raise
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
