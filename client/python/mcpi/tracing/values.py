"""The stand-ins that a traced function computes with.

An Array is a NumPy array of objects, so indexing, broadcasting, dot products and the like are NumPy's own.
A Table stands for a long array. What can't be done with one whole is done with an Array of its cells.
"""

import math
import numbers
import operator
from collections.abc import Callable, Iterator
from functools import partial, partialmethod
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from . import advice
from .addresses import (
    Addresses,
    address_of,
    check_size,
    node_addresses,
    number_addresses,
    operand_at,
)
from .gather import gather
from .graph import Node, Operand, Shape, current_graph, is_tracing, refuse
from .ufuncs import COMPOSITES, FORMS, FUNCTIONS

# Up to a year of days, cells are quick to record, and the model's loops over them need store no table.
LONGEST_SHORT = 400

_NUMPY_SCALAR_METHODS = {"sum", "prod", "mean", "std", "var", "min", "max", "any", "all", "round"}
_NUMPY_METHODS = {*_NUMPY_SCALAR_METHODS, "cumsum", "cumprod", "dot", "take", "repeat", "squeeze", "swapaxes"}


class _Traced:
    """Takes over NumPy's functions."""

    __slots__ = ()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return dispatch.call_ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return dispatch.call_function(self, function, arguments, options)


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
        return _convert(self, dtype)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """On a plain array of objects, such as np.array([x, y]), np.exp calls each element's exp()."""
        if name in FORMS or name in COMPOSITES:
            return partial(dispatch.scalar_rule(name), self)
        if name in _NUMPY_SCALAR_METHODS:
            return partial(getattr(np, name), self)
        raise AttributeError(f"a traced value has no attribute {name!r}")


class Array(_Traced, np.ndarray[Any, np.dtype[np.object_]]):
    """An array of Values and plain numbers."""

    def __getitem__(self, index: Any) -> Any:
        return operations.look_up(self, index) if _is_drawn(index) else super().__getitem__(_fixed(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(_fixed(index), value)

    def astype(self, dtype: Any, *_: Any, **__: Any) -> Any:
        def convert(cell: Any, element: int | None) -> Any:
            return cell.astype(dtype) if isinstance(cell, Value) else np.dtype(dtype).type(cell)

        return operations.elementwise(convert, self)

    def sort(self, *arguments: Any, **options: Any) -> None:
        self[...] = np.sort(self, *arguments, **options)

    def _statistic(self, name: str, *arguments: Any, **options: Any) -> Any:
        """As methods, these don't pass through __array_function__."""
        result = getattr(super(), name)(*arguments, **options)
        if dispatch.is_lone(name, self):
            dispatch.note_statistic(name, result)
        return result

    mean: Any = partialmethod(_statistic, "mean")
    std: Any = partialmethod(_statistic, "std")
    var: Any = partialmethod(_statistic, "var")


class Table(_Traced, NDArrayOperatorsMixin):
    """A long array, as its cells' addresses. A slice shares them, so writes show where NumPy's would."""

    dtype = np.dtype(object)

    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses
        self._trace = current_graph().trace

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """To isinstance it is an array of NumPy's, as a short one is."""
        return np.ndarray

    @property
    def addresses(self) -> Addresses:
        if self._trace is not current_graph().trace:
            refuse(advice.STALE)
        return self._addresses

    @property
    def shape(self) -> Shape:
        return self._addresses.shape

    @shape.setter
    def shape(self, shape: Shape) -> None:
        self.resize(shape)

    def resize(self, *shape: Any) -> None:
        self._addresses = self.addresses.reshape(*shape)

    def cells(self) -> Any:
        return np.asarray(self).view(Array)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Always a copy. Unless one was asked for it is read-only, since a write to it would be lost."""
        self._trace.took_a_table_apart = True
        cells = np.fromiter(map(_cell_at, self.addresses.ravel().tolist()), object).reshape(self.shape)
        cells.flags.writeable = bool(copy)
        return cells.astype(dtype or object, copy=False)

    def __repr__(self) -> str:
        return f"<traced array of the shape {self.shape}>"

    def __bool__(self) -> NoReturn:
        refuse(advice.BRANCH)

    def __len__(self) -> int:
        return len(self._addresses)

    def __iter__(self) -> Iterator[Any]:
        return map(at_addresses, self.addresses)

    def __getitem__(self, index: Any) -> Any:
        return (
            operations.look_up(self, index)
            if _is_drawn(index)
            else at_addresses(self.addresses[_fixed(index)])
        )

    def __setitem__(self, index: Any, value: Any) -> None:
        self.addresses[_fixed(index)] = addresses_of(value)

    def __copy__(self, *_: object) -> "Table":
        return Table(self.addresses.copy())

    __deepcopy__ = __copy__

    def astype(self, dtype: Any, *_: Any, **__: Any) -> Any:
        return _convert(self, dtype).copy()

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return np.clip(self, min, max)

    def fill(self, value: Any) -> None:
        self[...] = value

    def sort(self, *arguments: Any, **options: Any) -> None:
        self[...] = np.sort(self, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("ndim", "size"):
            return getattr(self._addresses, name)
        if name in ("T", "mT", "real"):
            return Table(getattr(self.addresses, name))
        if name in ("copy", "reshape", "ravel", "flatten", "transpose", "diagonal", "conj"):
            return lambda *given, **options: Table(getattr(self.addresses, name)(*given, **options))
        return partial(getattr(np, name), self) if name in _NUMPY_METHODS else getattr(self.cells(), name)


def array(values: Any) -> Any:
    """Like np.array, for traced values. Traced values can index one that has one or two dimensions."""
    return values.copy() if isinstance(values, Table) else np.array(values, dtype=object).view(Array)


def zeros(shape: int | tuple[int, ...]) -> Any:
    """Like np.zeros, for an array to fill with traced values."""
    lengths = read_shape(shape)
    if is_tracing() and is_long(math.prod(lengths)):
        return Table(np.full(lengths, addresses_of(0.0)))
    return array(np.zeros(lengths))


def read_shape(size: Any) -> Shape:
    shape = tuple(map(operator.index, size if np.iterable(size) else [size]))
    if any(length < 0 for length in shape):
        raise ValueError(f"the shape {shape} has a negative length")
    check_size(shape)
    return shape


def is_long(size: int) -> bool:
    return size > LONGEST_SHORT and current_graph().trace.uses_tables


def operand(value: object) -> Operand:
    if isinstance(value, Value):
        return current_graph().own(value.node)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return operand(value.item())
    if not isinstance(value, float | numbers.Real | np.bool_):
        refuse(f"a model computes with real numbers, and {value!r:.80} is not one")
    return float(value)


def as_array(value: Any) -> Any:
    """Anything with a shape, with no work for each cell where it has one already."""
    if isinstance(value, Table | Value):
        return value
    return np.asarray(value) if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" else plain(value)


def plain(value: Any) -> Any:
    return np.asarray(value, dtype=object)


def wrap(result: Any) -> Any:
    if isinstance(result, np.ndarray) and result.dtype == object:
        return result.view(Array) if result.ndim else result.item()
    return result


def addresses_of(value: Any) -> Addresses:
    graph, cells = current_graph(), as_array(value)
    if isinstance(cells, Table):
        return cells.addresses
    if cells.ndim == 0:
        return np.array(address_of(graph, operand(cells)))
    if cells.dtype != object:
        return number_addresses(graph, cells)
    operands = [operand(each) for each in cells.flat]
    addresses = number_addresses(
        graph, np.array([0 if isinstance(each, Node) else each for each in operands])
    )
    for place, each in enumerate(operands):
        if isinstance(each, Node):
            addresses[place] = address_of(graph, each)
    return addresses.reshape(cells.shape)


def at_addresses(addresses: Any) -> Any:
    return Table(addresses) if np.ndim(addresses) else _cell_at(int(addresses))


def stand_in(node: Node, shape: Shape | None = None) -> Any:
    """The value or array that a node holds, in its own shape or another."""
    if not node.shape and not shape:
        return Value(node)
    addresses = node_addresses(current_graph(), node)
    return at_addresses(addresses if shape is None else addresses.reshape(shape))


def table_of(value: Any, shape: Shape | None = None) -> Node:
    """An array as a table of the language, in its own shape or another."""
    addresses = addresses_of(value)
    return gather(current_graph(), addresses if shape is None else addresses.reshape(shape))


def _cell_at(address: int) -> Value | float:
    cell = operand_at(current_graph(), address)
    return Value(cell) if isinstance(cell, Node) else cell


def _convert(value: Any, dtype: Any) -> Any:
    return {"b": value != 0, "i": np.trunc(value), "u": np.trunc(value)}.get(np.dtype(dtype).kind, value)


def index_parts(index: Any) -> tuple[Any, ...]:
    return index if isinstance(index, tuple) else (index,)


def _is_drawn(index: Any) -> bool:
    return any(isinstance(part, Value) for part in index_parts(index))


def _fixed(index: Any) -> Any:
    for part in index_parts(index):
        if isinstance(part, Array | Table):
            refuse(advice.MASK)
        if isinstance(part, Value):
            refuse(advice.INDEX)
    return index


# These are written in terms of the stand-ins, whose methods in turn call them.
from . import dispatch, operations  # noqa: E402
