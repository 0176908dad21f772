"""From the names in a traced model's text to those that its function gave. Text has no labels."""

import re
from collections.abc import Mapping
from typing import TypeVar

from ._shapes import stem

_Value = TypeVar("_Value")

# What the option `distribution` adds, such as quantile(y[3], 0.05) and histogram(y)[1].
_STATISTIC = re.compile(r"(?P<function>\w+)\((?P<of>\w+(\[[^]]*\])?)(?P<rest>.*)\)(\[(?P<bin>\d+)\])?")


def label(name: str, labels: Mapping[str, str]) -> str:
    if name in labels:
        return labels[name]
    if first_bin := labels.get(f"{name}[1]"):
        return stem(first_bin)
    if (statistic := _STATISTIC.fullmatch(name)) and statistic["of"] in labels:
        index = f"[{int(statistic['bin']) - 1}]" if statistic["bin"] else ""
        return f"{statistic['function']}({labels[statistic['of']]}{statistic['rest']}){index}"
    return name


def in_returned_order(results: dict[str, _Value], labels: Mapping[str, str]) -> dict[str, _Value]:
    """A server puts statistics after means. What the function did not return stays last."""
    return {name: results[name] for name in labels.values() if name in results} | results
