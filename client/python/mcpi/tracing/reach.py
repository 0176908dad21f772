"""Finds the objects that a function could use, without running it."""

import functools
import gc
import itertools
import sys
from collections.abc import Callable, Iterable
from pathlib import PurePath
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, NoneType
from typing import Any

_HOLDERS = (functools.partial, MethodType, CellType)
_LEAVES = {NoneType, bool, int, float, str, bytes}  # They lead nowhere.
_CONSTRUCTORS = {"__init__", "__post_init__"}
_IMPLICIT_METHODS = {"__call__", "__iter__", "__next__", "__getitem__"}
_LIBRARIES = {*sys.stdlib_module_names, "mcpi", "numpy", "scipy"}
_INSTALL_FOLDERS = {"site-packages", "dist-packages"}
_LARGEST_SEARCHED = 100  # A longer list or dict is taken for data.


@functools.lru_cache(maxsize=1024)
def names_in(code: CodeType) -> frozenset[str]:
    """The globals, attributes and imports that the code mentions."""
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(code.co_names).union(*inner)


def near_reach(function: object) -> list[object]:
    """What the function holds or names, by way of its own module's functions and objects."""
    home = home_of(function)

    def neighbours(thing: object) -> Iterable[object]:
        if isinstance(thing, FunctionType):
            return [*globals_of(thing), *_captured(thing)] if thing.__module__ == home else []
        if isinstance(thing, tuple | list | dict):
            return gc.get_referents(thing) if len(thing) <= _LARGEST_SEARCHED else []
        return (
            gc.get_referents(thing) if isinstance(thing, _HOLDERS) or type(thing).__module__ == home else []
        )

    return _search(function, neighbours)


def far_reach(function: object) -> list[object]:
    """The same by way of any object, class or module. Only the code of libraries is left unread.

    Which object an attribute will be read from isn't known, so each name is tried on them all.
    """
    home = _package(home_of(function))
    names = set(_IMPLICIT_METHODS)
    if isinstance(function, FunctionType) and not _is_from_library(function, home):
        names |= names_in(function.__code__)  # Then one search is often enough.

    def neighbours(thing: object) -> Iterable[object]:
        if not isinstance(thing, FunctionType):
            return [*_contents(thing), *_attributes(thing, names)]
        if _is_from_library(thing, home):
            # A decorator's wrapper holds the caller's function. A method's own class would lead everywhere.
            held = gc.get_referents(*thing.__closure__ or ())
            return [each for each in held if not isinstance(each, type)]
        mentioned = names_in(thing.__code__)
        names.update(mentioned)
        return [*globals_of(thing), *_captured(thing), *map(sys.modules.get, mentioned)]

    while True:
        known = len(names)
        found = _search(function, neighbours)
        if len(names) == known:
            return found


def _search(start: object, neighbours: Callable[[object], Iterable[object]]) -> list[object]:
    seen: dict[int, object] = {}
    waiting = [start]
    while waiting:
        thing = waiting.pop()
        if type(thing) not in _LEAVES and id(thing) not in seen:
            seen[id(thing)] = thing
            waiting += neighbours(thing)
    return list(seen.values())


def home_of(function: object) -> str | None:
    while isinstance(function, functools.partial):
        function = function.func
    return getattr(function, "__module__", None)


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


def _is_from_library(function: FunctionType, home: str) -> bool:
    """The traced function's own package may be installed too."""
    package = _package(function.__globals__.get("__name__"))
    if package in _LIBRARIES:
        return True
    return package != home and not _INSTALL_FOLDERS.isdisjoint(PurePath(function.__code__.co_filename).parts)


def globals_of(function: FunctionType) -> list[object]:
    return [function.__globals__.get(name) for name in names_in(function.__code__)]


def _captured(function: FunctionType) -> list[object]:
    return [function.__closure__, function.__defaults__, function.__kwdefaults__]


def _contents(thing: Any) -> Iterable[object]:
    is_compiled_code = not vars(type(thing)).keys().isdisjoint(("__objclass__", "__code__"))
    if is_compiled_code or isinstance(thing, ModuleType | type):
        return []
    if type(thing) in (tuple, list, set, dict):
        return itertools.islice(thing.values() if type(thing) is dict else thing, _LARGEST_SEARCHED)
    return [each for each in gc.get_referents(thing)[:_LARGEST_SEARCHED] if each is not type(thing)]


def _attributes(thing: object, names: set[str]) -> list[object]:
    """Read from the namespaces themselves, so that no property or lazy import runs."""
    owners: Iterable[object]
    if isinstance(thing, ModuleType):
        owners = [thing]
    elif isinstance(thing, type):
        owners, names = thing.__mro__, names | _CONSTRUCTORS
    else:
        owners, names = type(thing).__mro__, names - _CONSTRUCTORS  # An instance's have run already.
    return [vars(owner)[name] for owner in owners for name in vars(owner).keys() & names]
