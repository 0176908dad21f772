"""Decides what each of NumPy's functions does when it is given a stand-in."""

import inspect
import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from ..errors import TraceError
from . import advice
from .graph import current_graph, refuse, varies
from .lone_statistics import QUANTILES, is_lone_statistic, statistic_advice
from .operations import apply, compute, elementwise, goes_whole
from .seamless import COMPOSITES
from .ufuncs import BITWISE, FORMS, FUNCTIONS, IDENTITIES, WHERE
from .values import (
    Table,
    Value,
    addresses_of,
    array,
    as_array,
    at_addresses,
    operand,
    plain,
    wrap,
)

_WRITERS = {np.copyto, np.fill_diagonal, np.put, np.put_along_axis, np.place, np.putmask}

# By NumPy's function, or by the name of a ufunc's method. NotImplemented leaves the work to NumPy.
RULES: dict[object, Callable[..., Any]] = {}

_Rule = TypeVar("_Rule", bound=Callable[..., Any])
_signature = cache(inspect.signature)


def rule_for(*functions: object) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        RULES.update(dict.fromkeys(functions, rule))
        return rule

    return register


def call_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    out = options.pop("out", (None,))[0]
    result = _apply_ufunc(ufunc, method, inputs, options)
    if out is None or isinstance(out, Value):  # x += y makes a new number, as it does for a float.
        return result
    if out.dtype != object:
        refuse(advice.IN_PLACE)
    out[...] = result
    return out


def call_function(taker: Any, function: Any, arguments: Any, options: Any) -> Any:
    """`taker` is the argument that took the call over."""
    if function is np.where:
        if len(arguments) != 3:
            refuse(advice.MASK)
        return apply(WHERE, *arguments)
    if function in FUNCTIONS:
        return FUNCTIONS[function](*arguments, **options)
    if (result := _by_rule(function, arguments, options)) is not NotImplemented:
        return result
    if function in _WRITERS and isinstance(arguments[0], Table):
        cells = arguments[0].cells().copy()
        function(cells, *arguments[1:], **options)
        arguments[0][...] = cells
        return None
    return _by_numpy(taker, function, arguments, options)


def _by_numpy(taker: Any, function: Any, arguments: Any, options: Any) -> Any:
    """Runs NumPy's own code, on arrays of objects."""
    name = function.__name__
    alone = taker is next(iter([*arguments, *options.values()])) and is_lone(name, taker)
    arguments = tuple(map(_for_numpy, arguments))
    options = {key: each.cells() if isinstance(each, Table) else each for key, each in options.items()}
    try:
        result = np.empty(0).__array_function__(function, (np.ndarray,), arguments, options)
    except (TypeError, AttributeError) as error:
        if alone:
            refuse(statistic_advice(name))
        if name in QUANTILES:
            refuse(advice.ARRAY_QUANTILE.format(name))
        # Advice about NumPy's own insides would not help: name the function that the user called.
        if isinstance(error, TraceError) and not str(error).startswith((advice.BRANCH, "NumPy's")):
            raise
        cure = advice.UNSUPPORTED.format(f"NumPy's {name}")
        refuse(f"{cure};\n{advice.LINEAR_ALGEBRA}" if function.__module__ == "numpy.linalg" else cure)
    if alone:
        note_statistic(name, result)
    return result if function is np.empty_like else wrap(result)  # Its caller fills it in.


def _apply_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    name = ufunc.__name__
    options.pop("dtype", None)
    if options.pop("where", True) is not True or method == "at":
        refuse(advice.MASK)
    if ufunc.signature is not None:  # Such as matmul, which NumPy can do by the elements' own operators.
        result = _by_rule(ufunc, inputs, options)
        return wrap(ufunc(*map(plain, inputs), **options)) if result is NotImplemented else result
    if method == "__call__" and (name in FORMS or name in BITWISE):
        return apply(FORMS[BITWISE.get(name, name)], *inputs, on_conditions=name in BITWISE)
    if method == "__call__" and name == "_zeta" and isinstance(inputs[0], int | float) and inputs[0] == 2:
        return apply("trigamma({})", inputs[1])  # SciPy's polygamma(1, x) gives a stand-in no say.
    rule = scalar_rule(name)
    if method == "__call__":
        arrays = [as_array(each) for each in inputs]
        if not goes_whole(*arrays, work=math.prod(np.broadcast_shapes(*(each.shape for each in arrays)))):
            return elementwise(rule, *inputs)
        return array(rule(*(at_addresses(addresses_of(each)) for each in arrays)))
    if (result := _by_rule(method, (ufunc, *inputs), options)) is not NotImplemented:
        return result
    on_objects = np.frompyfunc(rule, ufunc.nin, 1, identity=IDENTITIES.get(name))
    return wrap(getattr(on_objects, method)(*map(plain, inputs), **options))


def scalar_rule(name: str) -> Callable[..., Any]:
    if name in FORMS:
        return partial(compute, FORMS[name])
    if name in BITWISE:
        return partial(compute, FORMS[BITWISE[name]], on_conditions=True)
    if name not in COMPOSITES:
        refuse(advice.UNSUPPORTED.format(name))
    return lambda *inputs, element=None: COMPOSITES[name](*inputs)


def _by_rule(key: object, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if key not in RULES:
        return NotImplemented
    try:
        _signature(RULES[key]).bind(*arguments, **options)
    except TypeError:  # An option that the rule doesn't have.
        return NotImplemented
    return RULES[key](*arguments, **options)


def _for_numpy(argument: Any) -> Any:
    if isinstance(argument, Table):
        return argument.cells()
    return array(argument) if isinstance(argument, Value) else argument


def is_lone(statistic: str, values: Any) -> bool:
    return is_lone_statistic(statistic, values.shape) and varies(operand(plain(values).item()))


def note_statistic(name: str, result: Any) -> None:
    cells = (each.node if isinstance(each, Value) else 0.0 for each in plain(result).flat)
    current_graph().trace.lone_statistics += [(name, cell) for cell in cells]
