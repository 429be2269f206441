"""Python's values as the text of a config, and what workers must know of its environments."""

import base64
import ctypes
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import cloudpickle
import gymnasium
import numpy as np

from ._native import Define, decode, encode, lib, su_python_host
from .errors import ConfigError

# What a config has under `task`; or a class or factory, also under the key "gymnasium".
TaskLike = str | os.PathLike[str] | Mapping[str, Any] | Callable[..., gymnasium.Env[Any, Any]]

_makers: dict[str, Callable[..., Any]] = {}  # by the ids that stand for them in the config's text
_reading = threading.RLock()
_latest = threading.local()


@contextmanager
def reading() -> Iterator[None]:
    """Surrounds the writing of a config as text, and the library's reading of it."""
    with _reading:
        try:
            yield
        finally:
            _makers.clear()


@contextmanager
def keys_for_lines(text: str) -> Iterator[None]:
    """The user never saw the text, so an error names the keys above its line instead."""
    try:
        yield
    except ConfigError as error:
        place = re.match(r"[^\n]*?:(\d+)(:\d+)?: ", str(error))
        if not place:
            raise
        keys: list[str] = []
        for line in text.split("\n")[1 : int(place[1])]:
            key = re.match(r' *"(.*?)": ', line)
            keys[len(line) - len(line.lstrip()) - 1 :] = [key[1] if key else ""]
        path = ".".join(filter(None, keys[:-1]))
        raise ConfigError(f"{path and path + ': '}{str(error)[place.end() :]}") from None


def _id_of(maker: Callable[..., Any]) -> str:
    name = getattr(maker, "__name__", "factory").strip("<>")
    first = chosen = f"{getattr(maker, '__module__', None) or '__main__'}:{name}"
    while _makers.setdefault(chosen, maker) is not maker:
        chosen = f"{first}-{len(_makers)}"
    return chosen


def _plain(value: Any) -> Any:
    match value:
        case np.ndarray() | np.generic():
            return value.tolist()
        case os.PathLike():
            return os.fspath(value)
        case Mapping():
            return dict(value)
        case range():
            return list(value)
        case gymnasium.Env():
            raise ConfigError("a task needs many environments: give the class or a factory")
    if callable(value):
        return _id_of(value)
    raise ConfigError(f"a config cannot hold a {type(value).__name__}")


def as_text(value: Any, indent: int | None = None) -> str:
    """JSON is YAML."""
    return json.dumps(value, default=_plain, ensure_ascii=False, indent=indent)


def _definition(name: str) -> dict[str, Any]:
    known: dict[str, Any] = {"path": [os.path.abspath(entry) for entry in sys.path]}
    if maker := _makers.get(name) or gymnasium.registry.get(name):
        # A factory may make an id that only this process has registered.
        alone = cloudpickle.dumps(maker)
        named = [spec for key, spec in gymnasium.registry.items() if key.encode() in alone]
        known["pickle"] = base64.b64encode(cloudpickle.dumps((maker, named))).decode()
    return known


def _define(name: bytes) -> int:
    try:
        definition = _definition(decode(name))
    except BaseException as failure:  # ctypes would swallow it
        definition = {"error": f"cannot send it to a worker process: {failure!r}"}
    _latest.text = ctypes.create_string_buffer(json.dumps(definition).encode())
    return ctypes.addressof(_latest.text)


_host = su_python_host(encode(sys.executable), Define(_define))
lib.su_python_set_host(_host)
