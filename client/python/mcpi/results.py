"""What a server answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from ._api import Message, enum_word, optional
from ._drawing import Drawn, page
from ._format import shortened
from ._frames import data_frame, pandas
from ._labels import in_returned_order, label
from ._shapes import Layout, family, layouts, respelled, stem
from .adaptation import Adaptation
from .derived import Derivative, Derived, ResultReader, SobolIndex, derived_arrays
from .errors import InputError
from .histograms import Histogram
from .quantities import Result, Results
from .sensitivity import Sensitivity

_MOST_ALIKE = 5
_SHARED = ". The like goes for "


@dataclass(frozen=True)
class Caveat:
    """A doubt, and what to do next. `code` is a word such as "heavy_tail"; `result` may be empty."""

    code: str
    result: str
    message: str

    def __str__(self) -> str:
        return f"{self.result}: {self.message}" if self.result else self.message

    @classmethod
    def _read(cls, reply: Message, labels: Mapping[str, str]) -> Iterator[Self]:
        """A warning that results share becomes one for each, without its list of their names in the text."""
        for warning in reply.warnings:
            code, message = enum_word(warning, "code"), warning.message.partition(_SHARED)[0]
            message += f" (see `{warning.option}=`)" if warning.option else ""
            for name in (warning.result, *(reply.results[each].name for each in warning.other_results)):
                yield cls(code, label(name, labels), message)


def in_brief(caveats: Iterable[Caveat]) -> Iterator[Caveat]:
    """With one for the many cells of an array that have the same doubt."""
    alike: dict[tuple[str, str], list[Caveat]] = {}
    for caveat in caveats:
        alike.setdefault((caveat.code, family(caveat.result)), []).append(caveat)
    for first, *others in alike.values():
        if first.result and len(others) >= _MOST_ALIKE:
            yield replace(first, result=f"{first.result} and {len(others):,} more")
        else:
            yield from (first, *others)


@dataclass(frozen=True)
class Milestone:
    """The results of the first `samples` samples.

    Index it by a name, for a Result or for the Results of an array. With only one result or one array,
    `value` and its kin need no name. Derivatives and Sobol' indices don't count for that.
    """

    samples: int
    results: Mapping[str, Result]

    def __getitem__(self, name: str) -> Any:
        for spelling in respelled(name):
            if spelling in self.results:
                return self.results[spelling]
        if name in self._layouts:
            shape, names = self._layouts[name]
            return Results(name, shape, [self.results[each] for each in names])
        for spelling in respelled(name):
            if spelling in self._derived_arrays:
                return self._derived_arrays[spelling]
        raise KeyError(f"{name!r} is not one of the results: {', '.join(self._layouts)}")

    @cached_property
    def _derived_arrays(self) -> dict[str, Result | Results]:
        return derived_arrays(self.results.values())

    @cached_property
    def _own(self) -> dict[str, Result]:
        return {name: each for name, each in self.results.items() if not isinstance(each, Derived)}

    @cached_property
    def _own_layouts(self) -> dict[str, Layout]:
        return layouts(self._own)

    @property
    def derivatives(self) -> tuple[Derivative, ...]:
        """Those of the results that are derivatives."""
        return tuple(each for each in self.results.values() if isinstance(each, Derivative))

    @property
    def sensitivities(self) -> dict[str, Sensitivity]:
        """With sensitivity=True: the ranked Sobol' indices of each result that varies, by its name."""
        return {each.of: each for each in Sensitivity._gather(self.results.values())}

    @property
    def sensitivity(self) -> Sensitivity:
        """The only one of the `sensitivities`."""
        found = self.sensitivities
        if not found:
            raise InputError("there are no Sobol' indices; ask for them with sensitivity=True")
        first, *others = found
        if others:
            raise InputError(f"there are several results; pick one, as in estimate.sensitivities[{first!r}]")
        return found[first]

    @cached_property
    def _layouts(self) -> dict[str, Layout]:
        return layouts(self.results)

    def __iter__(self) -> NoReturn:  # Python would otherwise try the indices 0, 1, ...
        raise TypeError("an estimate is not iterable; take its .value and .error, or its .results")

    @property
    def _only(self) -> Any:
        first, *others = self._own.values()
        name, *other_names = self._own_layouts
        if other_names:
            raise _several(first)
        return self[name] if others else first

    @property
    def value(self) -> Any:
        return self._only.value

    @property
    def standard_error(self) -> Any:
        return self._only.standard_error

    @property
    def error(self) -> Any:
        """How far the confidence interval reaches from the value."""
        return self._only.error

    @property
    def lower(self) -> Any:
        return self._only.lower

    @property
    def upper(self) -> Any:
        return self._only.upper

    @property
    def values(self) -> NDArray[np.float64]:
        """Every result's value, in order."""
        return np.array([result.value for result in self.results.values()])

    @property
    def errors(self) -> NDArray[np.float64]:
        """Every result's `error`, in order."""
        return np.array([result.error for result in self.results.values()])

    def __float__(self) -> float:
        first, *others = self._own.values()
        if others:
            raise _several(first)
        return first.value

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each result."""
        return data_frame(["result"], [((name,), row) for name, row in self._rows().items()])

    def _rows(self) -> dict[str, dict[str, float]]:
        return {name: result._row() for name, result in self.results.items()}


def _several(first: Result) -> InputError:
    return InputError(f"there are several results; pick one, as in estimate[{first.name!r}]")


@dataclass(frozen=True, repr=False)
class Estimate(Milestone):
    """A job's results, and how it got them. A histogram's name gives its Histogram."""

    confidence: float
    warnings: tuple[Caveat, ...]
    stop_reason: str | None  # "samples", "tolerance", "time" or "server_cap"; None while the job runs.
    tolerance_met: bool | None
    hits: int | None  # For pi.
    seed: int
    sampler: str
    replicates: int | None
    dimensions: int
    device: str
    elapsed_seconds: float
    samples_per_second: float
    progress: float  # From 0 to 1.
    remaining_seconds: float
    history: tuple[Milestone, ...]  # With history=True: the results at geometrically spaced counts.
    state: bytes  # Pass it as `state` to continue the job, on any server.
    histograms: tuple[Histogram, ...] = ()
    effective_samples: float | None = None  # With log_weight: how many of equal weight are worth as much.
    pilot_samples: int = 0  # Taken before `samples`, to learn where to look.
    pilot_seconds: float = 0.0  # Part of `elapsed_seconds`.
    adaptation: Adaptation | None = None  # With adapt=True.

    @classmethod
    def _read(
        cls, reply: Message, labels: Mapping[str, str], input_label: Callable[[str], str] = str
    ) -> Self:
        """`labels` has the caller's names for results that the model's text had to name otherwise, and
        `input_label` gives those of params and inputs.
        """
        reader = ResultReader(reply, labels, input_label)

        def results(message: Message) -> dict[str, Result]:
            found = map(reader.read, message.results)
            return in_returned_order({result.name: result for result in found}, labels)

        return cls(
            samples=reply.samples,
            results=results(reply),
            confidence=reply.confidence,
            warnings=tuple(Caveat._read(reply, reader.labels)),
            stop_reason=enum_word(reply, "stop_reason") or None,
            tolerance_met=optional(reply, "tolerance_met"),
            hits=optional(reply, "hits"),
            seed=reply.seed,
            sampler=reply.sampler,
            replicates=optional(reply, "replicates"),
            dimensions=reply.dimensions,
            device=reply.device,
            elapsed_seconds=reply.elapsed_seconds,
            samples_per_second=reply.samples_per_second,
            progress=reply.progress,
            remaining_seconds=reply.remaining_seconds,
            history=tuple(Milestone(each.samples, results(each)) for each in reply.history),
            state=reply.state,
            histograms=tuple(Histogram._read(each, reply, labels) for each in reply.histograms),
            effective_samples=optional(reply, "effective_samples"),
            pilot_samples=reply.pilot.samples,
            pilot_seconds=reply.pilot.seconds,
            adaptation=Adaptation._read(reply.adaptation) if reply.HasField("adaptation") else None,
        )

    def __getitem__(self, name: str) -> Any:
        for spelling in respelled(name):
            if spelling in self._histograms:
                return self._histograms[spelling]
        return super().__getitem__(name)

    @cached_property
    def _histograms(self) -> dict[str, Histogram]:
        return {histogram.name: histogram for histogram in self.histograms}

    def _rows(self) -> dict[str, dict[str, float]]:
        return super()._rows() | {name: row for each in self.histograms for name, row in each._rows().items()}

    def _result_lines(self) -> Iterator[str]:
        families: dict[str, list[str]] = {}
        for name in self._layouts:
            found = self[name]
            if not isinstance(found, SobolIndex):
                text = found._summary() if isinstance(found, Histogram) else repr(found)
                families.setdefault(family(name), []).append(text)
        rankings = list(map(repr, self.sensitivities.values()))
        return chain.from_iterable(map(shortened, [*families.values(), rankings]))

    def _repr_html_(self) -> str | None:
        drawn: list[Drawn] = [*self.sensitivities.values(), *self.histograms]
        return page(repr(self), drawn) if drawn else None

    def __repr__(self) -> str:
        worth = "" if self.effective_samples is None else f" ({self.effective_samples:,.0f} effective)"
        pilot = f" after a pilot of {self.pilot_samples:,}" if self.pilot_samples else ""
        if self.adaptation and self.pilot_seconds:
            pilot += f" in {self.pilot_seconds:.3g} s"
        run = (
            f"{100 * self.confidence:.10g}% confidence; {self.samples:,} samples{worth} of {self.sampler}"
            f"{pilot}, seed {self.seed}; {self.elapsed_seconds:.3g} s on {self.device}"
        )
        learned = [f"adapted: {self.adaptation}"] if self.adaptation else []
        doubts = [f"warning: {caveat}" for caveat in in_brief(self.warnings)]
        if self.stop_reason and self.tolerance_met is False:
            doubts.append("warning: the tolerance was not met")
        return "\n".join([*self._result_lines(), run, *learned, *doubts])


class Samples(dict[str, NDArray[np.float64]]):
    """Each result's value in every sample, by its name. `pandas.DataFrame` takes it as it is.

    The name of an array of results gives them all, with the samples along the first axis. The arguments of
    statistics come after the results. Any "log_weight" comes last, and has not been applied.
    """

    seed: int
    warnings: tuple[Caveat, ...]
    _statistics: frozenset[str] = frozenset()  # The function's names for them, and for arrays that hold one.

    def __missing__(self, name: str) -> NDArray[np.float64]:
        if name in self._statistics:
            raise KeyError(f"{name!r} is or holds a statistic, which has no value in one sample")
        shape, names = layouts(self)[name]
        return np.stack([self[each] for each in names], axis=-1).reshape(-1, *shape)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each sample."""
        return pandas().DataFrame(self)

    @classmethod
    def _read(cls, replies: Iterator[Message], labels: Mapping[str, str]) -> Self:
        first = next(replies)
        columns = np.empty((len(first.names), first.samples))
        filled = 0
        for reply in chain([first], replies):
            rows = np.reshape(reply.values, (-1, len(columns)))
            columns[:, filled : filled + len(rows)] = rows.T
            filled += len(rows)
        samples = cls(zip((labels.get(name, name) for name in first.names), columns, strict=True))
        samples._statistics = frozenset(stem(name) for name in labels.values() if name not in samples)
        samples.seed = first.seed
        samples.warnings = tuple(Caveat._read(first, labels))
        return samples


@dataclass(frozen=True)
class DeviceInfo:
    """One of a server's devices."""

    kind: str  # "cpu", "gpu", or "opencl" for a CPU behind OpenCL or a card that CUDA serves too.
    name: str
    architecture: str
    platform: str  # The OpenCL platform that reaches it, if one does.
    driver: str  # That platform's release.
    double_precision: bool

    @classmethod
    def _read(cls, device: Message) -> Self:
        return cls(
            kind=enum_word(device, "kind"),
            name=device.name,
            architecture=device.architecture,
            platform=device.platform,
            driver=device.driver,
            double_precision=optional(device, "double_precision") is not False,  # Older servers don't say.
        )


@dataclass(frozen=True)
class ServerInfo:
    """A server's release, devices and load."""

    version: str
    devices: Mapping[str, str]  # Names, by labels such as "cpu", "gpu0" and "opencl0".
    gpu_note: str  # Why there is no GPU among them, or why one was left out.
    samplers: Mapping[str, str]  # Summaries, by name.
    active_jobs: int
    max_jobs: int
    device_details: Mapping[str, DeviceInfo] = field(
        default_factory=dict
    )  # With those that only "opencl" takes.
    opencl_note: str = ""  # Why there is no OpenCL device.

    @classmethod
    def _read(cls, reply: Message) -> Self:
        return cls(
            version=reply.version,
            devices={device.id: device.name for device in reply.devices},
            gpu_note=reply.gpu_note,
            samplers={sampler.name: sampler.summary for sampler in reply.samplers},
            active_jobs=reply.active_jobs,
            max_jobs=reply.max_jobs,
            device_details={
                device.id: DeviceInfo._read(device) for device in (*reply.devices, *reply.devices_on_request)
            },
            opencl_note=reply.opencl_note,
        )
