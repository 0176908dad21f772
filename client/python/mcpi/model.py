"""A model in the model language, with its inputs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError
from .results import Caveat

Params: TypeAlias = Mapping[str, ArrayLike]

# Pairs (low, high), or one pair. For text, a mapping from each variable's name to its pair.
Bounds: TypeAlias = Iterable[Any]

Function: TypeAlias = Callable[..., object]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `trace` makes of a function. Run it as often as you like, with other `params` of the same shapes.

    `text` is the model language. `params` holds the values to send with it. `names` and `labels` translate
    where the text can't use the caller's own names: from a param's to the text's, and from the text's to a
    result's. `warnings` has any doubts that it is the model meant; its estimates repeat them.
    `variables` has the caller's name for each variable of the text that Sobol' indices are of.
    """

    text: str
    params: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[Caveat, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_traced(self) -> bool:
        return bool(self.labels)

    def __repr__(self) -> str:
        return self.text

    def inputs(self, params: Params) -> dict[str, NDArray[np.float64]]:
        """The values to send, by their names in the text, with `params` in place of the model's own."""
        changed = {name: read_param(name, value) for name, value in params.items()}
        for name, value in changed.items():
            if name in self.params and value.shape != self.params[name].shape:
                raise InputError(
                    f"{name!r} was traced with the shape {self.params[name].shape}; "
                    f"trace the function again for {value.shape}"
                )
        return {self.names.get(name, name): value for name, value in {**self.params, **changed}.items()}


def read_param(name: str, value: ArrayLike) -> NDArray[np.float64]:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" or np.ma.is_masked(value):
        raise InputError(f"the param {name!r} must be a real number or an array of them, not {value!r:.80}")
    return array.astype(np.float64)
