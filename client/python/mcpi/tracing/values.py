"""The stand-ins that a traced function computes with.

An Array is a NumPy array of objects, so indexing, broadcasting, dot products and the like are NumPy's own.
"""

import numbers
from collections.abc import Callable
from functools import partial, partialmethod
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ..errors import TraceError
from . import advice
from .graph import Node, Operand, current_graph, refuse, varies
from .lone_statistics import is_lone_statistic, statistic_advice
from .ufuncs import BITWISE, COMPARISONS, COMPOSITES, FORMS, FUNCTIONS, IDENTITIES

_CONDITIONS = {*COMPARISONS.values(), "bernoulli({})"}
_NUMPY_SCALAR_METHODS = {"sum", "prod", "mean", "std", "var", "min", "max", "any", "all", "round"}


class _Traced:
    """Takes over NumPy's functions."""

    __slots__ = ()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        out = options.pop("out", (None,))[0]
        result = _apply_ufunc(ufunc, method, inputs, options)
        if out is None or isinstance(out, Value):  # x += y makes a new number, as it does for a float.
            return result
        if out.dtype != object:
            refuse(advice.IN_PLACE)
        out[...] = result
        return out

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.where:
            if len(arguments) != 3:
                refuse(advice.MASK)
            return elementwise(partial(_compute, "if({}, {}, {})"), *arguments)
        if function in FUNCTIONS:
            return FUNCTIONS[function](*arguments, **options)
        name = function.__name__
        is_lone = self is next(iter([*arguments, *options.values()])) and _is_lone(name, self)
        arguments = tuple(array(each) if isinstance(each, Value) else each for each in arguments)
        try:
            result = np.empty(0).__array_function__(function, (np.ndarray,), arguments, options)
        except (TypeError, AttributeError) as error:
            if is_lone:
                refuse(statistic_advice(name))
            # Advice about NumPy's own insides would not help: name the function that the user called.
            if isinstance(error, TraceError) and not str(error).startswith((advice.BRANCH, "NumPy's")):
                raise
            refuse(advice.UNSUPPORTED.format(f"NumPy's {name}"))
        if is_lone:
            _note_statistic(name, result)
        return result if function is np.empty_like else _wrap(result)  # Its caller fills it in.


class Value(_Traced, NDArrayOperatorsMixin):
    """A number that differs from sample to sample, or from run to run."""

    __slots__ = ("node",)
    shape = ()
    ndim = 0

    def __init__(self, node: Node) -> None:
        self.node = node

    def __repr__(self) -> str:
        return "<traced value>"

    def __bool__(self) -> NoReturn:
        refuse(advice.BRANCH)

    def __float__(self) -> NoReturn:
        refuse(advice.FLOAT)

    def __index__(self) -> NoReturn:
        refuse(advice.INTEGER)

    def __format__(self, layout: str) -> str:
        return format(float(self), layout) if layout else repr(self)

    def __hash__(self) -> NoReturn:
        refuse(advice.HASH)

    def __round__(self, decimals: int = 0) -> Any:
        return FUNCTIONS[np.round](self, decimals)

    def __floor__(self) -> Any:
        return np.floor(self)

    def __ceil__(self) -> Any:
        return np.ceil(self)

    def __trunc__(self) -> Any:
        return np.trunc(self)

    def astype(self, dtype: Any) -> Any:
        return {"b": self != 0, "i": np.trunc(self), "u": np.trunc(self)}.get(np.dtype(dtype).kind, self)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """On a plain array of objects, such as np.array([x, y]), np.exp calls each element's exp()."""
        if name in FORMS or name in COMPOSITES:
            return partial(_scalar_rule(name), self)
        if name in _NUMPY_SCALAR_METHODS:
            return partial(getattr(np, name), self)
        raise AttributeError(f"a traced value has no attribute {name!r}")


class Array(_Traced, np.ndarray[Any, np.dtype[np.object_]]):
    """An array of Values and plain numbers."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Value) and self.ndim == 1:
            table = current_graph().table(tuple(map(operand, _plain(self))))
            return _compute("{}[{} + 1]", Value(table), index)
        return super().__getitem__(_fixed(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(_fixed(index), value)

    def astype(self, dtype: Any, *_: Any, **__: Any) -> Any:
        def convert(cell: Any, element: int | None) -> Any:
            return cell.astype(dtype) if isinstance(cell, Value) else np.dtype(dtype).type(cell)

        return elementwise(convert, self)

    def _statistic(self, name: str, *arguments: Any, **options: Any) -> Any:
        """As methods, these don't pass through __array_function__."""
        result = getattr(super(), name)(*arguments, **options)
        if _is_lone(name, self):
            _note_statistic(name, result)
        return result

    mean: Any = partialmethod(_statistic, "mean")
    std: Any = partialmethod(_statistic, "std")
    var: Any = partialmethod(_statistic, "var")


def array(values: Any) -> Any:
    """Like np.array, for traced values. A traced value can index one that has one dimension."""
    return np.array(values, dtype=object).view(Array)


def zeros(shape: int | tuple[int, ...]) -> Any:
    """Like np.zeros, for an array to fill with traced values."""
    return array(np.zeros(shape))


def operand(value: object) -> Operand:
    if isinstance(value, Value):
        if value.node.graph is not current_graph():
            refuse(advice.STALE)
        return value.node
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return operand(value.item())
    if not isinstance(value, float | numbers.Real | np.bool_):
        refuse(f"a model computes with real numbers, and {value!r:.80} is not one")
    return float(value)


def elementwise(rule: Callable[..., Any], *inputs: Any) -> Any:
    """Calls `rule` on the inputs' elements, with `element` their position, or None if there is no array."""
    if all(isinstance(each, Value | float | int) for each in inputs):
        return rule(*inputs, element=None)
    cells = np.broadcast(*map(_plain, inputs))
    result = np.empty(cells.shape, object)
    for element, operands in enumerate(cells):
        result.flat[element] = rule(*operands, element=element if cells.ndim else None)
    return _wrap(result)


def _plain(value: Any) -> Any:
    return np.asarray(value, dtype=object)


def _wrap(result: Any) -> Any:
    if isinstance(result, np.ndarray) and result.dtype == object:
        return result.view(Array) if result.ndim else result.item()
    return result


def _compute(form: str, *inputs: Any, element: int | None = None) -> Value:
    return Value(current_graph().compute(form, tuple(map(operand, inputs)), element))


def _is_lone(statistic: str, values: Any) -> bool:
    return is_lone_statistic(statistic, values.shape) and varies(operand(_plain(values).item()))


def _note_statistic(name: str, result: Any) -> None:
    cells = (each.node if isinstance(each, Value) else 0.0 for each in _plain(result).flat)
    current_graph().lone_statistics += [(name, cell) for cell in cells]


def _is_condition(value: Operand) -> bool:
    return value.form in _CONDITIONS if isinstance(value, Node) else value in (0, 1)


def _scalar_rule(name: str) -> Callable[..., Any]:
    def bitwise(*inputs: Any, element: int | None = None) -> Value:
        if not all(_is_condition(operand(each)) for each in inputs):
            refuse(advice.BITS)
        return _compute(FORMS[BITWISE[name]], *inputs, element=element)

    if name in FORMS:
        return partial(_compute, FORMS[name])
    if name in BITWISE:
        return bitwise
    if name not in COMPOSITES:
        refuse(advice.UNSUPPORTED.format(name))
    return lambda *inputs, element=None: COMPOSITES[name](*inputs)


def _apply_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    name = ufunc.__name__
    options.pop("dtype", None)
    if options.pop("where", True) is not True or method == "at":
        refuse(advice.MASK)
    if ufunc.signature is not None:  # Such as matmul, which NumPy does by the elements' own operators.
        return _wrap(ufunc(*map(_plain, inputs), **options))
    rule = _scalar_rule(name)
    if method == "__call__":
        return elementwise(rule, *inputs)
    on_objects = np.frompyfunc(rule, ufunc.nin, 1, identity=IDENTITIES.get(name))
    return _wrap(getattr(on_objects, method)(*map(_plain, inputs), **options))


def _fixed(index: Any) -> Any:
    for part in index if isinstance(index, tuple) else (index,):
        if isinstance(part, Array):
            refuse(advice.MASK)
        if isinstance(part, Value):
            refuse("a traced index can only read from an array of one dimension; otherwise use np.where")
    return index
