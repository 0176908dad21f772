"""Notices a statistic of a single traced value, whose author may have meant one over all samples.

It is never refused, since code for any number of dimensions takes np.mean(x) of one variable too.
"""

from collections.abc import Iterable

from . import advice
from .graph import Graph, Node, Operand, varies
from .ufuncs import FORMS

_MEANS = {"mean", "nanmean", "average"}
_SUMS = {"sum", "nansum"}
_EXTREMES = {"max", "min", "amax", "amin", "nanmax", "nanmin", "argmax", "argmin"}
_SPREADS = {"std", "var", "nanstd", "nanvar", "ptp", "cov", "corrcoef", "histogram"}
QUANTILES = {"median", "quantile", "percentile", "nanmedian", "nanquantile", "nanpercentile"}

_ADDITIVE = {FORMS["add"], FORMS["subtract"], FORMS["negative"]}


def is_lone_statistic(name: str, shape: tuple[int, ...]) -> bool:
    """The sum or the largest of a list that happens to have one element is ordinary."""
    if name in _SUMS | _EXTREMES:
        return shape == ()
    return name in _MEANS | _SPREADS | QUANTILES and all(length == 1 for length in shape)


def statistic_advice(name: str) -> str:
    return (advice.LONE_EXTREME if name in _EXTREMES else advice.LONE_STATISTIC).format(name)


def misleading_statistic(graph: Graph, results: Iterable[Operand]) -> str | None:
    """The name of the first that could make a result differ from what was meant."""
    if not graph.trace.lone_statistics:
        return None
    statements = graph.schedule(results)
    means = {value for name, value in graph.trace.lone_statistics if name in _MEANS}
    harmless = _MEANS if _is_linear(statements, means) else set()
    divisors = {each.operands[1] for each in statements if _is_share(each)}
    for name, value in graph.trace.lone_statistics:
        if value in divisors if name in _SUMS else name not in harmless:
            return name
    return None


def _is_share(node: Node) -> bool:
    """As in w / np.sum(w), which is 1 for a single weight."""
    return node.form == FORMS["divide"] and varies(node.operands[0])


def _is_linear(statements: list[Node], means: set[Operand]) -> bool:
    """Whether means are only scaled and added, as in discount * np.mean(payoff), which comes out right."""
    averaged = set(means)
    for node in statements:
        if averaged.isdisjoint(node.operands):
            continue
        is_scaled = (node.form == FORMS["multiply"] and not all(map(varies, node.operands))) or (
            node.form == FORMS["divide"] and not varies(node.operands[1])
        )
        if not is_scaled and node.form not in _ADDITIVE:
            return False
        averaged.add(node)
    return True
