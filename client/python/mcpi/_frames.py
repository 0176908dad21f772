"""Results for pandas, which the package does not otherwise need."""

import importlib
from collections.abc import Mapping, Sequence
from typing import Any


def pandas() -> Any:
    try:
        return importlib.import_module("pandas")
    except ImportError as error:
        raise ImportError("to_frame() needs pandas: pip install pandas") from error


def data_frame(levels: list[str], rows: Sequence[tuple[tuple[object, ...], Mapping[str, float]]]) -> Any:
    """Each row is a label for each of the index's levels, and its columns."""
    index = pandas().MultiIndex.from_tuples([labels for labels, _ in rows], names=levels)
    columns = [row for _, row in rows]
    return pandas().DataFrame(columns, index=index if len(levels) > 1 else index.get_level_values(0))
