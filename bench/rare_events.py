"""Rare events, each hard in its own way, with their probabilities by closed forms and quadrature.

The plane, the four regions and the misleading margin are problems 107, 111 and 110 of TNO's black-box
reliability challenge.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from .truths import normal_mean, normal_tail, poisson_share


@dataclass(frozen=True)
class Event:
    dimension: int
    probability: Callable[[], float]
    text: str = ""  # The model, if it is not an example.


def _failure() -> float:
    """The strength's distribution function, averaged over the load."""
    return normal_mean(lambda z: -math.expm1(-((100 * math.exp(0.14 * z) / 356) ** 12)))


def _on_two_normals(condition: str, probability: Callable[[], float]) -> Event:
    return Event(2, probability, f"z1 = normal(0, 1)\nz2 = normal(0, 1)\nout event = {condition}")


EVENTS = {
    "failure": Event(2, _failure),
    "plane": Event(10, lambda: normal_tail(5), "out event = sum(i in 1:10, normal(0, 1)) > 5 * sqrt(10)"),
    "curved_edge": _on_two_normals(
        "z1 > 4.5 + 0.2 * z2^2", lambda: normal_mean(lambda z: normal_tail(4.5 + 0.2 * z * z))
    ),
    "two_regions": _on_two_normals("abs(z1 + z2) > 5 * sqrt(2)", lambda: 2 * normal_tail(5)),
    "four_regions": _on_two_normals(
        "abs(z1 * z2) > 12.5", lambda: normal_mean(lambda z: 2 * normal_tail(12.5 / abs(z)))
    ),
    "misleading_margin": _on_two_normals(
        "min(if(z1 <= 3.5, 0.85 - 0.1 * z1, 4 - z1), if(z2 <= 2, 2.3 - z2, 0.5 - 0.1 * z2)) < 0",
        lambda: 1 - normal_tail(-4) * normal_tail(-5),
    ),
    # Both of these sums have gamma distributions of whole shapes, whose tails are Poisson's.
    "short_lives": Event(
        20, lambda: poisson_share(4, range(20, 80)), "out event = sum(i in 1:20, exponential(1)) < 4"
    ),
    "sphere": Event(
        10, lambda: poisson_share(30, range(5)), "out event = sum(i in 1:10, normal(0, 1)^2) > 60"
    ),
}
