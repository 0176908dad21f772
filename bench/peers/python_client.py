"""mcpi, as whole calls from this checkout's Python client. Each traces its function afresh."""

import importlib
import sys

import numpy as np

from ..problems import ROOT
from ..runs import Forms, Run, Runner, Task, timed
from .integrands import Array


def bell(x: Array, y: Array) -> Array:
    return np.exp(-(x**2) - y**2)


def forms(task: Task) -> Forms:
    def set_up() -> Runner:
        sys.path.insert(0, str(ROOT / "client/python"))
        client = importlib.import_module("mcpi").connect(task.server)

        def run(samples: int, seed: int) -> Run:
            estimate = client.integrate(bell, [(0, 1), (0, 1)], samples=samples, seed=seed, progress=False)
            return Run(estimate.value, estimate.samples)

        return timed(run)

    return {"": set_up}
