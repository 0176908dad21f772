"""Explains an exception that a function met while it was traced."""

import traceback

from ..errors import TraceError
from . import advice

_LIBRARIES = {
    "scipy.stats": advice.SCIPY_STATS,
    "scipy.integrate": advice.SCIPY_INTEGRATE,
    "scipy.interpolate": advice.SCIPY_INTERPOLATE,
    "scipy.linalg": advice.LINEAR_ALGEBRA,
    "numpy.linalg": advice.LINEAR_ALGEBRA,
}


def library_advice(error: BaseException) -> str | None:
    """For an error inside a library, where advice about the failing line would not help its caller."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        for library, text in _LIBRARIES.items():
            if frame.f_globals.get("__name__", "").startswith(f"{library}."):
                return text
    return None


def caught_advice(error: TraceError) -> str:
    """For an error that the function caught.

    Its traceback starts at the line that was tried, unless NumPy raised an error of its own in its place.
    """
    tried = error.__traceback__
    place = f" at {tried.tb_frame.f_code.co_filename}, line {tried.tb_lineno}" if tried else ""
    return advice.CAUGHT.format(place, library_advice(error) or error)
