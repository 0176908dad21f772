"""Samples a second."""

import math
from collections.abc import Sequence

from .contenders import AUTODIFF, COMPILERS, CONTENDERS, KERNEL, OPENCL, PSEUDO_RANDOM, SAMPLERS
from .problems import (
    ASIAN_STATISTICS,
    JOBS,
    MODELS,
    NORMAL_RACES,
    OPTION_MODELS,
    PATH_MODELS,
    PRECISIONS,
    STRETCHES,
)
from .results import RATE, Entry, Figure
from .runs import PeerError, Run
from .session import Session, all_right
from .worker import Worker

_OURS_ON_PI = [f"mcpi {sampler}" for sampler in SAMPLERS]
_OURS = [*PSEUDO_RANDOM, "mcpi sobol"]
_CURAND = ["fused cuRAND Philox", "fused cuRAND XORWOW", "cuRAND + CUB", "cuRAND Sobol + CUB"]
_CLOSE_RACES = [*PSEUDO_RANDOM, OPENCL, *_CURAND[:2]]

SUITES = {
    "pi": [Entry("gpu", "pi", name) for name in (*_OURS_ON_PI, *_CURAND, "torch.compile", "JAX", "CuPy")],
    "models": [
        *(
            Entry("gpu", model, name, precision)
            for model in MODELS
            for precision in ("double", "single")
            for name in (*_OURS, KERNEL, *COMPILERS["gpu"])
        ),
        *(
            Entry("gpu", model, name)
            for model in OPTION_MODELS
            for name in (*PSEUDO_RANDOM, KERNEL, "Numba CUDA", "Dr.Jit")
        ),
        Entry("gpu", "strikes", _OURS[0]),
    ],
    "opencl": [
        Entry("gpu", problem, name, precision)
        for problem in ("pi", "asian", "keister")
        for precision in (("double",) if problem == "pi" else PRECISIONS["gpu"])
        for name in (_OURS[0], OPENCL)
    ],
    "cpu": [
        *(Entry("cpu", "pi", name) for name in (*_OURS_ON_PI, "C++ loop", "Random123 loop", "NumPy")),
        *(
            Entry("cpu", model, name)
            for model in MODELS
            for name in (*_OURS, *COMPILERS["cpu"], "C++ loop", "NumPy", "qmc_quad", "QMCPy", "vegas")
        ),
        *(
            Entry("cpu", model, name)
            for model in OPTION_MODELS
            for name in (*PSEUDO_RANDOM, *COMPILERS["cpu"])
        ),
        *(
            Entry("cpu", model, name, precision)
            for model in PATH_MODELS
            for precision in ("double", "single")
            for name in (*PSEUDO_RANDOM, *COMPILERS["cpu"], "NumPy")
        ),
    ],
    "jobs": [Entry("cpu", job, name) for job in JOBS for name in (*PSEUDO_RANDOM, "NumPy")],
    "statistics": [
        *(
            Entry(device, model, _OURS[0], precision)
            for device in PRECISIONS
            for precision in PRECISIONS[device]
            for model in ("asian", *ASIAN_STATISTICS)
        ),
        *(
            Entry(device, model, name, precision)
            for (device, model), peers in NORMAL_RACES.items()
            for precision in PRECISIONS[device]
            for name in (_OURS[0], *peers)
        ),
        # It sorts nothing, and so has no goal, but it is PyTorch's best way to a quantile in a tail.
        *(Entry("gpu", "normal_quantile", "PyTorch topk", precision) for precision in PRECISIONS["gpu"]),
    ],
    "derivatives": [
        *(
            Entry(device, model, _OURS[0], precision)
            for device in PRECISIONS
            for precision in PRECISIONS[device]
            for model in ("asian", "asian_derivatives", *STRETCHES)
        ),
        *(
            Entry("gpu", "asian_derivatives", name, precision)
            for precision in PRECISIONS["gpu"]
            for name in AUTODIFF
        ),
    ],
}

LEAST_SAMPLES = 2**10


def run_lasting(worker: Worker, form: str, seconds: float) -> tuple[int, Run]:
    """Warms a form up. Gives a power of two that takes it about this long, and a run of that count."""
    samples, enough = LEAST_SAMPLES, seconds / math.sqrt(2)
    while True:
        run = worker.run(form, samples)
        if run.sampling_seconds >= enough:  # A cold or disturbed run must not end the search.
            run = min(run, worker.run(form, samples), key=lambda each: each.sampling_seconds)
        if run.sampling_seconds >= enough:
            return samples, run
        samples = 2 ** round(math.log2(run.samples * min(max(seconds / run.sampling_seconds, 2), 64)))


def run_seconds(session: Session, entry: Entry) -> float:
    """Longer for whole calls and for those that scramble or adapt, and longest for pi's close races."""
    if (entry.device, entry.problem) == ("gpu", "pi") and entry.contender in _CLOSE_RACES:
        return 16 * session.effort.run_seconds  # So that no set-up counts, on either side.
    brief = CONTENDERS[entry.contender].plain_sampling and not entry.ours
    return session.effort.run_seconds * (1 if brief else 3)


def try_forms(session: Session, worker: Worker) -> dict[str, float]:
    """The rate of each form, the fastest first. A lone form needs no trial."""
    if len(worker.forms) == 1:
        return {}
    rates = {}
    for form in worker.forms:
        try:
            _, run = run_lasting(worker, form, run_seconds(session, worker.entry) / 4)
            rates[form] = run.samples / run.seconds
        except PeerError as error:
            session.results.skip(f'{worker.entry}, in the form "{form}": {error}')
    return dict(sorted(rates.items(), key=lambda item: -item[1]))


def measure_rate(session: Session, worker: Worker) -> Figure:
    entry, effort = worker.entry, session.effort
    forms = try_forms(session, worker)
    form = next(iter(forms or worker.forms))
    samples, _ = run_lasting(worker, form, run_seconds(session, entry))
    runs = [worker.run(form, samples) for _ in range(effort.runs)]
    rates = [run.samples / run.sampling_seconds for run in runs]
    return Figure(entry, RATE, rates, runs[0].samples, all_right(entry.problem, runs), form, forms)


def measure(session: Session, entries: Sequence[Entry]) -> None:
    with session.workers([entry for entry in entries if session.admits(entry)]) as workers:
        for worker in workers:
            with session.results.surviving(worker.entry):
                session.results.add(measure_rate(session, worker))
            worker.close()  # The next may need its memory.
