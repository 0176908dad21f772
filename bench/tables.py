"""The figures as Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from . import derivatives, goals, same_error, units
from .problems import ASIAN_STATISTICS
from .results import RATE, SAME_ERROR, TIME_TO_ERROR, Figure, Results
from .units import PLACES


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], note: str = "") -> str:
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    top = [f"## {title}", "", *([note, ""] if note else []), "| " + " | ".join(header) + " |"]
    return "\n".join([*top, "|---" * len(header) + "|", *lines]) if lines else ""


def _list(title: str, items: Sequence[str]) -> str:
    return "\n".join([f"## {title}", "", *(f"- {item}" for item in items)]) if items else ""


def _name(figure: Figure) -> str:
    return figure.entry.contender + ("" if figure.right else " (**wrong answer**)")


def _spread(figure: Figure) -> str:
    low, high = (value / figure.median - 1 for value in (min(figure.values), max(figure.values)))
    return f"{low:+.1%} to {high:+.1%}"


def _rate_rows(results: Results, device: str) -> Iterator[list[str]]:
    for figure in results.select(RATE, device=device):
        entry = figure.entry
        # These have no peer, so they are set against the one mean of asian.mc.
        problem = "asian" if entry.problem in ("strikes", *ASIAN_STATISTICS) else entry.problem
        ours = results.select(
            RATE, device=device, problem=problem, precision=entry.precision, contender="mcpi philox"
        )
        yield [
            entry.problem if entry.problem == "pi" else f"{entry.problem}, {entry.precision}",
            _name(figure),
            units.digits(figure.median / units.RATE_UNITS[device][0]),
            _spread(figure),
            units.digits(ours[0].median / figure.median) if ours else "",
            figure.form + (f" (best of {len(figure.forms)})" if len(figure.forms) > 1 else ""),
        ]


def _error_row(figure: Figure) -> list[str]:
    samples, error = figure.curve[-1]
    notes = [f"**extrapolated** from {error:.1e} at {samples:.2e} samples"] if figure.extrapolated else []
    if figure.timed_samples < figure.samples:
        notes.append(f"timed on {figure.timed_samples:.2e} samples and scaled")
    if figure.seeds:
        notes.append(f"**from {figure.seeds} of the seeds**")
    if figure.pilot_seconds:
        notes.append(f"the pilot takes {units.duration(figure.pilot_seconds)}")
    notes += filter(None, [figure.form])
    if not figure.right:
        notes = [f"its error was {error:.1e} at {samples:.2e} samples"]
    return [
        f"{figure.entry.problem} to {units.error(figure.target)}",
        f"{_name(figure)}, {PLACES[figure.entry.device]}",
        "about " * figure.extrapolated + units.duration(figure.median) if figure.right else "not reached",
        _spread(figure),
        f"{figure.samples:.2e}",
        "" if figure.extrapolated else f"{error:.1e}",
        "; ".join(notes),
    ]


def _same_error_row(plain: Figure, own: Figure) -> list[str]:
    return [
        own.entry.problem,
        f"{own.target:.1e}",
        units.duration(plain.median),
        "about " * own.extrapolated + units.duration(own.median),
        units.digits(own.median / plain.median),
        units.duration(own.pilot_seconds),
        own.form,
    ]


def _cost_row(alone: Figure, own: Figure) -> list[str]:
    return [
        own.entry.problem + ("" if alone.right and own.right else " (**wrong answer**)"),
        f"{PLACES[own.entry.device]}, {own.entry.precision}",
        units.digits(alone.median / own.median),
    ]


def _latency_row(figure: Figure) -> list[str]:
    return [
        f"{figure.entry.problem}, {figure.measure}",
        f"{_name(figure)}, {PLACES[figure.entry.device]}",
        units.duration(figure.median),
        f"{units.duration(min(figure.values))} to {units.duration(max(figure.values))}",
        str(len(figure.values)),
    ]


def markdown(results: Results) -> str:
    sections = [
        "# mcpi beside its peers",
        _table("Setting", ["Of", "Value"], results.setting.items()),
        _table(
            "Goals",
            ["Case", "Goal", "Measured", "Verdict"],
            ([each.case, each.goal, each.measured, each.verdict] for each in goals.outcomes(results)),
        ),
        *(
            _table(
                f"Rates, {place}",
                ["Problem", "Contender", units.RATE_UNITS[device][1], "Spread", "Ratio", "Form"],
                _rate_rows(results, device),
                "The ratio is mcpi's rate with `philox` over the row's. Below 1, the row is faster.",
            )
            for device, place in PLACES.items()
        ),
        _table(
            "Cost of derivatives",
            ["Problem", "Setting", "Cost"],
            (_cost_row(*pair) for pair in derivatives.costs(results)),
            "The cost is the time of a sample over that of the price alone. `asian_derivatives` has three "
            "params, and `stretches` the number in its name.",
        ),
        _table(
            "Time to an error",
            ["Case", "Contender", "Time", "Spread", "Samples", "Error", "Note"],
            map(_error_row, results.select(TIME_TO_ERROR)),
            "The error is relative, and is the root mean square over the seeds. For `line` it is the larger "
            "of the slope's and the log evidence's absolute one, and for `ishigami` the worst index's "
            "absolute one. OpenTURNS's samples are for each level.",
        ),
        _table(
            "Time to plain sobol's error, one core",
            ["Example", "Error", "Plain", "With adapt", "Ratio", "Pilot", "Learned"],
            (_same_error_row(*pair) for pair in same_error.pairs(results)),
            "The error is the largest relative standard error among the results, from one seed's replicates. "
            "Below a ratio of 1, `adapt` is sooner. A large gain is understated, since its count starts at "
            f"1/{same_error.FIRST_SHARE} of the plain one.",
        ),
        _table(
            "Latency",
            ["Case", "Contender", "Median", "Range", "Calls"],
            (
                _latency_row(each)
                for each in results.figures
                if each.measure not in (RATE, SAME_ERROR, TIME_TO_ERROR)
            ),
        ),
        _list("Skipped", results.skipped),
        _list("FAILED", results.failures),
    ]
    return "\n\n".join(section for section in sections if section) + "\n"
