"""Keeps a slow reader of a job up to date."""

import math
import time
from collections.abc import Iterable, Iterator

from ._api import Message
from .errors import Error

# A server replies about every 0.1 s. A reply that is this late has a successor in the queue.
_STALE_SECONDS = 0.15

# Longer than it takes to read a queued reply, and well short of the gap between two new ones.
_WAITED_SECONDS = 0.03


def without_backlog(replies: Iterable[Message]) -> Iterator[Message]:
    """Passes over the replies that queued up while the reader was busy, but never over the last.

    gRPC can't say whether more are waiting, so a reply's age comes from the job's own clock. That clock
    stands still while a server is lost, so a reply that had to be waited for counts as new, whatever it says.
    """
    started = math.inf  # When the job's clock read 0, by ours.
    passed_over = None
    asked = time.monotonic()
    try:
        for reply in replies:
            now = time.monotonic()
            started = min(started, now - reply.elapsed_seconds)
            age = now - started - reply.elapsed_seconds
            is_stale = age > _STALE_SECONDS and now - asked < _WAITED_SECONDS and not reply.stop_reason
            passed_over = reply if is_stale else None
            if not is_stale:
                yield reply
            asked = time.monotonic()
    except Error:
        if passed_over is not None:
            yield passed_over  # It has the newest state to continue from.
        raise
