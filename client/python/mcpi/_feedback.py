"""What a job shows besides its answer: a progress bar, and warnings."""

import sys
import warnings
from collections.abc import Iterable, Iterator

from ._caller import warn
from .errors import AccuracyWarning, McpiWarning, ToleranceWarning
from .results import Caveat, Estimate, in_brief

# Any other code, even one that is newer than this client, is taken as a doubt about the bound.
_HARMLESS = {"count_rounded", "unused_option", "state_moved", "cpu_fallback", "padded", "slow_doubles"}

_CURABLE = {"few_hits", "no_hits", "heavy_tail", "uneven_weights"}
_TRY_ADAPTING = ". Try `adapt=True`, which learns where the model's samples matter most"

_QUIET_SECONDS = 0.5


def with_bar(updates: Iterable[Estimate], wanted: bool | None) -> Iterator[Estimate]:
    """By default a bar shows on a terminal or in a notebook, once the job has run for a while."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not (watched if wanted is None else wanted):
        yield from updates
        return
    with warnings.catch_warnings(action="ignore"):  # It warns in a notebook that has no widgets.
        from tqdm.auto import tqdm
    layout = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    with tqdm(total=1.0, bar_format=layout, leave=False, delay=0 if wanted else _QUIET_SECONDS) as bar:
        for update in updates:
            pilot = f"a pilot of {update.pilot_samples:,} samples"
            bar.set_postfix_str(str(next(iter(update.results.values()), pilot)), refresh=False)
            bar.miniters = 0  # Progress may stand still while the estimate moves.
            bar.update(update.progress - bar.n)
            yield update


def warn_of(caveats: Iterable[Caveat], cure: str = "") -> None:
    """The `cure` follows the first that adapting may mend."""
    for caveat in in_brief(caveats):
        message = str(caveat)
        if cure and caveat.code in _CURABLE:
            message, cure = message.removesuffix(".") + cure, ""
        warn(message, McpiWarning if caveat.code in _HARMLESS else AccuracyWarning)


def warn_about(estimate: Estimate, *, could_adapt: bool) -> None:
    cure = _TRY_ADAPTING if could_adapt and estimate.stop_reason != "cancelled" else ""
    is_late = estimate.tolerance_met is False
    warn_of(estimate.warnings, "" if is_late else cure)
    if is_late:
        message = f"the tolerance was not met in {estimate.samples:,} samples; allow more `time` or `samples`"
        message += ", or mend what the other warnings name" if estimate.warnings else ""
        warn(message + cure, ToleranceWarning)
    elif estimate.stop_reason == "server_cap":
        message = f"the server's cap ended the run at {estimate.samples:,} samples; pass its `state` to go on"
        warn(message, McpiWarning)
