#!/usr/bin/env python3
"""Fits the normal and Poisson quantiles, and writes core/distributions/fits.h to stdout.

Needs mpmath and NumPy:

    scripts/fit_quantiles.py | clang-format-19 --assume-filename=fits.h > core/distributions/fits.h
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import mpmath as mp  # type: ignore[import-untyped]
import numpy as np

Real = Any  # mpmath has no type hints.

NORMAL_TAIL_BELOW = 2.0**-8
POISSON_FIT_FROM = 32
POISSON_TERMS = (11, 9, 7, 5, 2)


@dataclass
class Rational:
    """Coefficients, lowest power first, and the largest relative error."""

    numerator: list[Real]
    denominator: list[Real]
    error: float


def minimax(f: Callable[[Real], Real], low: Real, high: Real, degree: int) -> Rational:
    """Remez's exchange, on a grid that is even in log x since f is singular at 0."""
    steps = 40 * (2 * degree + 1)
    xs = [low * (high / low) ** mp.sin(mp.pi * i / (2 * steps)) ** 2 for i in range(steps + 1)]
    ys = [f(x) for x in xs]
    nodes = list(range(0, steps + 1, 40))
    denominator = [mp.mpf(1)]
    for _ in range(12):
        rows = []
        for turn, i in enumerate(nodes):
            powers = [xs[i] ** k for k in range(degree + 1)]
            ripple = (-1) ** turn * ys[i] * mp.polyval(denominator[::-1], xs[i])
            rows.append([*powers, *(-ys[i] * power for power in powers[1:]), ripple])
        solution = list(mp.lu_solve(rows, [ys[i] for i in nodes]))
        numerator, denominator = solution[: degree + 1], [mp.mpf(1), *solution[degree + 1 : -1]]
        errors = [
            mp.polyval(numerator[::-1], x) / mp.polyval(denominator[::-1], x) / y - 1
            for x, y in zip(xs, ys, strict=True)
        ]
        runs = groupby(enumerate(errors), key=lambda point: point[1] > 0)
        nodes = [max(run, key=lambda point: abs(point[1]))[0] for _, run in runs]
    lead = denominator[-1]
    return Rational(
        [c / lead for c in numerator], [c / lead for c in denominator], float(max(map(abs, errors)))
    )


def normal_quantile(p: Real) -> Real:
    return mp.sqrt(2) * mp.erfinv(2 * p - 1)


def normal_centre(degree: int) -> Rational:
    def ratio(q: Real) -> Real:
        x = mp.sqrt(max(1 - q, mp.mpf("1e-40")))
        return normal_quantile((1 + x) / 2) / x

    return minimax(ratio, mp.mpf(NORMAL_TAIL_BELOW), mp.mpf(1), degree)


def normal_tail(degree: int) -> Rational:
    nearest = 1 - mp.sqrt(1 - NORMAL_TAIL_BELOW)
    return minimax(lambda w: -normal_quantile(mp.exp(-w) / 2), -mp.log(nearest), 32 * mp.log(2), degree)


def poisson_rows() -> tuple[list[list[float]], float]:
    """Least squares for the x at which Q(x, mean) = Phi(z), weighted to measure error in probability."""
    design, target = [], []
    for mean in map(float, POISSON_FIT_FROM / np.linspace(0.04, 1, 25) ** 2):
        root = mean**0.5
        for guess in map(float, np.linspace(-6.6, 6.6, 67)):
            x = mean + guess * root + guess**2 / 6
            z = float(normal_quantile(mp.gammainc(x, mean, regularized=True)))
            weight = float(mp.npdf(z)) / root
            factors = (z * z, 1, 1 / mean, 1 / mean**2, 1 / mean**3)
            terms = zip(factors, POISSON_TERMS, strict=True)
            design.append([weight * factor * (z / root) ** k for factor, n in terms for k in range(n)])
            target.append(weight * (x - mean - z * root))
    matrix = np.array(design)
    norms = np.linalg.norm(matrix, axis=0)
    solution = np.linalg.lstsq(matrix / norms, target, rcond=None)[0] / norms
    error = float(np.abs(matrix @ solution - target).max())
    return [row.tolist() for row in np.split(solution, np.cumsum(POISSON_TERMS)[:-1])], error


def braces(values: Iterable[Real], kind: str) -> str:
    texts = (f"{np.float32(float(v))!s}f" if kind == "float" else repr(float(v)) for v in values)
    return "{" + ", ".join(texts) + "}"


def fit_function(name: str, function: str, kind: str, rows: dict[str, Sequence[Real]]) -> str:
    members = "".join(f"{kind} {member}[{len(row)}];" for member, row in rows.items())
    return f"""MCPI_STRUCT({name}) {{ {members} }};

MCPI_PORTABLE constexpr {name} {function}() {{
  const {name} fit = {{{", ".join(braces(row, kind) for row in rows.values())}}};
  return fit;
}}
"""


def normal_fit(kind: str, centre: Rational, tail: Rational) -> str:
    rows: dict[str, Sequence[Real]] = {
        "centre_above": centre.numerator,
        "centre_below": centre.denominator,
        "tail_above": tail.numerator,
        "tail_below": tail.denominator,
    }
    errors = f"// Relative errors {centre.error:.1e} and {tail.error:.1e} before rounding.\n"
    return errors + fit_function(f"{kind.title()}NormalFit", f"{kind}_normal_fit", kind, rows)


def main() -> None:
    mp.mp.dps = 80
    rows, error = poisson_rows()
    print(f"""// Written by scripts/fit_quantiles.py. Change that, not this.
#pragma once

#include "core/numeric.h"

MCPI_BEGIN(mcpi)

// With x = 2u - 1 and q = 1 - x^2, the normal quantile of u is x * centre(q) from this q up. Below it, the
// quantile's size is tail(-log(1 - |x|)). Each of the two is one polynomial above another.
MCPI_CONSTANT float kNormalTailBelow = {NORMAL_TAIL_BELOW}f;

{normal_fit("float", normal_centre(7), normal_tail(3))}
#if MCPI_DOUBLES

{normal_fit("double", normal_centre(11), normal_tail(5))}
// From this mean m up, with z the normal quantile and v = z / sqrt(m), the Poisson quantile is the floor of
// m + z sqrt(m) + z^2 a(v) + b(v) + c(v) / m + d(v) / m^2 + e(v) / m^3.
MCPI_CONSTANT double kPoissonFrom = {POISSON_FIT_FROM};

// Error {error:.1e} in probability.
{fit_function("PoissonExpansion", "poisson_expansion", "double", dict(zip("abcde", rows, strict=True)))}
#endif

MCPI_END""")


if __name__ == "__main__":
    main()
