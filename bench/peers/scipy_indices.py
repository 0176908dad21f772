"""scipy.stats.sobol_indices on Ishigami's function. Its bounds take a bootstrap, which is a variant."""

from functools import partial
from types import SimpleNamespace

import numpy as np
from scipy import stats

from ..contenders import CONTENDERS
from ..runs import Forms, Run, Task, timed
from .integrands import Array

# It asks a distribution only for its `ppf`, and a bare one checks no arguments.
UNIFORMS = {
    "a bare ppf": SimpleNamespace(ppf=lambda share: share * (2 * np.pi) - np.pi),
    "stats.uniform": stats.uniform(-np.pi, 2 * np.pi),
}


def ishigami(x: Array) -> Array:
    """With squares, which NumPy takes far sooner than a fourth power."""
    return np.sin(x[0]) * (1 + 0.1 * np.square(np.square(x[2]))) + 7 * np.square(np.sin(x[1]))


def run(uniform: object, bootstraps: bool, samples: int, seed: int) -> Run:
    found = stats.sobol_indices(func=ishigami, n=samples, dists=[uniform] * 3, rng=seed)
    if bootstraps:
        found.bootstrap()
    indices = (*found.first_order.tolist(), *found.total_order.tolist())
    return Run(indices[0], samples, derived=indices)


def forms(task: Task) -> Forms:
    bootstraps = CONTENDERS[task.entry.contender].variant == "bootstrap"
    return {name: partial(timed, partial(run, uniform, bootstraps)) for name, uniform in UNIFORMS.items()}
