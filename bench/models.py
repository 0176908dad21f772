#!/usr/bin/env python3
"""Models through the service, each beside its peer in the same run. Every answer is checked."""

import argparse
import importlib.util
import math
import statistics
from pathlib import Path
from typing import Any

from model_peers import INTEGRANDS, Measurement, with_numpy, with_own_kernels, with_torch_compile
from service import NotServingError, Service, serve

ROOT = Path(__file__).resolve().parents[1]
RUNS = 3
RUN_TIME = "0.25s"

# A value and its error. The first is exact, and the rest are as far as the examples state them.
KNOWN = {
    "keister": (-71.6332342802251, 0),
    "asian": (5.835, 0.0005),
    "strikes": (5.835, 0.0005),
    "heston_barrier": (5.58, 0.005),
    "basket": (9.30, 0.005),
}


def example(name: str) -> Path:
    return ROOT / "examples" / f"{name}.mc"


def check(name: str, found: Measurement, expected: tuple[float, float]) -> Measurement:
    value, error = expected
    if not abs(found.value - value) <= 5 * math.hypot(found.error, error):
        raise RuntimeError(f"{name} gave {found.value} +/- {found.error}, against {value} +/- {error}")
    return found


def read(name: str, reply: dict[str, Any]) -> Measurement:
    results = reply["results"]
    result = next((each for each in results if each["name"] == "price[100]"), results[0])
    rate = int(reply["samples"]) / reply["elapsed_seconds"]
    error = (result["upper"] - result["lower"]) / 2 / 1.96  # The bound, which allows for rounding too.
    return check(name, Measurement(rate, result["value"], error), KNOWN[name])


def with_mcpi(service: Service, name: str, precision: str = "double", sampler: str = "philox") -> Measurement:
    """The median run, after one that compiles the model and sizes a run to take RUN_TIME or a little less."""
    flags = ["--precision", precision, "--sampler", sampler, "--seed", "1"]
    service.integrate(example(name), *flags, "--samples", 1024)
    samples = service.integrate(example(name), *flags, "--time", RUN_TIME)[0]["samples"]
    runs = [
        read(name, service.integrate(example(name), *flags, "--samples", samples)[0]) for _ in range(RUNS)
    ]
    return sorted(runs, key=lambda run: run.rate)[RUNS // 2]


def row(what: str, figure: str) -> None:
    print(f"  {what:<58} {figure}", flush=True)


def compare(name: str, what: str, ours: Measurement, peer: Measurement) -> None:
    check(name, peer, (ours.value, ours.error))
    row(
        what, f"{ours.rate / 1e6:9.5g} against {peer.rate / 1e6:9.5g} M/s  {ours.rate / peer.rate:5.2f} times"
    )


def installed(module: str) -> bool:
    found = importlib.util.find_spec(module) is not None
    if not found:
        row(module, "is not installed, and is skipped")
    return found


def cpu_suite(programs: Path) -> None:
    print("One CPU core")
    if not installed("numpy"):
        return
    with serve(programs, "--device", "cpu", "--threads", "1") as service:
        for name in INTEGRANDS:
            compare(name, f"{name}, double, against NumPy", with_mcpi(service, name), with_numpy(name))


def time_first_estimates(service: Service) -> None:
    """The first of these also loads NVRTC."""
    for name, steps in [("asian", 0), ("keister", 0), ("heston_barrier", 252), ("heston_barrier", 10_000)]:
        setting = ["--set", f"steps={steps}"] if steps else []
        reply, seconds = service.integrate(example(name), *setting, "--samples", "2^12", "--seed", 1)
        read(name, reply)
        row(f"{name} {' '.join(setting)}, new to the server", f"{seconds:9.3f} s to its first estimate")
    again = statistics.median(service.integrate(example("asian"), "--samples", "2^12")[1] for _ in range(5))
    row(f"asian, compiled already, on {reply['device']}", f"{again:9.3f} s")


def gpu_suite(programs: Path) -> None:
    print("The GPU")
    with serve(programs, "--device", "gpu") as service:
        time_first_estimates(service)
        has_torch = installed("torch")
        for name in INTEGRANDS:
            for precision in ("double", "single"):
                ours = with_mcpi(service, name, precision)
                sobol = with_mcpi(service, name, precision, "sobol")
                compare(name, f"{name}, {precision}, sobol against philox", sobol, ours)
                if has_torch:
                    peer = with_torch_compile(name, precision)
                    compare(name, f"{name}, {precision}, against torch.compile", ours, peer)
        compare("asian", "one strike against 20", with_mcpi(service, "asian"), with_mcpi(service, "strikes"))
        for name, inverse, peer in with_own_kernels(programs):
            compare(name, f"{name}, against its own kernel with {inverse}", with_mcpi(service, name), peer)


def main() -> None:
    suites = {"cpu": cpu_suite, "gpu": gpu_suite}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the folder of mcpi's programs")
    parser.add_argument("--only", choices=suites, help="run one suite")
    options = parser.parse_args()
    for name in [options.only] if options.only else suites:
        try:
            suites[name](options.bin)
        except NotServingError as error:
            row(f"The {name} suite is skipped:", str(error))


if __name__ == "__main__":
    main()
