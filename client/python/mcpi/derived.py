"""Results that are about other results: derivatives and Sobol' indices."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from ._api import Message, enum_word
from ._labels import label
from ._shapes import grid_shape, split_cell
from .quantities import Result, Results


@dataclass(frozen=True, repr=False, kw_only=True)
class Derived(Result):
    of: str  # The name of the result that it is about.

    def _spellings(self) -> Iterator[tuple[Callable[..., str], tuple[str, ...]]]:
        """Each way to name it: a function, and the names that it puts together."""
        raise NotImplementedError


@dataclass(frozen=True, repr=False, kw_only=True)
class Derivative(Derived):
    """A result's derivative in one param, or its second in two."""

    params: tuple[str, ...]
    method: str  # "pathwise"; "smoothed", about a quantile; or "differences", as a param reaches a jump.
    step: float  # Of the differences.
    bias: float  # What each side of the interval allows for it. More samples remove only its noise.

    def _spellings(self) -> Iterator[tuple[Callable[..., str], tuple[str, ...]]]:
        return ((_derivative_name, (self.of, *each)) for each in {self.params, self.params[::-1]})

    def __repr__(self) -> str:
        notes = {"pathwise": "", "differences": f" (by differences, with a step of {self.step:.2g})"}
        return super().__repr__() + notes.get(self.method, f" ({self.method})")


@dataclass(frozen=True, repr=False, kw_only=True)
class SobolIndex(Derived):
    """The share of a result's variance that an input explains alone, or has any part in."""

    input: str
    order: str  # "first" or "total".

    def _spellings(self) -> Iterator[tuple[Callable[..., str], tuple[str, ...]]]:
        yield partial(_index_name, self.order), (self.of, self.input)


def _derivative_name(of: str, param: str, other: str | None = None) -> str:
    if other is None:
        return f"d({of})/d({param})"
    return f"d2({of})/d({param})2" if other == param else f"d2({of})/d({param})d({other})"


def _index_name(order: str, of: str, variable: str) -> str:
    return f"{order}({of}, {variable})"


_Recipe: TypeAlias = tuple[type[Derived], dict[str, Any]]


class ResultReader:
    """Reads a reply's results, and those of its history. What a derived one is of comes from the reply's
    own account, since names are no sure guide: a function may return any.
    """

    def __init__(self, reply: Message, labels: Mapping[str, str], input_label: Callable[[str], str]) -> None:
        self.labels = dict(labels)  # With those of the derived results.
        self._recipes: dict[str, _Recipe] = {}

        def add(index: int, name: str, kind: type[Derived], **fields: Any) -> None:
            self.labels[reply.results[index].name] = name
            self._recipes[reply.results[index].name] = kind, fields

        for each in reply.sensitivities:
            of, variable = label(each.of, labels), input_label(each.input)
            for order in ("first", "total"):
                name = _index_name(order, of, variable)
                add(getattr(each, order), name, SobolIndex, of=of, input=variable, order=order)
        for each in reply.derivatives:
            of, params = label(each.of, labels), tuple(map(input_label, each.params))
            how = {"method": enum_word(each, "method"), "step": each.step, "bias": each.bias}
            add(each.result, _derivative_name(of, *params), Derivative, of=of, params=params, **how)

    def read(self, message: Message) -> Result:
        result = Result._read(message, label(message.name, self.labels))
        if message.name not in self._recipes:
            return result
        kind, fields = self._recipes[message.name]
        return kind(**vars(result), **fields)


def derived_arrays(results: Iterable[Result]) -> dict[str, Result | Results]:
    """By names with indices left out, as in d(price)/d(w), and with a pair of params either way round."""
    cells: dict[str, dict[tuple[int, ...], Result]] = {}
    for result in results:
        for spell, parts in result._spellings() if isinstance(result, Derived) else ():
            for choice in itertools.product(*({(part, ()), split_cell(part)} for part in parts)):
                names, indices = zip(*choice, strict=True)
                cells.setdefault(spell(*names), {})[sum(indices, ())] = result
    return {
        name: found.get(()) or Results(name, grid_shape(found), [found[index] for index in sorted(found)])
        for name, found in cells.items()
    }
