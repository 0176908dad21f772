"""The problems as functions on the unit cube, for the libraries that bring their own points."""

import numpy as np
from scipy.special import ndtri

from ..problems import PROBLEMS
from .integrands import ON_MATRIX, POISSON_CDF, Array

_CDF = np.array(POISSON_CDF)


def evaluate(problem: str, points: Array) -> Array:
    """`points` has a row for each dimension."""
    draw = PROBLEMS[problem].draw
    if draw == "normal":
        points = ndtri(points)
    elif draw == "poisson":
        points = np.searchsorted(_CDF, points)
    return ON_MATRIX[problem](np, points)
