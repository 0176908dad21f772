"""Continuous functions, written with no choice between two formulas.

The server takes such a choice for a jump, and goes over to differences, which are slower and have a bias. A
state knows its model by the text, so these forms are used only where derivatives are asked for.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import ufuncs
from .graph import current_graph

_FAR_BELOW = -1e30  # For minus infinity, where that would meet 0 or itself. It fits single precision.


def avoids_jumps() -> bool:
    """Whether to write the seamless form of what is being traced. The trace notes that there is one."""
    trace = current_graph().trace
    trace.has_seamless_form = True
    return trace.purpose.derivatives


def _either(usual: Callable[..., Any], seamless: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: (seamless if avoids_jumps() else usual)(*arguments)


def _logaddexp(a: Any, b: Any) -> Any:
    larger = np.maximum(a, b)
    return larger + np.log1p(np.exp(np.minimum(b, a) - np.maximum(larger, _FAR_BELOW)))


_FORMS: dict[str, Callable[..., Any]] = {
    "logaddexp": _logaddexp,
    "xlogy": lambda x, y: x * np.maximum(np.log(y), _FAR_BELOW),
    "xlog1py": lambda x, y: x * np.maximum(np.log1p(y), _FAR_BELOW),
}

COMPOSITES = ufuncs.COMPOSITES | {name: _either(ufuncs.COMPOSITES[name], _FORMS[name]) for name in _FORMS}
