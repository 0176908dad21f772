"""What a server answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from ._api import Message, enum_word, optional
from ._format import shortened, supported_digits
from ._frames import data_frame, pandas
from ._shapes import Layout, layouts, respelled, stem
from .errors import InputError

_FIELDS = ("value", "standard_error", "error", "lower", "upper")
_MOST_ALIKE = 5
_SHARED = ". The like goes for "


@dataclass(frozen=True, repr=False)
class Result:
    """One estimated quantity, with its confidence interval from `lower` to `upper`."""

    name: str
    value: float
    standard_error: float
    lower: float
    upper: float
    exact: bool  # It is provably the same in every sample.
    tolerance_met: bool | None  # None without a tolerance.
    gain: float | None  # Quasi-random: how many times more samples plain sampling would need.

    @property
    def error(self) -> float:
        """How far the interval reaches from the value."""
        return max(self.upper - self.value, self.value - self.lower)

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        bound = "(exact)" if self.exact else f"+/- {supported_digits(self.error, self.error)}"
        return f"{self.name} = {supported_digits(self.value, self.error)} {bound}"


@dataclass(frozen=True, repr=False)
class Results:
    """An array of results. `value` and its kin have its shape, and an index from 0 picks from it."""

    name: str
    shape: tuple[int, ...]
    cells: Sequence[Result]  # In row order.

    def _field(self, name: str) -> NDArray[np.float64]:
        return np.array([getattr(cell, name) for cell in self.cells]).reshape(self.shape)

    @property
    def value(self) -> NDArray[np.float64]:
        return self._field("value")

    @property
    def standard_error(self) -> NDArray[np.float64]:
        return self._field("standard_error")

    @property
    def error(self) -> NDArray[np.float64]:
        return self._field("error")

    @property
    def lower(self) -> NDArray[np.float64]:
        return self._field("lower")

    @property
    def upper(self) -> NDArray[np.float64]:
        return self._field("upper")

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        places = np.arange(len(self.cells)).reshape(self.shape)[index]
        cells = [self.cells[place] for place in np.ravel(places)]
        return Results(self.name, places.shape, cells) if places.ndim else cells[0]

    def __repr__(self) -> str:
        return "\n".join(shortened(self.cells))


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
                yield cls(code, labels.get(name, name), message)


def in_brief(caveats: Iterable[Caveat]) -> Iterator[Caveat]:
    """With one for the many cells of an array that have the same doubt."""
    alike: dict[tuple[str, str], list[Caveat]] = {}
    for caveat in caveats:
        alike.setdefault((caveat.code, stem(caveat.result)), []).append(caveat)
    for first, *others in alike.values():
        if first.result and len(others) >= _MOST_ALIKE:
            yield replace(first, result=f"{first.result} and {len(others):,} more")
        else:
            yield from (first, *others)


@dataclass(frozen=True)
class Milestone:
    """The results of the first `samples` samples.

    Index it by a name, for a Result or for the Results of an array. With only one result or one array,
    `value` and its kin need no name.
    """

    samples: int
    results: Mapping[str, Result]

    def __getitem__(self, name: str) -> Any:
        for spelling in respelled(name):
            if spelling in self.results:
                return self.results[spelling]
        if name not in self._layouts:
            raise KeyError(f"{name!r} is not one of the results: {', '.join(self._layouts)}")
        shape, names = self._layouts[name]
        return Results(name, shape, [self.results[each] for each in names])

    @cached_property
    def _layouts(self) -> dict[str, Layout]:
        return layouts(self.results)

    def __iter__(self) -> NoReturn:  # Python would otherwise try the indices 0, 1, ...
        raise TypeError("an estimate is not iterable; take its .value and .error, or its .results")

    @property
    def _only(self) -> Any:
        first, *others = self.results.values()
        if len(self._layouts) > 1:
            raise _several(first)
        return self[next(iter(self._layouts))] if others else first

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
        first, *others = self.results.values()
        if others:
            raise _several(first)
        return first.value

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each result."""
        return data_frame(["result"], [((name,), row(result)) for name, result in self.results.items()])


def _several(first: Result) -> InputError:
    return InputError(f"there are several results; pick one, as in estimate[{first.name!r}]")


def row(result: Result) -> dict[str, float]:
    return {field: getattr(result, field) for field in _FIELDS}


@dataclass(frozen=True, repr=False)
class Estimate(Milestone):
    """A job's results, and how it got them."""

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

    @classmethod
    def _read(cls, reply: Message, labels: Mapping[str, str]) -> Self:
        """`labels` has the caller's names for results that the model's text had to name otherwise."""

        def results(message: Message) -> dict[str, Result]:
            found = (_read_result(each, labels.get(each.name, each.name)) for each in message.results)
            return {result.name: result for result in found}

        return cls(
            samples=reply.samples,
            results=results(reply),
            confidence=reply.confidence,
            warnings=tuple(Caveat._read(reply, labels)),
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
        )

    def __repr__(self) -> str:
        run = (
            f"{100 * self.confidence:.10g}% confidence; {self.samples:,} samples of {self.sampler}, "
            f"seed {self.seed}; {self.elapsed_seconds:.3g} s on {self.device}"
        )
        doubts = [f"warning: {caveat}" for caveat in in_brief(self.warnings)]
        if self.stop_reason and self.tolerance_met is False:
            doubts.append("warning: the tolerance was not met")
        return "\n".join([*(repr(self[name]) for name in self._layouts), run, *doubts])


def _read_result(message: Message, name: str) -> Result:
    return Result(
        name=name,
        value=message.value,
        standard_error=message.standard_error,
        lower=message.lower,
        upper=message.upper,
        exact=message.exact,
        tolerance_met=optional(message, "tolerance_met"),
        gain=optional(message, "gain"),
    )


class Samples(dict[str, NDArray[np.float64]]):
    """Each result's value in every sample, by its name. `pandas.DataFrame` takes it as it is.

    The name of an array of results gives them all, with the samples along the first axis.
    """

    seed: int
    warnings: tuple[Caveat, ...]

    def __missing__(self, name: str) -> NDArray[np.float64]:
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
        samples.seed = first.seed
        samples.warnings = tuple(Caveat._read(first, labels))
        return samples


@dataclass(frozen=True)
class ServerInfo:
    """A server's release, devices and load."""

    version: str
    devices: Mapping[str, str]  # Names, by labels such as "cpu" and "gpu0".
    gpu_note: str  # Why there is no GPU among them, or why one was left out.
    samplers: Mapping[str, str]  # Summaries, by name.
    active_jobs: int
    max_jobs: int

    @classmethod
    def _read(cls, reply: Message) -> Self:
        return cls(
            version=reply.version,
            devices={device.id: device.name for device in reply.devices},
            gpu_note=reply.gpu_note,
            samplers={sampler.name: sampler.summary for sampler in reply.samplers},
            active_jobs=reply.active_jobs,
            max_jobs=reply.max_jobs,
        )
