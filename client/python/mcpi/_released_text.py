"""Keeps running what release 0.2.0 ran, which wrote even the longest array cell by cell.

A state knows its model by that text. An older server reads no other, and its loops can stay inside limits
that tables pass. It is slow to trace, so it is made only when the server refuses the tables.
"""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

from ._api import Message
from ._failure import ServerTooOldError
from ._request import set_model
from .errors import InputError, StateError
from .model import Model, Params
from .tracing.tracer import CELLS_WORTH_A_TRY, cell_by_cell

_Reply = TypeVar("_Reply")

_MOST_CELLS_IF_STORED = 1_000_000  # Going cell by cell is the very cure for tables that take too much room.


def with_released_text(
    run: Callable[[Message, Model], Generator[_Reply, None, None]],
    request: Message,
    model: Model,
    params: Params | None,
) -> Generator[_Reply, None, None]:
    """What `run` yields for the model, or else for it cell by cell. If both fail, the first error stands."""
    replies = run(request, model)
    try:
        first = next(replies)
    except InputError as refusal:
        released = cell_by_cell(model, _worth_tracing(refusal))
        if released is None:
            raise
        set_model(request, released, params)
        replies = run(request, released)
        try:
            first = next(replies)
        except InputError:
            raise refusal from None
    with closing(replies):
        yield first
        yield from replies


def _worth_tracing(refusal: InputError) -> float:
    """How many cells."""
    if isinstance(refusal, StateError):
        return math.inf if "another model" in str(refusal) else 0
    if "the tables that each sample writes" in str(refusal):
        return _MOST_CELLS_IF_STORED
    is_about_the_text = str(refusal).startswith("line ") and "; the sample is at " not in str(refusal)
    return CELLS_WORTH_A_TRY if is_about_the_text or isinstance(refusal, ServerTooOldError) else 0
