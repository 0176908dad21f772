"""Measures mcpi through its service, beside its peers. It writes bench.md, bench.svg and bench.json."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from . import accuracy, adaptation, chart, derivatives, latency, rates, setting, tables
from .problems import ROOT
from .results import Results
from .service import NotServingError, serve
from .session import QUICK, Effort, Session

OTHER_SUITES: dict[str, Callable[[Session], None]] = {
    "calls": latency.measure_calls,
    "first": latency.measure_first_estimates,
    "error": accuracy.measure,
    "adapt": adaptation.measure,
    "derivatives": derivatives.measure,
}
SUITES = list(rates.SUITES | OTHER_SUITES)

EPILOG = """suites:
  pi          rates of pi on the GPU
  models      rates of the example models on the GPU
  opencl      rates of both through OpenCL, beside CUDA's
  cpu         rates of both on one core
  jobs        rates of every example and everyday job on one core, beside NumPy's
  statistics  rates of quantiles and histograms, on the GPU and on one core
  calls       the latency of short calls
  first       the time to a first estimate, of a new model and of one that has run before
  error       the time to a given error
  adapt       the same with adapt, on peaks, paths, rare events and a posterior; and its cost on each example
  derivatives their cost and rates, on the GPU and on one core; and the time to Sobol' indices
"""

# For the peers' processes. Each keeps to one core, and leaves the GPU's memory to the others.
PEER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TORCHINDUCTOR_COMPILE_THREADS": "1",
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="the suites to run; all by default")
    add("--bin", type=Path, default=ROOT / "build/bin", metavar="FOLDER", help="where mcpi's programs are")
    add(
        "--out",
        type=Path,
        default=ROOT / "build/benchmark",
        metavar="FOLDER",
        help="build/benchmark by default",
    )
    add("--only", action="append", default=[], metavar="NAME", help="run the contenders whose names start so")
    add("--problem", action="append", default=[], metavar="NAME", help="run only this problem, such as asian")
    add("--device", choices=("cpu", "gpu"), help="run only on this device")
    add("--quick", action="store_true", help="try everything briefly, for figures that mean little")
    add(
        "--search",
        type=float,
        metavar="SECONDS",
        help="how long mcpi and its closest peer may take to reach an error",
    )
    add(
        "--from", type=Path, dest="stored", metavar="FILE", help="draw from a bench.json, and measure nothing"
    )
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {min(unknown)!r}; there are {', '.join(SUITES)}")
    return options


def run_suites(session: Session, suites: list[str], raw: Path) -> None:
    # The rates are taken together, so that all of the GPU's peers compile side by side.
    entries = [entry for name in rates.SUITES if name in suites for entry in rates.SUITES[name]]
    steps = {name: step for name, step in OTHER_SUITES.items() if name in suites}
    if entries:
        steps = {"rates": partial(rates.measure, entries=list(dict.fromkeys(entries))), **steps}
    start = time.monotonic()
    for name, step in steps.items():
        print(f"== {name} (at {time.monotonic() - start:.0f} s)", file=sys.stderr)
        with session.results.surviving(f"The suite {name}"):
            step(session)
        session.results.save(raw)
    print(f"== done (at {time.monotonic() - start:.0f} s)", file=sys.stderr)


def measure(options: argparse.Namespace) -> Results:
    os.environ.update(PEER_ENVIRONMENT)
    effort = QUICK if options.quick else Effort()
    if options.search:
        effort = replace(effort, long_search_seconds=options.search)
    session = Session(options.bin.resolve(), effort, options.only, problems=options.problem)
    with ExitStack() as servers:
        if options.device != "gpu":
            server = serve(session.programs, "--device=cpu", "--threads=1")
            session.servers["cpu"] = servers.enter_context(server)
        if options.device != "cpu":
            try:
                session.servers["gpu"] = servers.enter_context(serve(session.programs, "--device=gpu"))
            except NotServingError as error:
                report = session.results.failures.append if options.device else session.results.skip
                report(f"Everything on a GPU: {error}")
        if "gpu" in session.servers and "opencl" in (options.suites or SUITES):
            try:
                session.servers["opencl"] = servers.enter_context(serve(session.programs, "--device=opencl"))
            except NotServingError as error:
                session.results.skip(f"Everything through OpenCL: {error}")
        with session.results.surviving("Describing the machine"):
            session.results.setting = setting.describe(session)
        run_suites(session, options.suites or SUITES, options.out / "bench.json")
    return session.results


def main() -> int:
    options = parse_options()
    options.out.mkdir(parents=True, exist_ok=True)
    results = Results.load(options.stored) if options.stored else measure(options)
    table = tables.markdown(results)
    (options.out / "bench.md").write_text(table)
    (options.out / "bench.svg").write_text(chart.svg(results))
    print(table, end="")
    return 1 if results.failures else 0


if __name__ == "__main__":
    sys.exit(main())
