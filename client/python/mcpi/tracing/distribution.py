"""A distribution with SciPy's methods, from formulas for its standard form. mcpi.stats has the formulas."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NoReturn, Self, TypeAlias

import numpy as np

from .graph import current_graph, refuse
from .seamless import avoids_jumps
from .tables import as_table
from .values import Table, Value, array, as_array, is_long, operand

Formula: TypeAlias = Callable[..., Any]  # Of the standard variable or a probability, and then the shapes.


def _traced(value: Any) -> Any:
    """So plain numbers too follow the language's rules, under which log(0) and 1 / 0 are no error."""
    cells = as_array(value)
    if isinstance(cells, Table | Value):
        return cells
    if cells.ndim:
        return as_table(cells) if is_long(cells.size) else array(cells)
    return Value(current_graph().compute("{}", (operand(cells),)))


@dataclass(frozen=True, repr=False)
class _Distribution:
    draw: str  # What to write for a draw from it.
    log_density: Formula  # Its arguments name the shapes.
    support: Callable[..., tuple[Any, Any]] = lambda *shapes: (None, None)
    below: Formula | None = None
    above: Formula | None = None
    quantile: Formula | None = None
    fixed: tuple[Any, ...] = ()
    fixed_by_name: dict[str, Any] = field(default_factory=dict)

    _PLACING: ClassVar[dict[str, int]] = {"loc": 0, "scale": 1}

    def __repr__(self) -> str:
        return f"<the distribution of {self.draw}>"

    def __call__(self, *arguments: Any, **named: Any) -> Self:
        """The distribution with its arguments fixed."""
        return replace(self, fixed=arguments, fixed_by_name=named)

    def cdf(self, x: Any, *arguments: Any, **named: Any) -> Any:
        return self._chance(self.below or self._lacks("cdf"), x, self._bind(arguments, named))

    def sf(self, x: Any, *arguments: Any, **named: Any) -> Any:
        return self._chance(self.above or self._lacks("sf"), x, self._bind(arguments, named))

    def ppf(self, q: Any, *arguments: Any, **named: Any) -> Any:
        quantile, q = self.quantile or self._lacks("ppf"), _traced(q)
        *shapes, loc, scale = self._bind(arguments, named)
        return np.where((q < 0) | (q > 1), math.nan, loc + scale * quantile(q, *shapes))

    def rvs(self, *_: Any, **__: Any) -> NoReturn:
        refuse(f"in place of rvs(), write {self.draw}")

    def _of_plain_numbers(self, *_: Any, **__: Any) -> NoReturn:
        refuse(
            "mcpi.stats has no moments or summaries; write the formula, or use scipy.stats on plain numbers"
        )

    mean = median = std = var = moment = stats = interval = entropy = _of_plain_numbers

    def _lacks(self, method: str) -> NoReturn:
        refuse(
            f"the model language has no {method} for this distribution. In place of\n"
            f"  ppf(uniform)    write   {self.draw}\n"
            f"  cdf(x)          return  {self.draw} <= x, whose mean it is\n"
            "For arguments that are plain numbers, use scipy.stats"
        )

    def _bind(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
        """The shapes, the location and any scale."""
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        _, *shapes = inspect.signature(self.log_density).parameters.values()
        placing = [inspect.Parameter(name, kind, default=value) for name, value in self._PLACING.items()]
        signature = inspect.Signature([*shapes, *placing])
        bound = signature.bind(*self.fixed, *arguments, **self.fixed_by_name, **named)
        bound.apply_defaults()
        return [_traced(each) for each in bound.args]

    def _chance(self, formula: Formula, x: Any, arguments: list[Any]) -> Any:
        *shapes, loc, scale = arguments
        return formula(self._nearest_supported((_traced(x) - loc) / scale, shapes), *shapes)

    def _nearest_supported(self, z: Any, shapes: list[Any]) -> Any:
        """Outside the support, a formula may give a function an argument that it refuses."""
        low, high = self.support(*shapes)
        z = z if low is None else np.maximum(z, low)
        return z if high is None else np.minimum(z, high)

    def _supported(self, z: Any, shapes: list[Any], unscaled: Any = None) -> Any:
        """`unscaled` has the sign of `z`. With it, a scale does not seem to move an edge at 0."""
        density = self.log_density(self._nearest_supported(z, shapes), *shapes)
        low, high = self.support(*shapes)
        if low is not None:
            is_unscaled = unscaled is not None and isinstance(low, int) and low == 0 and avoids_jumps()
            density = np.where((unscaled if is_unscaled else z) < low, -math.inf, density)
        return density if high is None else np.where(z > high, -math.inf, density)


class Continuous(_Distribution):
    def logpdf(self, x: Any, *arguments: Any, **named: Any) -> Any:
        *shapes, loc, scale = self._bind(arguments, named)
        shifted = _traced(x) - loc
        return self._supported(shifted / scale, shapes, shifted) - np.log(scale)

    def pdf(self, x: Any, *arguments: Any, **named: Any) -> Any:
        return np.exp(self.logpdf(x, *arguments, **named))


class Discrete(_Distribution):
    _PLACING: ClassVar[dict[str, int]] = {"loc": 0}

    def logpmf(self, k: Any, *arguments: Any, **named: Any) -> Any:
        *shapes, loc = self._bind(arguments, named)
        k = _traced(k) - loc
        return np.where(k == np.floor(k), self._supported(k, shapes), -math.inf)

    def pmf(self, k: Any, *arguments: Any, **named: Any) -> Any:
        return np.exp(self.logpmf(k, *arguments, **named))
