"""Monte Carlo integrals and simulations on GPUs, with error bounds.

>>> import numpy as np, mcpi
>>> mcpi.estimate(samples=1e9)
>>> mcpi.integrate(lambda x, y: np.exp(-(x**2) - y**2), [(0, 1), (0, np.inf)], tolerance=1e-4)
>>> for update in mcpi.connect("gpu-box:31415").stream("normal(0, 1) > 4", time=10):
...     print(update)

Jobs go to the server that MCPI_SERVER names, or else to an mcpi-server that this process starts for itself.
"""

from typing import TYPE_CHECKING, NoReturn

from . import stats
from ._request import Options, PointOptions, SampleOptions
from ._settings import Settings
from .adaptation import Adaptation
from .client import Client, connect
from .derived import Derivative, SobolIndex
from .errors import (
    AccuracyWarning,
    AuthenticationError,
    Error,
    InputError,
    McpiWarning,
    ModelWarning,
    NoDeviceError,
    PilotError,
    ServerFullError,
    StateError,
    ToleranceWarning,
    TraceError,
    UnavailableError,
)
from .histograms import Histogram, Histograms
from .model import Model
from .quantities import Result, Results
from .results import Caveat, DeviceInfo, Estimate, Milestone, Samples, ServerInfo
from .sensitivity import Sensitivity
from .status import JobStatus
from .sweeps import Sweep
from .tracing.control import require, while_loop
from .tracing.draws import (
    bernoulli,
    beta_dist,
    binomial,
    chi_square,
    choice,
    exponential,
    gamma_dist,
    gumbel,
    integer,
    lognormal,
    negative_binomial,
    normal,
    pareto,
    pert,
    poisson,
    student_t,
    triangular,
    truncated_normal,
    uniform,
    weibull,
)
from .tracing.functions import interp2
from .tracing.statistics import (
    correlation,
    covariance,
    histogram,
    log_weight,
    mean,
    median,
    quantile,
    sd,
    shortfall,
    variance,
)
from .tracing.tracer import trace
from .tracing.values import array, zeros

__version__ = "0.3.0"

_default = connect()
estimate = _default.estimate
integrate = _default.integrate
stream = _default.stream
sample = _default.sample
points = _default.points
jobs = _default.jobs
cancel = _default.cancel
info = _default.info

__all__ = [
    "AccuracyWarning",
    "Adaptation",
    "AuthenticationError",
    "Caveat",
    "Client",
    "Derivative",
    "DeviceInfo",
    "Error",
    "Estimate",
    "Histogram",
    "Histograms",
    "InputError",
    "JobStatus",
    "McpiWarning",
    "Milestone",
    "Model",
    "ModelWarning",
    "NoDeviceError",
    "Options",
    "PilotError",
    "PointOptions",
    "Result",
    "Results",
    "SampleOptions",
    "Samples",
    "Sensitivity",
    "ServerFullError",
    "ServerInfo",
    "Settings",
    "SobolIndex",
    "StateError",
    "Sweep",
    "ToleranceWarning",
    "TraceError",
    "UnavailableError",
    "array",
    "bernoulli",
    "beta_dist",
    "binomial",
    "cancel",
    "chi_square",
    "choice",
    "connect",
    "correlation",
    "covariance",
    "estimate",
    "exponential",
    "gamma_dist",
    "gumbel",
    "histogram",
    "info",
    "integer",
    "integrate",
    "interp2",
    "jobs",
    "log_weight",
    "lognormal",
    "mean",
    "median",
    "negative_binomial",
    "normal",
    "pareto",
    "pert",
    "points",
    "poisson",
    "quantile",
    "require",
    "sample",
    "sd",
    "shortfall",
    "stats",
    "stream",
    "student_t",
    "trace",
    "triangular",
    "truncated_normal",
    "uniform",
    "variance",
    "weibull",
    "while_loop",
    "zeros",
]

# NumPy's names for draws and statistics that the model language calls otherwise.
_OUR_DRAWS = {
    "beta": "beta_dist",
    "chisquare": "chi_square",
    "gamma": "gamma_dist",
    "integers": "integer",
    "standard_normal": "normal",
    "standard_t": "student_t",
}
_OUR_STATISTICS = {
    "corrcoef": "correlation",
    "cov": "covariance",
    "percentile": "quantile",
    "std": "sd",
    "var": "variance",
}

if not TYPE_CHECKING:  # A checker would take it that every name exists.

    def __getattr__(name: str) -> NoReturn:
        hint = f"; the draw is mcpi.{_OUR_DRAWS[name]}" if name in _OUR_DRAWS else ""
        hint += f"; the statistic is mcpi.{_OUR_STATISTICS[name]}" if name in _OUR_STATISTICS else ""
        raise AttributeError(f"module 'mcpi' has no attribute {name!r}{hint}")
