"""The project's goals for speed, each beside what was measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from . import adaptation, derivatives, latency, rates, same_error, units
from .contenders import ADAPT, AUTODIFF, COMPILERS, KERNEL, OPENCL, PSEUDO_RANDOM, PYTHON
from .problems import ASIAN_STATISTICS, MODELS, NORMAL_RACES, PRECISIONS
from .results import (
    BILLION,
    EASY_TOLERANCE,
    FIRST_ESTIMATE,
    FIRST_ESTIMATE_AT_ONCE,
    NEW_PROCESS,
    RATE,
    TIME_TO_ERROR,
    TRACED,
    Entry,
    Figure,
    Results,
)

FIRST_ESTIMATE_SECONDS = 0.5
NEW_PROCESS_SECONDS = 0.05
COST_OF_STATISTICS = 1.25
COST_OF_ADAPTING = 1.2
COST_OF_DERIVATIVES = 2.5


@dataclass(frozen=True)
class Outcome:
    case: str
    goal: str
    measured: str = ""
    verdict: str = "not measured"


def _verdict(right: bool, met: bool) -> str:
    return "**wrong answer**" if not right else "met" if met else "**missed**"


def _caveats(*figures: Figure) -> str:
    if any(figure.extrapolated for figure in figures):
        return ", extrapolated"
    return ", from too few seeds" if any(figure.seeds for figure in figures) else ""


def _race(
    results: Results,
    case: str,
    measure: str,
    ours: Entry,
    theirs: Entry,
    factor: float,
    target: float | None = None,
) -> Outcome:
    goal = f"{factor:g} times as fast as {theirs.contender}".removeprefix("1 times ")
    own, peer = results.find(measure, ours, target), results.find(measure, theirs, target)
    if own is None or peer is None:
        return Outcome(case, goal)
    ratio = own.median / peer.median if measure == RATE else peer.median / own.median
    measured = units.digits(ratio) + _caveats(own, peer)
    return Outcome(case, goal, measured, _verdict(own.right and peer.right, ratio >= factor))


def _fastest(results: Results, entry: Entry, names: Sequence[str]) -> Figure | None:
    found = (results.find(RATE, replace(entry, contender=name)) for name in names)
    return max(filter(None, found), key=lambda figure: figure.median, default=None)


def _race_of_the_fastest(results: Results, entry: Entry, peers: Sequence[str], factor: float) -> Outcome:
    """mcpi's fastest pseudo-random sampler against the fastest of these peers."""
    case = f"{entry.problem}, {units.PLACES[entry.device]}, {entry.precision}"
    rival = f"the best of {', '.join(peers)}" if len(peers) > 1 else peers[0]
    goal = f"{factor:g} times as fast as {rival}".removeprefix("1 times ")
    own, peer = _fastest(results, entry, PSEUDO_RANDOM), _fastest(results, entry, peers)
    if own is None or peer is None:
        return Outcome(case, goal)
    ratio = own.median / peer.median
    measured = f"{units.digits(ratio)}, {own.entry.contender} over {peer.entry.contender}"
    return Outcome(case, goal, measured, _verdict(own.right and peer.right, ratio >= factor))


def _models(results: Results) -> Iterator[Outcome]:
    for suite, peers, factor in [
        ("models", [KERNEL], 1),
        ("models", COMPILERS["gpu"], 3),
        ("cpu", COMPILERS["cpu"], 1.5),
        ("jobs", ["NumPy"], 3),
    ]:
        for entry in rates.SUITES[suite]:
            if entry.contender == peers[-1]:
                entered = [name for name in peers if replace(entry, contender=name) in rates.SUITES[suite]]
                yield _race_of_the_fastest(results, entry, entered, factor)


def _latency(results: Results, entry: Entry, measure: str, seconds: float) -> Outcome:
    case, goal = (
        f"{entry.problem}, {measure}",
        f"{seconds:g} s" if seconds >= 0.1 else f"{1000 * seconds:g} ms",
    )
    found = results.find(measure, entry)
    if found is None:
        return Outcome(case, goal)
    return Outcome(case, goal, units.duration(found.median), _verdict(found.right, found.median <= seconds))


def _new_process(results: Results, model: str) -> Outcome:
    case, goal = f"{model}, {NEW_PROCESS}", f"{1000 * NEW_PROCESS_SECONDS:g} ms beyond starting CUDA"
    own, start = (results.find(NEW_PROCESS, Entry("gpu", each, "mcpi philox")) for each in (model, "pi"))
    if own is None or start is None:
        return Outcome(case, goal)
    beyond = own.median - start.median
    return Outcome(case, goal, units.duration(beyond), _verdict(own.right, beyond <= NEW_PROCESS_SECONDS))


def _latencies(results: Results) -> Iterator[Outcome]:
    yield _latency(results, Entry("cpu", "bell", PYTHON), TRACED, 1.5e-3)
    for problem in latency.EASY_TOLERANCES:
        yield _latency(results, Entry("gpu", problem, "mcpi philox"), EASY_TOLERANCE, 1e-3)
    for measure in (FIRST_ESTIMATE, FIRST_ESTIMATE_AT_ONCE):
        for model in MODELS:
            yield _latency(results, Entry("gpu", model, "mcpi philox"), measure, FIRST_ESTIMATE_SECONDS)
    yield from (_new_process(results, model) for model in MODELS)


def _cost_over_asian(results: Results, case: str, entry: Entry, most: float) -> Outcome:
    goal = f"at most {most} times the time of the mean alone"
    own, plain = results.find(RATE, entry), results.find(RATE, replace(entry, problem="asian"))
    if own is None or plain is None:
        return Outcome(case, goal)
    cost = plain.median / own.median
    return Outcome(case, goal, units.digits(cost), _verdict(own.right and plain.right, cost <= most))


def _statistics(results: Results, device: str, precision: str) -> Iterator[Outcome]:
    setting = f"{units.PLACES[device]}, {precision}"
    for model in ASIAN_STATISTICS:
        entry = Entry(device, model, "mcpi philox", precision)
        yield _cost_over_asian(results, f"{model}, {setting}", entry, COST_OF_STATISTICS)
    for model in ("normal_quantile", "normal_bins"):
        for peer, factor in NORMAL_RACES[device, model].items():
            ours, theirs = (Entry(device, model, name, precision) for name in ("mcpi philox", peer))
            yield _race(results, f"{model}, {setting}", RATE, ours, theirs, factor)


def _derivatives(results: Results) -> Iterator[Outcome]:
    for device, precisions in PRECISIONS.items():
        for precision in precisions:
            ours = Entry(device, "asian_derivatives", "mcpi philox", precision)
            case = f"{ours.problem}, {units.PLACES[device]}, {precision}"
            yield _cost_over_asian(results, case, ours, COST_OF_DERIVATIVES)
            for peer in AUTODIFF if device == "gpu" else ():
                yield _race(results, case, RATE, ours, replace(ours, contender=peer), 3)
    case = f"ishigami's indices to {units.error(derivatives.TARGET)}, one core, sobol"
    yield _race(results, case, TIME_TO_ERROR, derivatives.OURS, derivatives.SCIPY, 10)


def _in_time(results: Results, case: str, entry: Entry, target: float, seconds: float) -> Outcome:
    goal, found = f"{seconds:g} s", results.find(TIME_TO_ERROR, entry, target)
    if found is None:
        return Outcome(case, goal)
    measured = units.duration(found.median) + _caveats(found)
    return Outcome(case, goal, measured, _verdict(found.right, found.median <= seconds))


def _cost_of_adapting(results: Results) -> Outcome:
    case = "Every example, to plain sobol's error, adapt"
    goal = f"at most {COST_OF_ADAPTING} times the time of plain sobol"
    costs = {own.entry.problem: own.median / plain.median for plain, own in same_error.pairs(results)}
    if not costs:
        return Outcome(case, goal)
    worst = max(costs, key=costs.__getitem__)
    measured = f"{units.digits(costs[worst])} on {worst}, the worst of {len(costs)}"
    return Outcome(case, goal, measured, _verdict(True, costs[worst] <= COST_OF_ADAPTING))


def _adaptation(results: Results) -> Iterator[Outcome]:
    for each in adaptation.CASES:
        case = f"{each.problem} to {units.error(each.target)}, {units.PLACES[each.device]}, adapt"
        ours = Entry(each.device, each.problem, ADAPT)
        for peer, factor in each.races.items():
            yield _race(
                results, case, TIME_TO_ERROR, ours, replace(ours, contender=peer), factor, each.target
            )
        if each.seconds:
            yield _in_time(results, case, ours, each.target, each.seconds)
    yield _cost_of_adapting(results)


def outcomes(results: Results) -> Iterator[Outcome]:
    yield from _adaptation(results)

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

    for ours in rates.SUITES["opencl"]:
        if ours.contender == OPENCL:
            case, theirs = f"{ours.problem}, {ours.precision}, OpenCL", replace(ours, contender="mcpi philox")
            yield _race(results, case, RATE, ours, theirs, 0.8 if ours.problem == "pi" else 0.6)

    yield from _latencies(results)
    yield from _models(results)

    for device, precisions in PRECISIONS.items():
        for precision in precisions:
            yield from _statistics(results, device, precision)

    yield from _derivatives(results)

    for model in ("asian", "keister"):
        for device, factor in (("gpu", 100), ("cpu", 1)):
            place = units.PLACES[device]
            ours, theirs = Entry(device, model, "mcpi sobol"), Entry("cpu", model, "QMCPy")
            yield _race(results, f"{model} to 1e-5, {place}, sobol", TIME_TO_ERROR, ours, theirs, factor)
