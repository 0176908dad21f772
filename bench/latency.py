"""How long short calls take, and a model's first estimate from a new server or a new process."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing

from .contenders import PYTHON
from .problems import MODELS, model_file
from .results import (
    BILLION,
    EASY_TOLERANCE,
    FIRST_ESTIMATE,
    FIRST_ESTIMATE_AT_ONCE,
    NEW_PROCESS,
    ONE_SAMPLE,
    TO_TOLERANCE,
    TRACED,
    Entry,
    Figure,
)
from .runs import Run
from .service import Caller, caching_in, environment, read_reply, serve
from .session import Session, all_right

EASY_TOLERANCES = {"pi": 1e-3, "keister": 0.1}  # Each takes a GPU some tens of microseconds of sampling.


def _figure(entry: Entry, measure: str, runs: Sequence[Run], form: str = "") -> Figure:
    samples = statistics.median_low(run.samples for run in runs)
    return Figure(
        entry, measure, [run.seconds for run in runs], samples, all_right(entry.problem, runs), form
    )


def time_calls(session: Session, entry: Entry, measure: str, calls: int, **request: object) -> None:
    if not session.admits(entry):
        return
    request["sampler"] = entry.contender.removeprefix("mcpi ")
    with (
        session.results.surviving(entry),
        closing(Caller(session.programs, session.servers[entry.device])) as caller,
    ):
        runs = [
            caller.estimate(entry.problem, entry.precision, seed=seed, **request) for seed in range(calls + 1)
        ]
        session.results.add(_figure(entry, measure, runs[1:]))


def time_peer(session: Session, entry: Entry, measure: str, samples: int) -> None:
    with session.results.surviving(entry), session.workers([entry] * session.admits(entry)) as workers:
        for worker in workers:
            figures = []
            for form in worker.forms:
                runs = [worker.run(form, samples) for _ in range(session.effort.calls + 1)]
                figures.append(_figure(entry, measure, runs[1:], form))
            session.results.add(min(figures, key=lambda figure: figure.median))


def measure_calls(session: Session) -> None:
    calls = session.effort.calls
    for device in ("cpu", "gpu"):
        time_calls(session, Entry(device, "pi", "mcpi philox"), ONE_SAMPLE, calls, samples=1)
    time_calls(session, Entry("gpu", "pi", "mcpi philox"), BILLION, calls, samples=10**9)
    time_peer(session, Entry("gpu", "pi", "fused cuRAND Philox"), BILLION, 10**9)
    time_calls(session, Entry("gpu", "pi", "mcpi sobol"), TO_TOLERANCE, calls // 5 + 1, tolerance=1e-7)
    for problem, tolerance in EASY_TOLERANCES.items():
        time_calls(session, Entry("gpu", problem, "mcpi philox"), EASY_TOLERANCE, calls, tolerance=tolerance)
    time_peer(session, Entry("cpu", "bell", PYTHON), TRACED, 1024)


def _run_client(session: Session, problem: str, seed: int, env: dict[str, str], *flags: str) -> Run:
    """From starting mcpi-client to its exit."""
    words = ["estimate"] if problem == "pi" else ["integrate", f"--file={model_file(problem)}"]
    command = [str(session.programs / "mcpi-client"), *words, "--samples=4096", f"--seed={seed}", "--json"]
    start = time.perf_counter()
    printed = subprocess.check_output([*command, *flags], env=env, timeout=60)
    seconds = time.perf_counter() - start
    return read_reply(problem, json.loads(printed.splitlines()[-1]), seconds)


def first_estimate(session: Session, entry: Entry, pause: float, seed: int) -> Run:
    with serve(session.programs, f"--device={entry.device}") as server:
        time.sleep(pause)
        return _run_client(session, entry.problem, seed, environment(), f"--server={server}")


def time_new_processes(session: Session, entries: Sequence[Entry]) -> None:
    """Each has its server embedded. They take turns, and the first turn only fills the caches."""
    runs: dict[Entry, list[Run]] = {entry: [] for entry in entries}
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(session.effort.new_processes + 1):
            for entry in entries:
                flags = "--local", f"--device={entry.device}"
                runs[entry].append(_run_client(session, entry.problem, seed, caching_in(folder), *flags))
    for entry in entries:
        session.results.add(_figure(entry, NEW_PROCESS, runs[entry][1:]))


def measure_first_estimates(session: Session) -> None:
    models = MODELS[:1] if session.effort.quick else MODELS
    for model in models:
        entry = Entry("gpu", model, "mcpi philox")
        for measure, pause in ((FIRST_ESTIMATE, 1), (FIRST_ESTIMATE_AT_ONCE, 0)):
            if session.admits(entry):
                with session.results.surviving(entry):
                    seeds = range(session.effort.fresh_servers)
                    runs = [first_estimate(session, entry, pause, seed) for seed in seeds]
                    session.results.add(_figure(entry, measure, runs))

    # Pi compiles nothing, so its time is that of starting CUDA.
    entries = [Entry("gpu", problem, "mcpi philox") for problem in ("pi", *models)]
    time_new_processes(session, [entry for entry in entries if session.admits(entry)])
