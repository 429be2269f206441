"""A checksum of the user's own code, so that an edited environment counts as another task.

It follows a class or a function into the code and the values that it names. Installed packages
count by name alone, as their ids carry versions. Comments, paths and line numbers do not count.
"""

import contextlib
import functools
import hashlib
import os
import site
import sys
import sysconfig
import types
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np

INSTALLED = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
PLAIN = (type(None), bool, int, float, complex, str, bytes, range, np.generic, np.dtype)


def is_installed(module_name: str | None) -> bool:
    file = getattr(sys.modules.get(module_name or ""), "__file__", None) or ""
    return module_name in sys.builtin_module_names or file.startswith(INSTALLED)


def names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant)


def registered(constants: tuple[Any, ...]) -> list[Any]:
    """What any of them, as an id, would make."""
    specs = [gymnasium.registry[c] for c in constants if type(c) is str and c in gymnasium.registry]
    return [(spec.entry_point, spec.kwargs, spec.max_episode_steps) for spec in specs]


def function_parts(function: types.FunctionType) -> list[Any]:
    names = list(dict.fromkeys(names_in(function.__code__)))
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    modules = [m for m in used if isinstance(m, types.ModuleType) and not is_installed(m.__name__)]
    used += [vars(module)[name] for module in modules for name in names if name in vars(module)]
    enclosed = []
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # the variable has no value yet
            enclosed.append(cell.cell_contents)
    return [function.__code__, function.__defaults__, function.__kwdefaults__, enclosed, used]


def parts_of(thing: Any) -> list[Any]:
    match thing:
        case list() | tuple():
            return list(thing)
        case set() | frozenset():
            return sorted(map(fingerprint, thing))
        case dict():
            return list(thing.items())
        case np.ndarray():
            return [thing.shape, thing.tolist() if thing.dtype == object else thing.tobytes()]
        case types.CodeType():
            return [thing.co_code, thing.co_names, thing.co_consts, registered(thing.co_consts)]
        case types.FunctionType() | type() if is_installed(thing.__module__):
            return [thing.__module__, thing.__qualname__]
        case types.FunctionType():
            return function_parts(thing)
        case type():
            members = [item for item in sorted(vars(thing).items()) if is_written(*item)]
            return [thing.__bases__, members]
        case functools.partial():
            return [thing.func, thing.args, thing.keywords, registered(thing.args)]
        case types.MethodType():
            return [thing.__func__, thing.__self__]
        case staticmethod() | classmethod():
            return [thing.__func__]
        case property():
            return [thing.fget]
        case functools.cached_property():
            return [thing.func]
        case gymnasium.Space() | os.PathLike():
            return [str(thing)]
    if callable(thing) and "__wrapped__" in getattr(thing, "__dict__", {}):
        return [thing.__wrapped__]
    own = not is_installed(type(thing).__module__)
    return [type(thing), getattr(thing, "__dict__", None) if own else None]


def is_written(name: str, member: Any) -> bool:
    """Whether a class's member is its author's, rather than Python's bookkeeping."""
    return not name.startswith(("__", "_abc_")) or isinstance(member, types.FunctionType)


def fingerprint(root: Any) -> str:
    digest = hashlib.blake2b(digest_size=8)
    seen: dict[int, Any] = {}  # holds each object, so that its id is not used again
    waiting = [root]
    while waiting:
        thing = waiting.pop()
        if isinstance(thing, PLAIN):
            digest.update(repr(thing).encode(errors="replace") + b"\0")
        elif isinstance(thing, tuple | frozenset | types.CodeType) or id(thing) not in seen:
            seen[id(thing)] = thing
            parts = parts_of(thing)
            digest.update(b"%d(" % len(parts))
            waiting += parts
    return digest.hexdigest()
