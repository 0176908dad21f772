"""How long short calls take, and the first estimate of a model that is new to the server."""

import json
import statistics
import subprocess
import time
from collections.abc import Sequence
from contextlib import closing

from .problems import MODELS, model_file
from .results import BILLION, FIRST_ESTIMATE, FIRST_ESTIMATE_AT_ONCE, ONE_SAMPLE, TO_TOLERANCE, Entry, Figure
from .runs import Run
from .service import Caller, environment, read_reply, serve
from .session import Session, all_right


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
        runs = [caller.estimate("pi", entry.precision, seed=seed, **request) for seed in range(calls + 1)]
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


def first_estimate(session: Session, entry: Entry, pause: float, seed: int) -> Run:
    """From starting mcpi-client to its exit, with a fresh server."""
    with serve(session.programs, f"--device={entry.device}") as server:
        client = [str(session.programs / "mcpi-client"), "integrate", f"--server={server}", "--json"]
        flags = [f"--file={model_file(entry.problem)}", "--samples=4096", f"--seed={seed}"]
        time.sleep(pause)
        start = time.perf_counter()
        printed = subprocess.check_output([*client, *flags], env=environment(), timeout=60)
        seconds = time.perf_counter() - start
    return read_reply(entry.problem, json.loads(printed.splitlines()[-1]), seconds)


def measure_first_estimates(session: Session) -> None:
    for model in MODELS[:1] if session.effort.quick else MODELS:
        entry = Entry("gpu", model, "mcpi philox")
        for measure, pause in ((FIRST_ESTIMATE, 1), (FIRST_ESTIMATE_AT_ONCE, 0)):
            if session.admits(entry):
                with session.results.surviving(entry):
                    seeds = range(session.effort.fresh_servers)
                    runs = [first_estimate(session, entry, pause, seed) for seed in seeds]
                    session.results.add(_figure(entry, measure, runs))
