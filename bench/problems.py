"""What the contenders estimate, and how an answer is checked."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import NormalDist, fmean
from typing import Any, Literal

from . import truths
from .rare_events import EVENTS
from .runs import Run

ROOT = Path(__file__).resolve().parents[1]

PRODUCT_PEAK = (1, 1.5, 2, 2.5, 3), (0.3, 0.4, 0.5, 0.6, 0.7)  # Each axis's sharpness, and its centre.
SHARP_PEAK = (64,) * 6, (0.25, 0.35, 0.45, 0.55, 0.65, 0.75)
SHARP_PEAK_SCALE = (64 * math.pi) ** -6
POISSON_MEAN = 50
ASIAN_PARAMS = {"strike": 100.0, "rate": 0.05, "volatility": 0.2}
OBSERVATIONS = [float(cell) for cell in (ROOT / "examples/observations.csv").read_text().split()[1:]]

SHARE = 0.99  # Of the normal's quantile.
BINS, LOW, HIGH = 250, -5, 5  # Of the normal's histogram.
CHECKED_BIN = 125  # From 0. It is the first above the mean.


@dataclass(frozen=True)
class Problem:
    dimension: int
    draw: Literal["uniform", "normal", "poisson", "mixed"]
    truth: Callable[[], float]
    deviation: float  # Of one sample, rounded up. It is 0 where plain sampling is too poor to check against.
    slack: float = 2e-5  # Relative. It covers the bias of single precision, or a truth's own error.
    text: str = ""  # If it is not an example as that stands: the whole model, or what is added to `example`.
    example: str = ""
    data: Mapping[str, Sequence[float]] = field(default_factory=dict)
    result: str = ""  # The one that is checked, if not the first.
    log_evidence: Callable[[], float] | None = None  # The true one, for a model with `log_weight`.
    request: Mapping[str, object] = field(default_factory=dict)  # What else mcpi is asked for.
    derived: Mapping[str, "Problem"] = field(default_factory=dict)  # Further results to check, by name.
    alone: str = ""  # The same problem without its derivatives.

    def error(self, runs: Sequence[Run]) -> float:
        """The root-mean-square relative error, or the log evidence's absolute one if that is larger.

        Sobol' indices are shares, which may be 0, so theirs is the absolute error of the worst.
        """
        if "sensitivity" in self.request:
            return max(
                math.sqrt(fmean((run.derived[at] - index.truth()) ** 2 for run in runs))
                for at, index in enumerate(self.derived.values())
            )
        squares = fmean((run.value / self.truth() - 1) ** 2 for run in runs)
        if self.log_evidence:
            squares = max(squares, fmean((run.log_evidence - self.log_evidence()) ** 2 for run in runs))
        return math.sqrt(squares)

    def accepts(self, value: float, samples: int, own_error: float = 0) -> bool:
        """Within six standard errors of plain sampling, or of the contender's own if those are larger."""
        error = max(self.deviation / math.sqrt(samples), own_error)
        return abs(value - self.truth()) <= 6 * error + self.slack * abs(self.truth())


def _own_model(name: str) -> str:
    return (ROOT / f"bench/models/{name}.mc").read_text()


def _job(dimension: int, results: Mapping[str, tuple[float, float]], **fields: Any) -> Problem:
    """`results` has the truth and the deviation of each that is checked."""
    checks = {
        name: Problem(dimension, "mixed", functools.partial(float, truth), deviation)
        for name, (truth, deviation) in results.items()
    }
    first = next(iter(checks))
    return replace(checks.pop(first), result=first, derived=checks, **fields)


_ASIAN = Problem(64, "normal", functools.cache(truths.asian_call), 8.2)
_STRETCHES = replace(_ASIAN, text=_own_model("stretches"))


def _derivative(truth: Callable[..., float], *arguments: object, deviation: float) -> Problem:
    return replace(_ASIAN, truth=functools.cache(functools.partial(truth, *arguments)), deviation=deviation)


_GREEKS = {
    f"d(price)/d({name})": _derivative(truths.asian_slope, name, at, deviation=deviation)
    for (name, at), deviation in zip(ASIAN_PARAMS.items(), (0.48, 23, 41), strict=True)
}
_SOME_STRETCHES = {f"volatility[{stretch}]": stretch for stretch in (1, 11, 21)}
_VEGAS = {
    f"d(price)/d({name})": _derivative(truths.stretch_slope, stretch, deviation=deviation)
    for (name, stretch), deviation in zip(_SOME_STRETCHES.items(), (14, 10, 5.1), strict=True)
}
_INDICES = {
    name: Problem(6, "uniform", functools.partial(float, share), 1.5)
    for name, share in truths.ishigami_indices().items()
}

PROBLEMS = {
    "pi": Problem(2, "uniform", lambda: math.pi, 1.65, slack=1e-6),
    "bell": Problem(2, "uniform", lambda: math.pi / 4 * math.erf(1) ** 2, 0.22),  # A Python function.
    "asian": _ASIAN,
    "strikes": replace(_ASIAN, result="price[100]"),
    "keister": Problem(9, "normal", lambda: -71.6332342802251, 68),
    "poisson": Problem(100, "poisson", lambda: 1, 0.0142),
    "product_peak": Problem(5, "uniform", lambda: truths.product_peak(*PRODUCT_PEAK), 86),
    "sharp_peak": Problem(6, "uniform", lambda: SHARP_PEAK_SCALE * truths.product_peak(*SHARP_PEAK), 1060),
    # From the kernels in native/, on 1.5e9 and 6e10 samples, with standard errors of 2e-4 and 5e-5.
    "heston_barrier": Problem(504, "normal", lambda: 5.5671, 7.9, slack=2e-4),
    "basket": Problem(5, "normal", lambda: 9.30788, 13, slack=3e-5),
    # tests/bench/test_truths.py finds these without sampling.
    "slab": Problem(3001, "uniform", lambda: 0.214568, 0.42),
    "local_volatility": Problem(32, "normal", lambda: 11.0294, 15),
    "asian_quantiles": replace(
        _ASIAN,
        example="asian",
        text="report risk = quantile(price, [0.5, 0.95, 0.99]); report tail = shortfall(price, 0.975)",
    ),
    "asian_bins": replace(_ASIAN, example="asian", text=f"report shape = histogram(price, {BINS})"),
    "asian_derivatives": replace(
        _ASIAN, example="asian", request={"derivatives": ["all"]}, derived=_GREEKS, alone="asian"
    ),
    "stretches": _STRETCHES,
    "stretches_3": replace(
        _STRETCHES, request={"derivatives": list(_SOME_STRETCHES)}, derived=_VEGAS, alone="stretches"
    ),
    "stretches_30": replace(_STRETCHES, request={"derivatives": ["all"]}, derived=_VEGAS, alone="stretches"),
    "ishigami": replace(
        _INDICES["first(y, x1)"], result="first(y, x1)", request={"sensitivity": True}, derived=_INDICES
    ),
    "normal_quantile": Problem(
        1,
        "normal",
        lambda: NormalDist().inv_cdf(SHARE),
        3.8,
        text=f"report q = quantile(normal(0, 1), {SHARE})",
    ),
    "normal_bins": Problem(
        1,
        "normal",
        lambda: NormalDist().cdf((HIGH - LOW) / BINS) - 0.5,
        0.13,
        text=f"report shape = histogram(normal(0, 1), {BINS}, {LOW}, {HIGH})",
        result=f"shape[{CHECKED_BIN + 1}]",
    ),
    "resonance": _job(2, {"total": (truths.resonance(), 20), "spectrum[94]": (0.80116656, 20)}),
    "line": Problem(
        3,
        "normal",
        lambda: truths.line()[0],
        0,
        text=_own_model("line"),
        log_evidence=lambda: truths.line()[1],
    ),
    **{
        name: Problem(event.dimension, "normal", event.probability, 0, text=event.text)
        for name, event in EVENTS.items()
    },
    # The truths of these are by closed forms and quadrature.
    "adapted_line": _job(
        3,
        {"slope": (truths.line()[0], 0.5), "slope_sd": (0.3097, 0.3), "log_evidence": (truths.line()[1], 1)},
        text=_own_model("line"),
        request={"adapt": True},
    ),
    "credit": _job(2, {"tail": (29.08605, 330), "value_at_risk": (24, 900)}, text=_own_model("credit")),
    "delta": _job(1, {"delta": (0.636809, 0.58)}),
    "digital": _job(
        1,
        {
            "call": (10.450584, 15),
            "d(call)/d(spot)": (0.636831, 0.58),
            "d(call)/d(volatility)": (37.524035, 77),
            "d2(call)/d(spot)2": (0.018762, 0.1),
            "digital": (0.532325, 0.48),
            "d(digital)/d(spot)": (0.018762, 0.1),
            "d(digital)/d(volatility)": (-0.656671, 5),
            "d2(digital)/d(spot)2": (-0.000328335, 0.05),
        },
        request={"derivatives": ["all"], "second_derivatives": ["spot"]},
    ),
    "insurance": _job(
        201,
        {
            "expected": (100, 39),
            "spread": (38.729833, 32),
            "capital": (222.501558, 340),
            "tail": (242.432357, 400),
        },
    ),
    "plain_failure": _job(2, {"failure": (EVENTS["failure"].probability(), 1e-3)}, example="failure"),
    "portfolio": _job(
        6,
        {"value_at_risk[1]": (13.898268, 28), "value_at_risk[2]": (24.427683, 76), "tail": (26.035419, 85)},
        text=_own_model("portfolio"),
    ),
    "posterior": _job(
        1,
        {"posterior_mean": (5.259755, 0.22), "evidence": (2.24354e-177, 4.9e-177)},
        data={"y": OBSERVATIONS},
    ),
    "queue": _job(4000, {"mean_wait": (3.95, 1)}),
    "schedule": _job(
        3,
        {
            "late": (0.0408598, 0.2),
            "typical": (48.781984, 7.8),
            "promise": (54.240537, 11),
            "link": (0.587004, 0.64),
        },
    ),
    "schools": _job(
        2, {"common": (4.396821, 4.9), "between": (2.748731, 5.8), "log_evidence": (-31.311347, 1.4)}
    ),
    "triangle": _job(2, {"area": (1 / 2, 0.29), "moment_x": (1 / 3, 0.3), "moment_y": (1 / 6, 0.2)}),
}

MODELS = ("asian", "keister", "poisson", "product_peak")  # Those that every peer runs.
OPTION_MODELS = ("heston_barrier", "basket")  # In double precision alone, and not in PyTorch or JAX.
PATH_MODELS = ("slab", "local_volatility")  # With `while` and `interp2`. They have peers on one core.
ASIAN_STATISTICS = ("asian_quantiles", "asian_bins")  # Their peer is asian.mc's mean alone.
STRETCHES = ("stretches", "stretches_3", "stretches_30")  # With derivatives in that many params.

# Every example, and the everyday jobs in models/, with the derivatives or indices that it is written for.
JOBS = (
    *MODELS,
    *OPTION_MODELS,
    *PATH_MODELS,
    *("adapted_line", "credit", "delta", "digital", "insurance", "ishigami", "plain_failure", "portfolio"),
    *("posterior", "queue", "resonance", "schedule", "schools", "sharp_peak", "strikes", "triangle"),
)

PRECISIONS = {
    "gpu": ("double", "single"),
    "cpu": ("double",),
}  # In which statistics and derivatives are timed.

# The peers on one normal's statistics, with how many times as fast as each mcpi aims to be.
NORMAL_RACES = {
    ("cpu", "normal_quantile"): {"NumPy quantile": 5},
    ("cpu", "normal_bins"): {"NumPy histogram": 5},
    ("gpu", "normal_quantile"): {"CuPy sort": 10, "PyTorch sort": 10},
    ("gpu", "normal_bins"): {"CuPy histogram": 3, "PyTorch histogram": 3},
}


def model_file(problem: str) -> Path:
    return ROOT / "examples" / f"{problem}.mc"


def model_text(problem: str) -> str:
    example, text = PROBLEMS[problem].example, PROBLEMS[problem].text
    return text if text and not example else model_file(example or problem).read_text() + text


def model_of(problem: str) -> dict[str, object]:
    """As a request has it."""
    tables = [{"name": name, "values": values} for name, values in PROBLEMS[problem].data.items()]
    return {"text": model_text(problem), "data": tables}
