"""Running jobs."""

import atexit
import operator
import os
import weakref
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Never, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _settings
from ._api import Message, message_class
from ._bounds import refuse_loose_bounds
from ._connection import Connection
from ._feedback import warn_about, warn_of, with_bar
from ._freshness import without_backlog
from ._input_names import input_label
from ._job import ResumableJob
from ._private_server import private_connection
from ._released_text import with_released_text
from ._request import (
    Count,
    Options,
    PointOptions,
    SampleOptions,
    estimate_request,
    points_request,
    sample_request,
)
from ._settings import Settings
from .errors import InputError
from .model import Bounds, Function, Model, Params
from .results import Estimate, Samples, ServerInfo
from .status import JobStatus
from .sweeps import Sweep, run_sweep
from .tracing.control import blaming_the_call

_streams: weakref.WeakSet[Generator[Estimate, None, None]] = weakref.WeakSet()


class Client:
    """Runs jobs on one server. It needs no closing, and threads may share it."""

    def __init__(self, server: str | None = None, **settings: Unpack[Settings]) -> None:
        if unknown := settings.keys() - Settings.__annotations__:
            raise InputError(
                f"there is no setting {min(unknown)!r}; there are {', '.join(Settings.__annotations__)}"
            )
        self._server = server
        self._settings = settings

    def __repr__(self) -> str:
        return f"mcpi.connect({self._server!r})" if self._server else "mcpi.connect()"

    def estimate(self, *, progress: bool | None = None, **options: Unpack[Options]) -> Estimate:
        """Estimates pi. It takes the options of `integrate`."""
        return _finish(self._updates(None, None, None, options), progress)

    @overload
    def integrate(
        self,
        model: str | Model | Function,
        bounds: Bounds | None = None,
        *misplaced: Never,
        params: Params | None = None,
        sweep: None = None,
        progress: bool | None = None,
        **options: Unpack[Options],
    ) -> Estimate: ...

    @overload
    def integrate(
        self,
        model: str | Model | Function,
        bounds: Bounds | None = None,
        *misplaced: Never,
        params: Params | None = None,
        sweep: Mapping[str, Iterable[float]],
        progress: bool | None = None,
        **options: Unpack[Options],
    ) -> Sweep: ...

    def integrate(
        self,
        model: str | Model | Function,
        bounds: Bounds | None = None,
        *misplaced: Never,
        params: Params | None = None,
        sweep: Mapping[str, Iterable[float]] | None = None,
        progress: bool | None = None,
        **options: Unpack[Options],
    ) -> Estimate | Sweep:
        """Estimates a model's integral over `bounds`, and its mean over its draws.

        >>> mcpi.integrate(lambda x, y: np.exp(-x * y), [(0, 1), (0, 2)], tolerance=1e-4)

        model: a function (see `trace`), what `trace` made of one, or text in the model language.
        bounds: a pair (low, high) for each variable. For text, a mapping such as {"x": (0, 1)}.
        params: numbers and arrays, by name, that may change without a new compile.
        sweep: values for some params, by name. It gives a Sweep, with a run for each combination.
        progress: whether to show a bar. By default it shows on a terminal and in a notebook.
        options: the stop rules `samples`, `tolerance`, `relative_tolerance` and `time`; `adapt`, `sampler`,
            `seed`, `derivatives`, `sensitivity` and the rest of `Options`.

        KeyboardInterrupt cancels the job, and carries the newest estimate, or None, as its `estimate`.
        From a sweep it carries the Sweep so far. Its `state` continues the job, even from within a pilot.
        """
        if model is None:
            raise InputError("a model is a function or text, not None")
        refuse_loose_bounds(misplaced)
        if sweep is not None:
            return run_sweep(
                partial(self.integrate, progress=progress), model, bounds, params, sweep, options
            )
        return _finish(self._updates(model, bounds, params, options), progress)

    def stream(
        self,
        model: str | Model | Function | None = None,
        bounds: Bounds | None = None,
        *misplaced: Never,
        params: Params | None = None,
        **options: Unpack[Options],
    ) -> Generator[Estimate, None, None]:
        """Yields about ten estimates a second, of a model as for `integrate`, or else of pi.

        The first comes after any pilot. A reader that falls behind skips to the newest, and the last has a
        `stop_reason`.
        Closing or dropping the generator, as `break` does, cancels the job.
        To stop on what you see, pass anytime=True: ordinary bounds hold for one look only.
        """
        refuse_loose_bounds(misplaced)
        return _past_the_pilot(self._updates(model, bounds, params, options))

    def sample(
        self,
        model: str | Model | Function,
        bounds: Bounds | None = None,
        *misplaced: Never,
        params: Params | None = None,
        **options: Unpack[SampleOptions],
    ) -> Samples:
        """The very samples that `integrate` averages: an array for each result, by its name.

        >>> rows = mcpi.sample("out z = normal(0, 1); out w = exp(z)", samples=1e6, seed=1)
        >>> np.quantile(rows["w"], 0.99)
        """
        refuse_loose_bounds(misplaced)
        (samples,) = with_released_text(self._fetch, *sample_request(model, bounds, params, options), params)
        warn_of(samples.warnings)
        return samples

    def points(
        self, samples: Count = 1024, dimensions: int = 2, **options: Unpack[PointOptions]
    ) -> NDArray[np.float64]:
        """The points of the unit cube that a sampler gives to a job, shaped (samples, dimensions)."""
        request = points_request(samples, dimensions, options)
        with closing(self._connect().call("Points", request)) as replies:
            cells = np.concatenate([np.array(reply.cells, np.uint32) for reply in replies])
        return (cells.reshape(-1, request.dimensions).astype(np.float64) + 0.5) / 2**32

    def jobs(self) -> list[JobStatus]:
        """The jobs of this client's token, or every job if that token is an operator's."""
        (reply,) = self._connect().call("ListJobs", message_class("ListJobsRequest")())
        return [JobStatus._read(job) for job in reply.jobs]

    def cancel(self, job_id: int) -> None:
        """Ends one of those jobs. Its caller gets the estimate so far, as "cancelled"."""
        try:
            request = message_class("CancelJobRequest")(id=operator.index(job_id))
        except (TypeError, ValueError):
            raise InputError(f"{job_id!r} is not a job's id; jobs() lists them") from None
        list(self._connect().call("CancelJob", request))

    def info(self) -> ServerInfo:
        """Describes the server."""
        (reply,) = self._connect().call("Describe", message_class("DescribeRequest")())
        return ServerInfo._read(reply)

    def _updates(
        self,
        model: str | Model | Function | None,
        bounds: Bounds | None,
        params: Params | None,
        options: Options,
    ) -> Generator[Estimate, None, None]:
        """Those of a pilot are among them, and have no results."""
        updates = with_released_text(self._run, *estimate_request(model, bounds, params, options), params)
        _streams.add(updates)
        return updates

    def _run(self, request: Message, model: Model) -> Generator[Estimate, None, None]:
        with blaming_the_call(model.text), closing(ResumableJob(self._connect(), request).run()) as replies:
            for reply in without_backlog(replies):
                estimate = Estimate._read(reply, model.labels, partial(input_label, model))
                if estimate.stop_reason:
                    warn_about(estimate, could_adapt=request.HasField("model") and not request.adapt)
                if model.warnings:
                    estimate = replace(estimate, warnings=(*model.warnings, *estimate.warnings))
                yield estimate

    def _fetch(self, request: Message, model: Model) -> Generator[Samples, None, None]:
        with blaming_the_call(model.text), closing(self._connect().call("Sample", request)) as replies:
            yield Samples._read(replies, model.labels)

    def _connect(self) -> Connection:
        address = self._server or os.environ.get("MCPI_SERVER")
        if not address:
            return private_connection()
        settings = self._settings
        return Connection(
            address,
            _settings.credentials(settings),
            _settings.token(settings),
            _settings.retry_time(settings),
        )


def connect(server: str | None = None, **settings: Unpack[Settings]) -> Client:
    """A client for the server at "HOST:PORT", else the one that MCPI_SERVER names, else a private one.

    Nothing is read or dialled until a call. The settings are `tls`, `tls_ca`, `client_cert`, `client_key`,
    `token`, `token_file` and `retry_time`; see `Settings`.
    """
    return Client(server, **settings)


@atexit.register
def _close_streams() -> None:
    """Any later, closing a channel would wait for ever on gRPC's threads, which Python has stopped."""
    for updates in list(_streams):
        with suppress(ValueError):  # Another thread is reading it.
            updates.close()


def _past_the_pilot(updates: Generator[Estimate, None, None]) -> Generator[Estimate, None, None]:
    with closing(updates):
        yield from (update for update in updates if update.results)


def _finish(updates: Generator[Estimate, None, None], progress: bool | None) -> Estimate:
    newest = None
    try:
        with closing(updates):
            for update in with_bar(updates, progress):
                newest = update
    except KeyboardInterrupt as interrupt:
        estimate = newest if newest and newest.results else None
        vars(interrupt).update(estimate=estimate, state=newest.state if newest else None, _update=newest)
        if estimate is not None:
            interrupt.add_note(f"The job was cancelled. So far:\n{estimate}")
        raise
    assert newest is not None
    return newest
