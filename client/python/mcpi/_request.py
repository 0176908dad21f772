"""From Python's arguments to the API's requests."""

import numbers
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal, InvalidOperation
from typing import Any, Literal, TypeAlias, TypedDict

from ._api import Message, message_class
from ._bounds import Range, range_doubts, text_ranges
from ._caller import warn
from ._input_names import params_in_text
from .errors import InputError, ModelWarning
from .model import Bounds, Function, Model, Params
from .tracing.graph import Purpose
from .tracing.spelling import spell_number
from .tracing.tracer import suited_to, trace_for

Count: TypeAlias = int | float | str


class Options(TypedDict, total=False):
    """How to run a job. The first stop rule met ends it; with none, pi takes 1e9 samples and a model 2^20."""

    samples: Count | None  # Stop rule. 1e9 is read as exactly that.
    tolerance: float | None  # Stop rule: the interval's half-width. Alone, it gives up after 60 s.
    relative_tolerance: float | None  # Likewise, as a share of each result.
    time: float | timedelta | None  # Stop rule, in seconds.
    sampler: str | None  # "philox" (the default), "sfc32", "mrg31k3p", "curand", "sobol" or "lattice".
    seed: int | None  # A fresh one by default, which the estimate reports.
    replicates: int | None  # Of a quasi-random sampler: 16 by default.
    generating_vector: Sequence[int] | None  # Your own, for the lattice.
    confidence: float | None  # 0.95 by default.
    anytime: bool  # Wider bounds that hold at every update at once.
    device: Literal["auto", "cpu", "gpu", "opencl"]
    precision: Literal["double", "single"]  # Of a model.
    history: bool  # Keep the results at geometrically spaced counts.
    distribution: bool  # For each result, also its sd, median, 5% and 95% quantiles, and histogram.
    adapt: bool  # Let a pilot learn a faster way to sample the model. The default sampler is then "sobol".
    derivatives: str | Collection[str] | None  # Also each result's, in a param, several, or "all".
    second_derivatives: str | Collection[str] | None  # Likewise, with the second in each pair of them.
    sensitivity: bool  # Also each result's Sobol' indices, in each draw and variable of integration.
    state: bytes | None  # An earlier estimate's, to continue from.


class SampleOptions(TypedDict, total=False):
    """Which of a model's samples to fetch. Each means what it does in `Options`."""

    samples: Count | None  # 1024 by default.
    sampler: str | None
    seed: int | None
    replicates: int | None
    generating_vector: Sequence[int] | None
    device: Literal["auto", "cpu", "gpu", "opencl"]
    precision: Literal["double", "single"]


class PointOptions(TypedDict, total=False):
    """Which points to fetch."""

    sampler: str | None
    seed: int | None
    replicate: int  # Of a quasi-random sampler, from 0.
    generating_vector: Sequence[int] | None


_COUNTS = {"samples": 64, "seed": 64, "replicate": 64, "replicates": 32, "dimensions": 32}  # Their bits.
_DERIVATIVES = ("derivatives", "second_derivatives")
_CHOICES = {
    "device": {
        "auto": "DEVICE_KIND_UNSPECIFIED",
        "cpu": "DEVICE_KIND_CPU",
        "gpu": "DEVICE_KIND_GPU",
        "opencl": "DEVICE_KIND_OPENCL",
    },
    "precision": {"double": "PRECISION_DOUBLE", "single": "PRECISION_SINGLE"},
}

# Only the text tells a matrix from a `param y[]`, which takes any array in row order.
_MATRIX = re.compile(r"\bparam\s+(\w+)\s*\[\s*,\s*\]")
_LARGEST_DATA = 4 << 20

# What other integrators call our arguments.
_FOREIGN_NAMES = {
    "a b ranges limits domain": "give bounds as in mcpi.integrate(f, (0, 1)), and a model's own in `params`",
    "args": "give the function's own arguments by name, as in params={'a': 2}",
    "epsabs atol tol abs_tol": "write `tolerance`",
    "epsrel rtol rel_tol": "write `relative_tolerance`",
    "n N size n_points n_samples neval limit": "write `samples`, or put a model's own in `params`",
    "random_state rng": "write `seed`, with a whole number",
    "method qrng": "write `sampler`",
    "grad gradient jac derivative greeks": "write `derivatives`, with the names of params",
    "hess hessian": "write `second_derivatives`, with the names of params",
    "sweep": "only mcpi.integrate sweeps",
}


def read_count(count: Count, bits: int) -> int:
    """By its decimal digits: 1.23456789e17 means that, and not the nearest double."""
    try:
        exact = Decimal(str(count))
        if 0 <= exact < 2**bits and exact == exact.to_integral_value():
            return int(exact)
    except InvalidOperation:
        pass
    raise ValueError(f"it must be a whole number from 0 to 2**{bits} - 1")


@contextmanager
def _blaming(option: str, value: object) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise InputError(f"{option}={value!r:.80}: {error}") from None


def _field(option: str, value: Any) -> dict[str, Any]:
    if option in _COUNTS:
        return {option: read_count(value, _COUNTS[option])}
    if option in _CHOICES:
        if value not in _CHOICES[option]:
            raise ValueError(f"it must be one of {', '.join(_CHOICES[option])}")
        field = {option: _CHOICES[option][value]}
        return {"model": field} if option == "precision" else field
    if option == "time":
        return {"time_limit_seconds": value.total_seconds() if isinstance(value, timedelta) else value}
    if option == "generating_vector":
        return {option: [read_count(number, 32) for number in value]}
    if option in _DERIVATIVES:
        names = list(value) if isinstance(value, Collection) and not isinstance(value, str) else [value]
        if not all(isinstance(name, str) for name in names):
            raise ValueError("it must be the name of a param, a list of them, or 'all'")
        return {option: names}
    return {option: value}


def _in_place_of(option: str, known: Sequence[str]) -> str:
    hints = [hint for names, hint in _FOREIGN_NAMES.items() if option in names.split()]
    return hints[0] if hints else f"there are {', '.join(known)}. A model's own go in `params`"


def _request(name: str, options: Mapping[str, object], known: Sequence[str]) -> Message:
    request_class = message_class(name)
    request = request_class()
    for option, value in options.items():
        if option not in known:
            raise InputError(f"there is no option {option!r}; {_in_place_of(option, known)}")
        if value is not None:
            with _blaming(option, value):
                request.MergeFrom(request_class(**_field(option, value)))
    return request


def points_request(samples: Count, dimensions: int, options: PointOptions) -> Message:
    shape = {"samples": samples, "dimensions": dimensions}
    return _request("PointsRequest", shape | options, [*shape, *PointOptions.__annotations__])


def _variables(ranges: Mapping[str, Range]) -> list[str]:
    def end(bound: object) -> str:
        return spell_number(float(bound)) if isinstance(bound, numbers.Real) else f"({bound})"

    return [f"{name}={':'.join(map(end, pair))}" for name, pair in ranges.items()]


def _text_model(text: str, ranges: Mapping[str, Range]) -> Model:
    model = Model(text, warnings=tuple(range_doubts(list(ranges.values()))))
    for doubt in model.warnings:
        warn(doubt.message, ModelWarning)
    return model


def estimate_request(
    model: str | Model | Function | None, bounds: Bounds | None, params: Params | None, options: Options
) -> tuple[Message, Model]:
    """The request, and the Model that it was made from. No model means pi, whose text is empty."""
    request = _request("EstimateRequest", options, list(Options.__annotations__))
    if model is None:
        if bounds is not None or params or request.HasField("model"):
            raise InputError("pi takes no bounds, params or precision; give a model")
        return request, Model("")
    model = _add_model(request, model, bounds, params, purpose_of(options))
    for option in _DERIVATIVES:
        names = getattr(request, option)
        names[:] = params_in_text(model, names, _matrices(model))
    return request, model


def purpose_of(options: Options) -> Purpose:
    derivatives = any(options.get(option) is not None for option in _DERIVATIVES)
    return Purpose(derivatives, bool(options.get("sensitivity")))


def sample_request(
    model: str | Model | Function, bounds: Bounds | None, params: Params | None, options: SampleOptions
) -> tuple[Message, Model]:
    request = _request("SampleRequest", options, list(SampleOptions.__annotations__))
    return request, _add_model(request, model, bounds, params, Purpose())


def _add_model(
    request: Message,
    model: str | Model | Function,
    bounds: Bounds | None,
    params: Params | None,
    purpose: Purpose,
) -> Model:
    if isinstance(model, str):
        ranges = text_ranges(bounds)
        model = _text_model(model, ranges)
        request.model.variables.extend(_variables(ranges))
    elif callable(model):
        model, params = trace_for(purpose, model, bounds, params), None
    elif not isinstance(model, Model):
        raise InputError(f"a model is a function or text, not {model!r:.80}")
    elif bounds is not None:
        raise InputError("a traced model has its bounds already; give them to trace()")
    else:
        model = suited_to(purpose, model)

    set_model(request, model, params)
    return model


def _matrices(model: Model) -> set[str]:
    return set(_MATRIX.findall(re.sub("#.*", "", model.text)))


def set_model(request: Message, model: Model, params: Params | None) -> None:
    """Replaces the text and its inputs."""
    request.model.text = model.text
    del request.model.settings[:], request.model.data[:]
    matrices = _matrices(model)
    inputs = model.inputs(params or {})
    if sum(value.nbytes for value in inputs.values()) > _LARGEST_DATA:
        raise InputError("the model's data are larger than 4 MiB, and so far past the language's limit")
    for name, value in inputs.items():
        if name in matrices and value.ndim != 2:
            raise InputError(f"the param {name!r} is a matrix, and can't have the shape {value.shape}")
        if value.ndim == 0:
            request.model.settings.add(name=name, value=float(value))
        else:
            columns = value.shape[1] if name in matrices else 0
            request.model.data.add(name=name, values=value.ravel().tolist(), columns=columns)
