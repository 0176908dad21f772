"""A job that outlasts its connection."""

import copy
import logging
import random
import time
from collections.abc import Generator, Iterator
from contextlib import closing

from ._api import Message, enum_word
from ._connection import Connection
from ._failure import CutShortError, ServerStoppingError, ServerTooOldError
from .errors import Error, PilotError, ServerFullError, StateError, UnavailableError

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0
_LEAST_TIME_LIMIT = 1e-9

_log = logging.getLogger("mcpi")


class ResumableJob:
    """If the server restarts or the connection drops, the job continues from its newest state, on whichever
    server answers at the address. Times and history then cover all of its calls.
    """

    def __init__(self, connection: Connection, request: Message) -> None:
        self._connection = connection
        self._request = request
        self._newest: Message = None
        self._pauses: Iterator[float] | None = None  # While the server is lost.

    def run(self) -> Generator[Message, None, None]:
        """Yields the estimates, up to the one with a stop reason."""
        while not self._ended():
            try:
                yield from self._call()
            except Error as error:
                if self._ended():
                    break
                if isinstance(error, CutShortError):
                    self._fail_if_in_pilot(str(error))
                if (setback := self._as_setback(error)) is None:
                    raise
                self._back_off(setback)
        self._fail_if_in_pilot(f"the run ended ({enum_word(self._newest, 'stop_reason')}) in its pilot")
        yield self._newest

    def _fail_if_in_pilot(self, cause: str) -> None:
        if self._newest is not None and self._newest.pilot.running:
            error = PilotError(f"{cause}; pass this error's `state` to go on")
            error.state = self._newest.state
            raise error from None

    def _ended(self) -> bool:
        return self._newest is not None and bool(self._newest.stop_reason)

    def _call(self) -> Iterator[Message]:
        earlier = self._newest
        with closing(self._connection.call("Estimate", _continuing(self._request, earlier))) as replies:
            for reply in replies:
                if self._pauses is not None:
                    _log.warning("reconnected; continuing from %d samples", earlier.samples if earlier else 0)
                _join(earlier, reply)
                self._newest, self._pauses = reply, None
                if not self._ended():
                    yield reply
        if not self._ended():
            raise UnavailableError(f"the server at {self._connection.address} is shutting down")

    def _as_setback(self, error: Error) -> Error | None:
        """If another call may get past this error: what to report should none do so."""
        admitted = self._newest is not None

        # In a rolling upgrade, a job that one server has run may meet an older one.
        if admitted and isinstance(error, ServerTooOldError):
            return UnavailableError(str(error))
        if admitted and self._newest.state and isinstance(error, StateError):
            address = self._connection.address
            return UnavailableError(f"the job needs a newer server than the one at {address}: {error}")

        # A server that has never answered is an error at once, as is a full one to a new job.
        worth_waiting = admitted or self._pauses is not None or isinstance(error, ServerStoppingError)
        return error if worth_waiting and isinstance(error, UnavailableError | ServerFullError) else None

    def _back_off(self, error: Error) -> None:
        patience = self._connection.retry_time
        if patience == 0:
            raise error from None
        if self._pauses is None:
            _log.warning("%s; reconnecting for up to %g s", error, patience)
            self._pauses = _pauses(time.monotonic() + patience)
        if (pause := next(self._pauses, None)) is None:
            raise type(error)(f"gave up after {patience:g} s: {error}") from None
        time.sleep(pause)


def _pauses(deadline: float) -> Iterator[float]:
    """The jitter keeps a server's clients from all returning at once, even if they seed `random` alike."""
    pause = _FIRST_PAUSE
    while (left := deadline - time.monotonic()) > 0:
        yield min(left, pause * random.SystemRandom().uniform(0.5, 1))
        pause = min(2 * pause, _LONGEST_PAUSE)


def _continuing(request: Message, earlier: Message | None) -> Message:
    if earlier is None:
        return request
    request = copy.deepcopy(request)
    request.state = earlier.state or request.state
    request.seed = earlier.seed
    if request.HasField("time_limit_seconds"):
        left = request.time_limit_seconds - earlier.elapsed_seconds
        request.time_limit_seconds = max(left, _LEAST_TIME_LIMIT)
    return request


def _join(earlier: Message | None, reply: Message) -> None:
    """Makes a reply read as part of one unbroken call."""
    if enum_word(reply, "stop_reason") == "shutdown":
        reply.ClearField("stop_reason")
    if earlier is None or earlier.elapsed_seconds <= 0:
        return
    samples = sum(each.samples_per_second * each.elapsed_seconds for each in (earlier, reply))
    reply.elapsed_seconds += earlier.elapsed_seconds
    reply.samples_per_second = samples / reply.elapsed_seconds
    if reply.HasField("pilot"):
        reply.pilot.seconds += earlier.pilot.seconds
    later = [copy.deepcopy(each) for each in reply.history if each.samples > earlier.samples]
    del reply.history[:]
    reply.history.extend([*earlier.history, *later])
