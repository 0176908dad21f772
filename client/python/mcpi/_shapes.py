"""Finds the arrays among results, from names such as price[3], r[1,2] and r[1, 2]."""

import math
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

_INDEX = re.compile(r"\[(-?\d+(?:, ?-?\d+)*)\]")
_CELL = re.compile(f"(.*){_INDEX.pattern}", re.DOTALL)


class Layout(NamedTuple):
    shape: tuple[int, ...]  # Empty for a single result.
    names: list[str]  # In row order.


def stem(name: str) -> str:
    return cell[1] if (cell := _CELL.fullmatch(name)) else name


def split_cell(name: str) -> tuple[str, tuple[int, ...]]:
    """Its stem, and any indices at its very end. d(price[3])/d(w[2]) has none."""
    cell = _CELL.fullmatch(name)
    return (cell[1], tuple(map(int, cell[2].split(",")))) if cell else (name, ())


def family(name: str) -> str:
    """What the cells of an array share, and so do their statistics, such as sd(price[3])."""
    return _INDEX.sub("", name)


def respelled(name: str) -> list[str]:
    """A table's cells are named with no space after a comma, and those that a loop writes with one."""
    if not isinstance(name, str):
        return [name]
    tight = _INDEX.sub(lambda index: index[0].replace(" ", ""), name)
    return [name, tight, _INDEX.sub(lambda index: index[0].replace(",", ", "), tight)]


def layouts(names: Iterable[str]) -> dict[str, Layout]:
    """Each single result and each array, in the order in which they start."""
    names = dict.fromkeys(names)
    indices: dict[str, dict[str, tuple[int, ...]]] = {}
    for name in names:
        whole, index = split_cell(name)
        if whole in names:  # The stem may be a result of its own.
            indices[name] = {name: ()}
        else:
            indices.setdefault(whole, {})[name] = index
    return {
        name: Layout(grid_shape(cells.values()), sorted(cells, key=cells.__getitem__))
        for name, cells in indices.items()
    }


def grid_shape(indices: Collection[tuple[int, ...]]) -> tuple[int, ...]:
    """An axis has the indices that occur, such as strikes. Cells that fill no grid make a vector."""
    shape = tuple(len(set(axis)) for axis in zip(*indices, strict=False))
    is_grid = math.prod(shape) == len(indices) and len(set(map(len, indices))) == 1
    return shape if is_grid else (len(indices),)
