"""For each example, the time that `adapt` takes to reach the error that plain sobol has after about a second.

Most examples have no truth that is fine enough, so errors are from the replicates. A run's error is the
largest relative one among its results, which is what a relative tolerance waits for.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from .contenders import ADAPT
from .problems import ROOT, model_of
from .rates import LEAST_SAMPLES
from .results import SAME_ERROR, Entry, Figure, Results
from .runs import Run
from .service import Caller, read_adaptation
from .session import Session

PLAIN = "mcpi sobol"
EXAMPLES = sorted(path.stem for path in (ROOT / "examples").glob("*.mc"))

ROUNDING = 1e-14  # Relative errors below this count as equal.
FIRST_SHARE = 64  # The first run with `adapt` has this many times fewer samples than the plain one.


def largest_error(reply: dict[str, Any]) -> float:
    """Histograms' bins and results of zero are left out."""
    bins = tuple(f"{each['name']}[" for each in reply.get("histograms", []))
    kept = [each for each in reply["results"] if each.get("value") and not each["name"].startswith(bins)]
    errors = (float(each.get("standardError", 0)) / abs(float(each["value"])) for each in kept)
    return max(max(errors, default=math.inf), ROUNDING)


def _call(caller: Caller, model: dict[str, Any], samples: int, **request: object) -> Run:
    """The run's error is relative."""
    answer = caller.call(model=model, sampler="sobol", samples=samples, seed=1, **request)
    reply = answer["reply"]
    return read_adaptation(reply, Run(0, samples, largest_error(reply), answer["seconds"]))


def lasting(run: Callable[[int], Run], seconds: float) -> Run:
    """A run of the power of two that takes nearest to this long."""
    last = run(LEAST_SAMPLES)
    while last.seconds < seconds / math.sqrt(2):
        last = run(last.samples << min(max(round(math.log2(seconds / last.seconds)), 1), 5))
    return last


def approach(run: Callable[[int], Run], plain: Run) -> list[Run]:
    """Runs of rising counts, until one has the plain run's error, or has twice its samples.

    A step passes over only the counts that would miss even if the error fell as 1 / count.
    """
    runs = [run(plain.samples if plain.error == ROUNDING else max(plain.samples // FIRST_SHARE, 16))]
    while (last := runs[-1]).error > plain.error and last.samples <= plain.samples:
        doublings = max(int(math.log2(min(last.error / plain.error, FIRST_SHARE))), 1)
        runs.append(run(min(last.samples << doublings, max(plain.samples, 2 * last.samples))))
    return runs


def seconds_to(target: float, runs: list[Run]) -> float:
    """Between the last two runs, on log scales, since a whole doubling would hide a cost of a fifth.

    Past the last run, the error is taken to fall as the root of the count.
    """
    last = runs[-1]
    if last.error > target:
        return last.seconds_for(last.samples * (last.error / target) ** 2)
    if len(runs) == 1 or math.isinf(runs[-2].error):
        return last.seconds
    share = math.log(target / last.error) / math.log(runs[-2].error / last.error)
    return last.seconds_for(last.samples * (runs[-2].samples / last.samples) ** share)


def _compare(session: Session, caller: Caller, example: str) -> None:
    run = partial(_call, caller, model_of(example))
    run(16)  # The server compiles the model.
    plain = lasting(run, session.effort.plain_seconds)
    for name, runs in ((PLAIN, [plain]), (ADAPT, approach(partial(run, adapt=True), plain))):
        figure = Figure(
            Entry("cpu", example, name),
            SAME_ERROR,
            [seconds_to(plain.error, runs)],
            runs[-1].samples,
            right=True,
            form=runs[-1].learned,
            target=plain.error,
            curve=[(each.samples, each.error) for each in runs],
            pilot_seconds=runs[-1].pilot_seconds,
        )
        session.results.add(figure)


def pairs(results: Results) -> Iterator[tuple[Figure, Figure]]:
    """For each example that was measured, the figures without and with `adapt`."""
    figures = (results.select(SAME_ERROR, contender=name) for name in (PLAIN, ADAPT))
    yield from zip(*figures, strict=True)


def measure(session: Session) -> None:
    for example in EXAMPLES:
        entry = Entry("cpu", example, ADAPT)
        if session.admits(entry):
            with (
                session.results.surviving(entry),
                closing(Caller(session.programs, session.servers["cpu"])) as caller,
            ):
                _compare(session, caller, example)
