"""Monte Carlo integrals and simulations on GPUs, with error bounds.

>>> import numpy as np, mcpi
>>> mcpi.estimate(samples=1e9)
>>> mcpi.integrate(lambda x, y: np.exp(-(x**2) - y**2), [(0, 1), (0, np.inf)], tolerance=1e-4)
>>> for update in mcpi.connect("gpu-box:31415").stream("normal(0, 1) > 4", time=10):
...     print(update)

Jobs go to the server that MCPI_SERVER names, or else to an mcpi-server that this process starts for itself.
"""

from ._request import Options, PointOptions, SampleOptions
from ._settings import Settings
from .client import Client, connect
from .errors import (
    AccuracyWarning,
    AuthenticationError,
    Error,
    InputError,
    McpiWarning,
    ModelWarning,
    NoDeviceError,
    ServerFullError,
    StateError,
    ToleranceWarning,
    TraceError,
    UnavailableError,
)
from .model import Model
from .results import Caveat, Estimate, Milestone, Result, Samples, ServerInfo
from .status import JobStatus
from .tracing.draws import bernoulli, exponential, integer, lognormal, normal, poisson, uniform, weibull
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
    "AuthenticationError",
    "Caveat",
    "Client",
    "Error",
    "Estimate",
    "InputError",
    "JobStatus",
    "McpiWarning",
    "Milestone",
    "Model",
    "ModelWarning",
    "NoDeviceError",
    "Options",
    "PointOptions",
    "Result",
    "SampleOptions",
    "Samples",
    "ServerFullError",
    "ServerInfo",
    "Settings",
    "StateError",
    "ToleranceWarning",
    "TraceError",
    "UnavailableError",
    "array",
    "bernoulli",
    "cancel",
    "connect",
    "estimate",
    "exponential",
    "info",
    "integer",
    "integrate",
    "jobs",
    "lognormal",
    "normal",
    "points",
    "poisson",
    "sample",
    "stream",
    "trace",
    "uniform",
    "weibull",
    "zeros",
]
