"""NumPy's and SciPy's ufuncs, and a few other functions, in terms of the model language."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

_SAME_NAME = "sqrt cbrt exp exp2 expm1 log log1p log2 log10 sign floor ceil trunc sin cos tan sinh cosh tanh"
_SPECIAL = "erf erfc gamma"

COMPARISONS = {
    "less": "({} < {})",
    "less_equal": "({} <= {})",
    "greater": "({} > {})",
    "greater_equal": "({} >= {})",
    "equal": "({} == {})",
    "not_equal": "({} != {})",
    "logical_and": "({} and {})",
    "logical_or": "({} or {})",
    "logical_not": "(not {})",
}

WHERE = "if({}, {}, {})"

# Each is one operation of the language. A form in brackets can stand anywhere.
FORMS = {
    **COMPARISONS,
    **{name: f"{name}({{}})" for name in f"{_SAME_NAME} {_SPECIAL}".split()},
    **{f"arc{name}": f"a{name}({{}})" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "add": "({} + {})",
    "subtract": "({} - {})",
    "multiply": "({} * {})",
    "divide": "({} / {})",
    "negative": "(-{})",
    "power": "({} ^ {})",
    "float_power": "({} ^ {})",
    "square": "({} ^ 2)",
    "reciprocal": "(1 / {})",
    "remainder": "mod({}, {})",
    "absolute": "abs({})",
    "fabs": "abs({})",
    "maximum": "max({}, {})",
    "minimum": "min({}, {})",
    "hypot": "hypot({}, {})",
    "arctan2": "atan2({}, {})",
    "gammaln": "lgamma({})",
    "psi": "digamma({})",
    "ndtr": "normcdf({})",
    "ndtri": "norminv({})",
    "betaln": "lbeta({}, {})",
    "stdtr": "t_cdf({1}, {0})",
    "stdtrit": "t_inv({1}, {0})",
}

# On conditions only, since the language has no bits.
BITWISE = {
    "bitwise_and": "logical_and",
    "bitwise_or": "logical_or",
    "bitwise_xor": "not_equal",
    "invert": "logical_not",
}

# What a reduction of no elements gives.
IDENTITIES = {"add": 0, "multiply": 1, "logical_and": 1, "logical_or": 0, "hypot": 0, "logaddexp": -math.inf}


def _rint(x: Any) -> Any:
    """Halves go to the even neighbour, where the language's round() takes them away from 0."""
    below = np.floor(x)
    return below + np.where(x - below == 0.5, below % 2, x - below > 0.5)


def _logaddexp(a: Any, b: Any) -> Any:
    return np.maximum(a, b) + np.log1p(np.exp(np.where(a == b, 0, -abs(a - b))))


def _round(a: Any, decimals: int = 0) -> Any:
    return np.rint(a * 10.0**decimals) / 10.0**decimals


def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    for condition, choice in zip(condlist[::-1], choicelist[::-1], strict=True):
        default = np.where(condition, choice, default)
    return default


COMPOSITES: dict[str, Callable[..., Any]] = {
    "positive": lambda x: x,
    "conjugate": lambda x: x,
    "floor_divide": lambda a, b: np.floor(a / b),
    "fmod": lambda a, b: a - b * np.trunc(a / b),
    "rint": _rint,
    "clip": lambda x, low, high: np.minimum(np.maximum(x, low), high),
    "heaviside": lambda x, at_zero: np.where(x == 0, at_zero, x > 0),
    "logical_xor": lambda a, b: (a != 0) != (b != 0),
    "logaddexp": _logaddexp,
    "deg2rad": lambda x: x * (math.pi / 180),
    "radians": lambda x: x * (math.pi / 180),
    "rad2deg": lambda x: x * (180 / math.pi),
    "degrees": lambda x: x * (180 / math.pi),
    "expit": lambda x: 1 / (1 + np.exp(-x)),
    "logit": lambda p: np.log(p / (1 - p)),
    "xlogy": lambda x, y: np.where(x == 0, 0, x * np.log(y)),
    "xlog1py": lambda x, y: np.where(x == 0, 0, x * np.log1p(y)),
}

# Those that are not ufuncs, and that NumPy can't apply to an array of objects.
FUNCTIONS: dict[object, Callable[..., Any]] = {
    np.round: _round,
    np.around: _round,
    np.select: _select,
    np.sinc: lambda x: np.where(x == 0, 1, np.sin(np.pi * x) / (np.pi * x)),
    np.count_nonzero: lambda a, axis=None: np.sum(a != 0, axis=axis),
}
