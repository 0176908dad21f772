"""A run for each value of some params, all on the same points."""

import base64
import itertools
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._format import shortened
from ._frames import data_frame
from ._request import Options, purpose_of
from .errors import InputError, StateError
from .histograms import Histogram, Histograms
from .model import Bounds, Function, Model, Params, read_param
from .quantities import Result, Results
from .results import Estimate, in_brief
from .tracing.tracer import trace_for

Point: TypeAlias = tuple[float, ...]

_MOST_RUNS = 10_000


@dataclass(frozen=True, repr=False)
class Sweep:
    """The estimates of a sweep. Index it by a result's name, for Results whose first axes are the sweep's.

    With only one result or one array, `value` and its kin need no name. Iterating gives each point's params
    and its Estimate. A histogram's name gives Histograms.
    """

    axes: Mapping[str, NDArray[np.float64]]  # The values of each param.
    estimates: tuple[Estimate, ...]  # With the last param changing fastest. An interrupted sweep has fewer.
    seed: int | None
    state: bytes = field(compare=False)  # Pass it as `state` to continue each run, and to start new ones.

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(values) for values in self.axes.values())

    def __iter__(self) -> Iterator[tuple[dict[str, float], Estimate]]:
        for point, estimate in zip(_points(self.axes), self.estimates, strict=False):
            yield dict(zip(self.axes, point, strict=True)), estimate

    def __getitem__(self, name: str) -> Any:
        return self._stacked([estimate[name] for estimate in self.estimates])

    def _stacked(self, found: list[Result | Results]) -> Results:
        if len(found) < math.prod(self.shape):
            raise InputError("the sweep was interrupted; read its `estimates`, or continue from its `state`")
        arrays = [each if isinstance(each, Results) else Results(each.name, (), [each]) for each in found]
        if len({each.shape for each in arrays}) > 1:
            raise InputError(f"{arrays[0].name!r} changes its shape along the sweep; read the `estimates`")
        cells = [
            replace(cell, name=f"{_spell(params)}: {cell.name}")
            for (params, _), array in zip(self, arrays, strict=True)
            for cell in array.cells
        ]
        name, shape = arrays[0].name, self.shape + arrays[0].shape
        histograms = [each for each in arrays if isinstance(each, Histogram)]
        return Histograms(name, shape, cells, histograms) if histograms else Results(name, shape, cells)

    @property
    def _only(self) -> Results:
        return self._stacked([estimate._only for estimate in self.estimates])

    @property
    def value(self) -> NDArray[np.float64]:
        return self._only.value

    @property
    def standard_error(self) -> NDArray[np.float64]:
        return self._only.standard_error

    @property
    def error(self) -> NDArray[np.float64]:
        return self._only.error

    @property
    def lower(self) -> NDArray[np.float64]:
        return self._only.lower

    @property
    def upper(self) -> NDArray[np.float64]:
        return self._only.upper

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each point and result."""
        rows = [
            ((*params.values(), name), row)
            for params, estimate in self
            for name, row in estimate._rows().items()
        ]
        return data_frame([*self.axes, "result"], rows)

    def __repr__(self) -> str:
        rows = [f"{_spell(params)}: {each}" for params, run in self for each in run.results.values()]
        doubts = [
            f"warning: {_spell(params)}: {each}" for params, run in self for each in in_brief(run.warnings)
        ]
        runs = f"{len(self.estimates):,} of {math.prod(self.shape):,} runs, seed {self.seed}"
        return "\n".join([*shortened(rows), runs, *shortened(doubts)])


def run_sweep(
    integrate: Callable[..., Estimate],
    model: str | Model | Function,
    bounds: Bounds | None,
    params: Params | None,
    sweep: Mapping[str, Iterable[float]],
    options: Options,
) -> Sweep:
    axes = _read_axes(sweep)
    seed, states = _read_state(options.get("state"))
    if options.get("seed") is not None:
        seed = options["seed"]
    if callable(model):
        firsts = {name: values[0] for name, values in axes.items()}
        model = trace_for(purpose_of(options), model, bounds, {**(params or {}), **firsts})
        bounds = params = None

    estimates: list[Estimate] = []

    def keep(key: str, estimate: Estimate) -> None:
        nonlocal seed
        if estimate.results:
            estimates.append(estimate)
        seed, states[key] = estimate.seed, estimate.state or states.get(key, b"")

    for point in _points(axes):
        here = dict(zip(axes, point, strict=True))
        key = json.dumps(here, sort_keys=True)
        run = {**options, "seed": seed, "state": states.get(key) or None}
        try:
            keep(key, integrate(model, bounds, params={**(params or {}), **here}, **run))
        except KeyboardInterrupt as interrupt:
            if newest := vars(interrupt).get("_update"):
                keep(key, newest)
            so_far = Sweep(axes, tuple(estimates), seed, _write_state(seed, states))
            vars(interrupt).update(estimate=so_far, state=so_far.state)
            raise
        except InputError as error:
            error.add_note(f"The sweep was at {_spell(here)}.")
            raise
    return Sweep(axes, tuple(estimates), seed, _write_state(seed, states))


def _points(axes: Mapping[str, NDArray[np.float64]]) -> Iterator[Point]:
    return itertools.product(*(values.tolist() for values in axes.values()))


def _spell(params: Mapping[str, float]) -> str:
    return ", ".join(f"{name}={value:.15g}" for name, value in params.items())


def _read_axes(sweep: Mapping[str, Iterable[float]]) -> dict[str, NDArray[np.float64]]:
    if not isinstance(sweep, Mapping) or not sweep:
        raise InputError("a sweep has the values of some params by name, as in {'strike': [90, 100, 110]}")
    axes = {}
    for name, values in sweep.items():
        listed = list(itertools.islice(values, _MOST_RUNS + 1)) if np.iterable(values) else []
        if not listed or any(np.ndim(each) for each in listed):
            raise InputError(f"the sweep of {name!r} must be a list of numbers, not {values!r:.80}")
        axes[name] = read_param(name, listed)
        if not np.isfinite(axes[name]).all():
            raise InputError(f"the sweep of {name!r} has a value that is not finite")
    if math.prod(map(len, axes.values())) > _MOST_RUNS:
        raise InputError(f"a sweep may have {_MOST_RUNS:,} runs, and this one has more")
    return axes


def _write_state(seed: int | None, states: Mapping[str, bytes]) -> bytes:
    """Each run's state goes by its params, so a continued sweep may have other values too."""
    runs = {key: base64.b64encode(state).decode() for key, state in states.items()}
    return json.dumps({"seed": seed, "runs": runs}).encode()


def _read_state(state: bytes | None) -> tuple[int | None, dict[str, bytes]]:
    if not state:
        return None, {}
    try:
        saved = json.loads(state)
        return saved["seed"], {
            key: base64.b64decode(text, validate=True) for key, text in saved["runs"].items()
        }
    except (ValueError, TypeError, KeyError, AttributeError):
        raise StateError("the state is damaged, or is not that of a sweep") from None
