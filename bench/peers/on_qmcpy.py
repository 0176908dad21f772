"""QMCPy's scrambled Sobol net.

It is one net, which gives the least error for a count, and no bound. The integrands are NumPy's, which take
the same steps as QMCPy's own FinancialOption and Keister in less time.
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ndtri

from ..contenders import CONTENDERS
from ..problems import PROBLEMS
from ..runs import Forms, Streamed, Task, power_of_two
from .batches import cpu_sizes
from .integrands import DEVIATION, DRIFT, Array, asian_payoff
from .unit_cube import evaluate

# QMCPy would spend seconds on loading PyTorch, for features that are not used here.
sys.modules["torch"] = None  # type: ignore[assignment]
try:
    import qmcpy
finally:
    del sys.modules["torch"]


def asian_by_pca(net: qmcpy.DigitalNetB2) -> Callable[[Array], Array]:
    motion = qmcpy.BrownianMotion(net, t_final=64, drift=DRIFT, diffusion=DEVIATION**2, decomp_type="PCA")
    return lambda points: asian_payoff(np, np.exp(motion.mu + ndtri(points.T) @ motion.a.T).sum(1))


def open_stream(problem: str, pca: bool, seed: int) -> Callable[[int], float]:
    net = qmcpy.DigitalNetB2(PROBLEMS[problem].dimension, seed=seed, order="GRAY")
    integrand = asian_by_pca(net) if pca else partial(evaluate, problem)
    done = 0

    def sum_next(samples: int) -> float:
        nonlocal done
        done += samples
        return float(integrand(net(n_min=done - samples, n_max=done, warn=False).T).sum())

    return sum_next


def forms(task: Task) -> Forms:
    problem, pca = task.entry.problem, CONTENDERS[task.entry.contender].variant == "pca"
    return {
        f"Sobol, batches of {power_of_two(batch)}": partial(
            Streamed, partial(open_stream, problem, pca), batch
        )
        for batch in cpu_sizes(problem)[1:]
    }
