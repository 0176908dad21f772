"""The examples as one would write them on NumPy, on PyTorch and in CUDA."""

import importlib
import json
import math
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Measurement:
    rate: float  # Samples a second, the median of the runs.
    value: float
    error: float  # The value's standard error.


# Each takes NumPy or PyTorch, and a row of normal draws for each sample.
def asian(xp: Any, z: Any) -> Any:
    dt = 1 / z.shape[1]
    path = xp.exp(xp.cumsum(0.03 * dt + 0.2 * math.sqrt(dt) * z, 1))
    return math.exp(-0.05) * xp.clip(100 * path.mean(1) - 100, 0, None).mean()


def keister(xp: Any, z: Any) -> Any:
    return math.pi ** (z.shape[1] / 2) * xp.cos(xp.sqrt((z * z).sum(1) / 2)).mean()


INTEGRANDS = {"asian": (asian, 64), "keister": (keister, 9)}


def measure(batch: Callable[[], float], samples: int, runs: int) -> Measurement:
    """After one batch to warm up. The error comes from the spread of the batches."""
    batch()
    values, times = [], []
    for _ in range(runs):
        start = time.perf_counter()
        values.append(batch())
        times.append(time.perf_counter() - start)
    error = statistics.stdev(values) / math.sqrt(runs)
    return Measurement(samples / statistics.median(times), statistics.fmean(values), error)


def with_numpy(name: str) -> Measurement:
    """At the best of three batch sizes, of which the smaller stay in the cache."""
    numpy = importlib.import_module("numpy")
    integrand, dimension = INTEGRANDS[name]
    generator = numpy.random.default_rng(1)

    def in_batches_of(samples: int) -> Measurement:
        shape = (samples, dimension)
        runs = 2**25 // (samples * dimension)
        return measure(lambda: float(integrand(numpy, generator.standard_normal(shape))), samples, runs)

    return max((in_batches_of(2**bits // dimension) for bits in (13, 16, 19)), key=lambda found: found.rate)


def with_torch_compile(name: str, precision: str) -> Measurement:
    torch = importlib.import_module("torch")
    integrand, dimension = INTEGRANDS[name]
    samples = 2 ** (30 - dimension.bit_length())
    dtype = torch.float64 if precision == "double" else torch.float32
    torch.compiler.reset()
    batch = torch.compile(
        lambda: integrand(torch, torch.randn(samples, dimension, device="cuda", dtype=dtype)), dynamic=False
    )
    return measure(lambda: float(batch().item()), samples, runs=31)


def with_own_kernels(programs: Path) -> Iterator[tuple[str, str, Measurement]]:
    """The model, the kernel's inverse normal, and its measurement, for each kernel in model_kernels.cu."""
    done = subprocess.run([programs / "mcpi-bench-kernels"], stdout=subprocess.PIPE, text=True, check=True)
    for row in map(json.loads, done.stdout.splitlines()):
        yield row["model"], row["peer"], Measurement(row["rate"], row["value"], row["error"])
