"""Params and inputs, between the caller's names and the text's. A model in text has only the one kind."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from ._shapes import split_cell
from .errors import InputError
from .model import Model

_ALL = "all"


def params_in_text(model: Model, wanted: Iterable[str], matrices: Collection[str]) -> list[str]:
    """What to send for `derivatives`. To the text every array is data, which its own "all" leaves out."""
    if not model.is_traced:
        return [re.sub(r"\s", "", name) for name in wanted]
    found = []
    for name in wanted:
        if name == _ALL and _ALL not in model.names and model.names:
            found += [in_text for each, in_text in model.names.items() if model.params[each].size]
        else:
            found.append(model.names.get(name) or _cell_in_text(model, name, matrices))
    return found


def _cell_in_text(model: Model, cell: str, matrices: Collection[str]) -> str:
    name, index = split_cell(cell)
    if name not in model.names:
        problem = "the function was given none" if cell == _ALL else f"{cell!r} is not one"
        others = f"; the function's are {', '.join(model.names)}" if model.names else ""
        raise InputError(
            f"derivatives are taken in params, and {problem}{others}. A default, or a number that the "
            "function closes over, is fixed by the trace: make it an argument, and give its value in `params`"
        )
    shape, in_text = model.params[name].shape, model.names[name]
    if len(index) != len(shape) or not all(-size <= at < size for at, size in zip(index, shape, strict=True)):
        raise InputError(f"{cell!r} is no cell of the param {name!r}, which has the shape {shape}")
    offset = int(np.ravel_multi_index(index, shape, mode="wrap"))
    place = divmod(offset, shape[1]) if in_text in matrices else (offset,)
    return f"{in_text}[{','.join(str(each + 1) for each in place)}]"


def input_label(model: Model, in_text: str) -> str:
    """The caller's name for a param, one of its cells, or a variable that is drawn or integrated over."""
    whole, place = split_cell(in_text)
    name = next((name for name, each in model.names.items() if each == whole), None)
    if name is None or not place:
        return name or model.variables.get(in_text, in_text)
    index = [each - 1 for each in place]
    if len(index) == 1:
        index = [int(each) for each in np.unravel_index(index[0], model.params[name].shape)]
    return f"{name}{index}"
