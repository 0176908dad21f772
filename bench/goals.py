"""The project's goals for speed, each beside what was measured."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from . import units
from .problems import ASIAN_STATISTICS, MODELS, NORMAL_RACES, PATH_MODELS, PRECISIONS
from .results import BILLION, FIRST_ESTIMATE, FIRST_ESTIMATE_AT_ONCE, RATE, TIME_TO_ERROR, Entry, Results

FIRST_ESTIMATE_SECONDS = 0.5
COST_OF_STATISTICS = 1.25


@dataclass(frozen=True)
class Outcome:
    case: str
    goal: str
    measured: str = ""
    verdict: str = "not measured"


def _verdict(right: bool, met: bool) -> str:
    return "**wrong answer**" if not right else "met" if met else "**missed**"


def _race(results: Results, case: str, measure: str, ours: Entry, theirs: Entry, factor: float) -> Outcome:
    goal = f"{factor:g} times as fast as {theirs.contender}".removeprefix("1 times ")
    own, peer = results.find(measure, ours), results.find(measure, theirs)
    if own is None or peer is None:
        return Outcome(case, goal)
    ratio = own.median / peer.median if measure == RATE else peer.median / own.median
    measured = units.digits(ratio) + (", extrapolated" if own.extrapolated or peer.extrapolated else "")
    return Outcome(case, goal, measured, _verdict(own.right and peer.right, ratio >= factor))


def _first_estimate(results: Results, model: str, measure: str) -> Outcome:
    case, goal = f"{model}, {measure}", f"{FIRST_ESTIMATE_SECONDS} s"
    found = results.find(measure, Entry("gpu", model, "mcpi philox"))
    if found is None:
        return Outcome(case, goal)
    met = found.median <= FIRST_ESTIMATE_SECONDS
    return Outcome(case, goal, units.duration(found.median), _verdict(found.right, met))


def _cost_of_statistics(results: Results, case: str, entry: Entry) -> Outcome:
    goal = f"at most {COST_OF_STATISTICS} times the time of the mean alone"
    own, plain = results.find(RATE, entry), results.find(RATE, replace(entry, problem="asian"))
    if own is None or plain is None:
        return Outcome(case, goal)
    cost = plain.median / own.median
    return Outcome(
        case, goal, units.digits(cost), _verdict(own.right and plain.right, cost <= COST_OF_STATISTICS)
    )


def _statistics(results: Results, device: str, precision: str) -> Iterator[Outcome]:
    setting = f"{units.PLACES[device]}, {precision}"
    for model in ASIAN_STATISTICS:
        yield _cost_of_statistics(
            results, f"{model}, {setting}", Entry(device, model, "mcpi philox", precision)
        )
    for model in ("normal_quantile", "normal_bins"):
        for peer, factor in NORMAL_RACES[device, model].items():
            ours, theirs = (Entry(device, model, name, precision) for name in ("mcpi philox", peer))
            yield _race(results, f"{model}, {setting}", RATE, ours, theirs, factor)


def outcomes(results: Results) -> Iterator[Outcome]:
    for case, measure, sampler, peer, factor in [
        ("Pi", RATE, "philox", "fused cuRAND Philox", 1.3),
        ("Pi", RATE, "sfc32", "fused cuRAND XORWOW", 1.3),
        ("Pi", RATE, "sobol", "cuRAND Sobol + CUB", 16),
        ("Pi, a whole call of 1e9 samples", BILLION, "philox", "fused cuRAND Philox", 1),
    ]:
        ours, theirs = Entry("gpu", "pi", f"mcpi {sampler}"), Entry("gpu", "pi", peer)
        yield _race(results, f"{case}, {sampler}", measure, ours, theirs, factor)

    for sampler, peer, precision, factor in [
        ("philox", "torch.compile", "single", 4),
        ("philox", "torch.compile", "double", 2),
        ("sobol", "mcpi philox", "single", 0.8),
        ("sobol", "mcpi philox", "double", 0.8),
    ]:
        for model in MODELS:
            ours, theirs = (Entry("gpu", model, name, precision) for name in (f"mcpi {sampler}", peer))
            yield _race(results, f"{model}, {precision}, {sampler}", RATE, ours, theirs, factor)

    for measure in (FIRST_ESTIMATE, FIRST_ESTIMATE_AT_ONCE):
        yield from (_first_estimate(results, model, measure) for model in MODELS)

    for model in (*MODELS, *PATH_MODELS):
        ours, theirs = Entry("cpu", model, "mcpi philox"), Entry("cpu", model, "NumPy")
        yield _race(results, f"{model}, one core, philox", RATE, ours, theirs, 3)

    for device, precisions in PRECISIONS.items():
        for precision in precisions:
            yield from _statistics(results, device, precision)

    for model in ("asian", "keister"):
        for device, factor in (("gpu", 100), ("cpu", 1)):
            place = units.PLACES[device]
            ours, theirs = Entry(device, model, "mcpi sobol"), Entry("cpu", model, "QMCPy")
            yield _race(results, f"{model} to 1e-5, {place}, sobol", TIME_TO_ERROR, ours, theirs, factor)
