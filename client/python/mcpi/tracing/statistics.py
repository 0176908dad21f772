"""Statistics over all samples, and the samples' weights, for use in a traced function.

A statistic can be returned, or combined with others, with params and with plain numbers. That of an array
goes cell by cell.
"""

import math
import numbers
from typing import Any

import numpy as np

from . import advice
from .arguments import argument
from .graph import Kind, current_graph, is_statistic, refuse, varies
from .operations import apply, goes_whole
from .outputs import Bins
from .values import Value, array, as_array, operand, plain, stand_in, table_of


def mean(x: Any) -> Any:
    """What returning `x` gives, as a statistic to combine with others."""
    return apply("mean({})", argument(x))


def sd(x: Any) -> Any:
    """The standard deviation."""
    return apply("sd({})", argument(x))


def variance(x: Any) -> Any:
    """The mean square distance from the mean."""
    return apply("variance({})", argument(x))


def covariance(x: Any, y: Any) -> Any:
    """Arrays broadcast, so covariance(x[:, None], x) is a matrix."""
    return apply("covariance({}, {})", argument(x), argument(y))


def correlation(x: Any, y: Any) -> Any:
    """Pearson's. Arrays broadcast, as for `covariance`."""
    return apply("correlation({}, {})", argument(x), argument(y))


def median(x: Any) -> Any:
    """The quantile of 0.5."""
    return apply("median({})", argument(x))


def quantile(x: Any, p: Any) -> Any:
    """The least value with at least the share `p` at or below it. The axes of `p` follow those of `x`."""
    return _at_shares("quantile({}, {})", argument(x), p)


def shortfall(x: Any, p: Any) -> Any:
    """The mean of the highest 1 - p of the distribution. The axes of `p` follow those of `x`."""
    return _at_shares("shortfall({}, {})", argument(x), p)


def histogram(x: Any, bins: int, range: tuple[Any, Any] | None = None, weights: Any = None) -> Bins:
    """The probability of each of some equal bins. Return it as it is; its estimate is a mcpi.Histogram.

    range: the pair (low, high). By default a pilot chooses it.
    weights: with a range, each bin holds the integral of this over the bin.
    """
    if not (isinstance(bins, numbers.Real) and bins >= 1 and float(bins).is_integer()):
        refuse(advice.BINS.format(f"{bins!r:.80}"))
    if as_array(x).ndim or as_array(weights).ndim:
        refuse("a histogram is of one number in each sample; for an array, return a histogram of each cell")
    if range is None and weights is not None:
        refuse("a histogram with weights needs its range, as in range=(0, 1)")
    if range is not None and as_array(range).shape != (2,):
        refuse(f"the range of a histogram is a pair (low, high), and not {range!r:.80}")

    inputs = [argument(x), int(bins)]
    inputs += [] if range is None else list(_settled("the range of a histogram", range))
    inputs += [] if weights is None else [argument(weights)]
    form = f"histogram({', '.join(['{}'] * len(inputs))})"
    return Bins(current_graph().compute(form, tuple(map(operand, inputs)), shape=(int(bins),)))


def log_weight(x: Any) -> None:
    """Adds `x`, or the sum of its cells, to the logarithm of the sample's weight. It may be -inf.

    Results and statistics become those of the weighted distribution, so a log-likelihood turns a prior into
    its posterior. The estimate gains the result "log_evidence", and `effective_samples`.
    For a term that only some samples have, write log_weight(np.where(condition, x, 0)).
    """
    total = np.sum(array(x)) if as_array(x).ndim else x
    current_graph().record(Kind.WEIGHT, "log_weight({})", operand(total))


def _settled(what: str, values: Any) -> Any:
    """Numbers that are known before the run."""
    cells = plain(values)
    for each in map(operand, cells.flat):
        if varies(each) or is_statistic(each):
            refuse(f"{what} must be made of plain numbers and params, and can't be drawn or be a statistic")
    return cells


def _at_shares(form: str, x: Any, p: Any) -> Any:
    shares = _settled("the share p", p)
    for share in shares.flat:
        if not isinstance(share, Value) and not 0 <= share <= 1:
            refuse(f"the share p lies between 0 and 1, as 0.95 does for 95%, and {share} does not")
    if not shares.ndim:
        return apply(form, x, shares.item())
    shape = x.shape + shares.shape
    if not goes_whole(x, work=math.prod(shape)):
        return apply(form, plain(x).reshape(x.shape + (1,) * shares.ndim), shares)
    tables = [table_of(each, (-1,)) if each.ndim else each.node for each in (x, shares)]
    lengths = tuple(length for table in tables for length in table.shape)
    return stand_in(current_graph().compute(form, tuple(tables), shape=lengths), shape)
