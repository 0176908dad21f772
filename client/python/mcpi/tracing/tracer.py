"""Calls a function on stand-ins, and makes a Model of what it did."""

import inspect
import math
import numbers
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Never
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from .._bounds import Range, function_ranges, range_doubts, refuse_loose_bounds
from .._caller import warn
from ..errors import InputError, ModelWarning, TraceError
from ..model import Bounds, Function, Model, Params, read_param
from ..results import Caveat
from . import advice
from .draw_names import DrawLog
from .failures import caught_advice, library_advice
from .foreign_draws import DrawWatch
from .graph import Graph, Kind, Output, Purpose, Rank, Shape, Trace
from .lone_statistics import misleading_statistic, statistic_advice
from .outputs import read_outputs
from .reports import write_results
from .spelling import spell_number
from .values import Value, array, is_long, operand, stand_in
from .writer import NUMBERS, Page

CELLS_WORTH_A_TRY = 200_000  # Some seconds of tracing: the most to spend on an error that may well stand.
_MOST_INPUTS = 64  # The server's limit for Sobol' indices.


@dataclass
class _Retracing:
    """How to write a model in another way."""

    run: Callable[[Trace], Model]
    purpose: Purpose
    uses_tables: bool
    table_cells: int
    has_seamless_form: bool
    cell_by_cell: Model | None = None
    suited: dict[Purpose, Model] = field(default_factory=dict)

    def still_gives(self, model: Model) -> bool:
        again = self.run(Trace(self.uses_tables, self.purpose))
        return again.text == model.text and all(map(_same, again.params.values(), model.params.values()))


# Apart from the models, so that those can be pickled though their functions can't.
_retracings: WeakKeyDictionary[Model, _Retracing] = WeakKeyDictionary()


def trace(
    function: Function, bounds: Bounds | None = None, *misplaced: Never, params: Params | None = None
) -> Model:
    """Turns a function into the model language, by calling it once. Print the model to see its text.

    The function gets an argument for each pair (low, high) in `bounds`, or all of them as one vector if it
    takes only one. A bound may be infinite, or a function of the variables before it. Each of `params`, a
    number or an array, arrives as the argument of that name.

    It may use operators, NumPy and mcpi's draws and statistics. It returns a number, an array, or a dict of
    those. What may be a slip, such as an empty range or a caught TraceError, gives a ModelWarning.
    """
    refuse_loose_bounds(misplaced)
    return trace_for(Purpose(), function, bounds, params)


def trace_for(purpose: Purpose, function: Function, bounds: Bounds | None, params: Params | None) -> Model:
    values = {name: read_param(name, value) for name, value in (params or {}).items()}
    run = partial(_trace, function, function_ranges(bounds), values)
    model = _with_tables(run, purpose)
    for doubt in model.warnings:
        warn(doubt.message, ModelWarning)
    return model


def _with_tables(run: Callable[[Trace], Model], purpose: Purpose) -> Model:
    """A Table's loose cells can't do all that an Array can, such as take a write, so that is tried next."""

    def remembered(record: Trace) -> Model:
        model = run(record)
        cells = record.table_cells if record.uses_tables else 0
        _retracings[model] = _Retracing(run, purpose, record.uses_tables, cells, record.has_seamless_form)
        return model

    record = Trace(uses_tables=True, purpose=purpose)
    try:
        return remembered(record)
    except (TypeError, ValueError):
        if record.took_a_table_apart and record.table_cells <= CELLS_WORTH_A_TRY:
            with suppress(TypeError, ValueError):
                return remembered(Trace(uses_tables=False, purpose=purpose))
        raise


def cell_by_cell(model: Model, most_cells: float) -> Model | None:
    """The same model with no operation on a table, which is how release 0.2.0 wrote it.

    None if it is that already, or would take too long to trace, or if the function has changed since.
    """
    if (known := _retracings.get(model)) is None or not 0 < known.table_cells <= most_cells:
        return None
    if known.cell_by_cell is None and known.still_gives(model):
        with suppress(TraceError):
            known.cell_by_cell = known.run(Trace(uses_tables=False, purpose=known.purpose))
    return known.cell_by_cell


def suited_to(purpose: Purpose, model: Model) -> Model:
    """The same model, traced again if this purpose needs another text. Derivatives can do with any."""
    if known := _retracings.get(model):
        if not known.has_seamless_form:
            purpose = purpose._replace(derivatives=known.purpose.derivatives)
        if purpose == known.purpose:
            return model
        if purpose not in known.suited and known.still_gives(model):
            known.suited[purpose] = _with_tables(known.run, purpose)
        if purpose in known.suited:
            return known.suited[purpose]
    if purpose.sensitivity and model.is_traced:
        raise InputError(
            "for sensitivity the function is traced again, to name its draws, but it has changed, or this "
            "model is a copy; give the function itself"
        )
    return model


def _same(a: NDArray[np.float64], b: NDArray[np.float64]) -> bool:
    return np.array_equal(a, b, equal_nan=True)


def _trace(
    function: Function, ranges: list[Range], params: Mapping[str, NDArray[np.float64]], record: Trace
) -> Model:
    graph = Graph(record)
    names = {name: graph.trace.names.like(name) for name in params}
    record.draws = DrawLog(sys._getframe()) if record.purpose.sensitivity else None
    with graph.recording():
        keywords = {name: _param(graph, names[name], value) for name, value in params.items()}
        outputs, doubts = _record(graph, function, ranges, keywords)
        if record.draws:
            record.draws.name_inputs(record)
        declarations = [_declare(names[name], value, _is_matrix(value)) for name, value in params.items()]
    page = Page()
    lines, labels = write_results(graph, outputs, page)

    used = set(re.findall(r"\w+", "\n".join(lines)))
    data = {node.form: numbers for node, numbers in graph.trace.data.values() if node.form in used}
    if page.numbers:
        data[NUMBERS] = np.array(page.numbers)
    declarations += [_declare(name, numbers, numbers.ndim == 2) for name, numbers in data.items()]
    declarations += [f"def {name}{text}" for text, name in graph.trace.definitions.items() if name in used]
    text = "\n".join([*declarations, *lines])
    return Model(text, {**params, **data}, names, labels, (*doubts, *range_doubts(ranges)), record.variables)


def _declare(name: str, value: NDArray[np.float64], is_matrix: bool) -> str:
    if value.ndim == 0:
        return f"param {name} = {spell_number(float(value))}"
    return f"param {name}[,]" if is_matrix else f"param {name}[]"


def _is_matrix(param: NDArray[np.float64]) -> bool:
    """Any other array is sent as a vector."""
    return is_long(param.size) and param.ndim == 2 and min(param.shape) > 1


def _record(
    graph: Graph, function: Function, ranges: list[Range], keywords: Params
) -> tuple[list[Output], list[Caveat]]:
    """The function's results by name, and any doubts that they are the ones meant."""
    watch = DrawWatch(function)
    returned = _call(graph, function, ranges, keywords)
    watch.refuse_near_draws()

    doubts = []
    if graph.trace.refusal is not None:
        doubts.append(Caveat("caught_error", "", caught_advice(graph.trace.refusal)))
    if source := watch.suspect():
        doubts.append(Caveat("foreign_draw", "", advice.MAYBE_RANDOM.format(source)))
    outputs = [] if doubts and returned is None else list(read_outputs(returned))
    results = [each.value for each in outputs]
    # Either may be meant, as in a fallback from math to NumPy, but not if it leaves nothing to estimate.
    if doubts and all(isinstance(each, float) for each in results):
        raise TraceError(doubts[0].message) from graph.trace.refusal

    if name := misleading_statistic(graph, results):
        doubts.append(Caveat("lone_statistic", "", statistic_advice(name)))
    if graph.trace.has_outer_change:
        doubts.append(Caveat("outer_change", "", advice.OUTER_CHANGE))
    return outputs, doubts


def _param(graph: Graph, name: str, value: NDArray[np.float64]) -> Any:
    if value.ndim == 0:
        return Value(graph.input(name, Rank()))
    return _input(graph, name, value.shape if _is_matrix(value) else (value.size,), Rank()).reshape(
        value.shape
    )


def _input(graph: Graph, name: str, shape: Shape, rank: Rank) -> Any:
    if not is_long(size := math.prod(shape)):
        return array([Value(cell) for cell in graph.input_cells(name, size, rank)])
    return stand_in(graph.input(name, rank, shape))


def _variable_name(record: Trace, wanted: str) -> str:
    name = record.names.like(wanted)
    is_taken = record.purpose.sensitivity and wanted in record.variables.values()
    record.variables[name] = name if is_taken else wanted
    return name


def _variables(graph: Graph, names: list[str], ranges: list[Range]) -> list[Value]:
    variables: list[Value] = []
    for wanted, pair in zip(names, ranges, strict=True):
        name = _variable_name(graph.trace, wanted)
        ends = tuple(operand(end(*variables) if callable(end) else end) for end in pair)
        declared = graph.sample(Kind.OVER, f"over {name} = {{}}:{{}}", ends)
        variables.append(Value(graph.input(name, declared.rank)))
    return variables


def _variable_vector(graph: Graph, wanted: str, ranges: list[Range]) -> Any:
    are_inputs = graph.trace.purpose.sensitivity and len(ranges) <= _MOST_INPUTS
    if are_inputs or len(set(ranges)) > 1 or not all(isinstance(end, numbers.Real) for end in ranges[0]):
        return array(_variables(graph, [f"{wanted}[{index}]" for index in range(len(ranges))], ranges))
    name = _variable_name(graph.trace, wanted)
    declared = graph.sample(
        Kind.OVER, f"over {name}[{len(ranges)}] = {{}}:{{}}", tuple(map(operand, ranges[0]))
    )
    return _input(graph, name, (len(ranges),), declared.rank)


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
        is_complaint = type(error) is ValueError and "object arrays" not in str(error)
        if cure and (graph.trace.refusal is not None or not is_complaint):
            raise TraceError(cure) from error
        if isinstance(error, TraceError):
            raise
        if graph.trace.refusal is not None:
            raise TraceError(*graph.trace.refusal.args) from error
        error.add_note("mcpi was tracing the function: its variables, params and draws are stand-ins.")
        raise
