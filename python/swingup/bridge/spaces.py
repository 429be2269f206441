"""Between Gymnasium's spaces and swingup's rows of observations and controls.

A control is the action's own value, so `Discrete(3, start=-1)` has the controls -1, 0 and 1.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from numpy.typing import NDArray

Outline = dict[str, Any]


def outline(space: Space[Any]) -> Outline:
    """What decides how a space is flattened, as JSON. A `ValueError` says why it cannot be."""
    match space:
        case spaces.Box():
            return {"type": "Box", "shape": list(space.shape), "dtype": str(space.dtype)}
        case spaces.Discrete():
            return {"type": "Discrete", "n": int(space.n), "start": int(space.start)}
        case spaces.MultiDiscrete():
            return {
                "type": "MultiDiscrete",
                "n": space.nvec.tolist(),
                "start": space.start.tolist(),
            }
        case spaces.MultiBinary():
            return {"type": "MultiBinary", "shape": list(space.shape)}
        case spaces.Text():  # a set's order differs between processes
            letters = "".join(sorted(space.character_set))
            return {"type": "Text", "length": space.max_length, "letters": letters}
        case spaces.Tuple() | spaces.OneOf():
            kind = "Tuple" if isinstance(space, spaces.Tuple) else "OneOf"
            return {"type": kind, "parts": [outline(part) for part in space.spaces]}
        case spaces.Dict():
            return {
                "type": "Dict",
                "keys": list(space),
                "parts": list(map(outline, space.values())),
            }
    raise ValueError(f"a {type(space).__name__} space does not flatten to a fixed row of numbers")


def rebuild(of: Outline) -> Space[Any]:
    """A space that flattens like the one outlined. A Box has lost its bounds."""
    parts = [rebuild(part) for part in of.get("parts", [])]
    match of["type"]:
        case "Box":
            return spaces.Box(0, 1, tuple(of["shape"]), np.dtype(of["dtype"]).type)
        case "Discrete":
            return spaces.Discrete(of["n"], start=of["start"])
        case "MultiDiscrete":
            return spaces.MultiDiscrete(of["n"], start=of["start"])
        case "MultiBinary":
            return spaces.MultiBinary(of["shape"])
        case "Text":
            return spaces.Text(of["length"], min_length=0, charset=of["letters"])
        case "Tuple":
            return spaces.Tuple(parts)
        case "OneOf":
            return spaces.OneOf(parts)
        case "Dict":
            return spaces.Dict(list(zip(of["keys"], parts, strict=True)))
    raise ValueError(f"unknown kind of space: {of['type']!r}")


def leaves(space: Space[Any], name: str = "") -> list[tuple[str, Space[Any]]]:
    """The parts of nested spaces in their flattened order, named by their keys."""
    if not isinstance(space, spaces.Dict | spaces.Tuple):
        return [(name, space)]
    parts = space.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces)
    return [leaf for key, part in parts for leaf in leaves(part, f"{name}_{key}")]


def is_image(space: Space[Any]) -> bool:
    if not isinstance(space, spaces.Box):
        return False
    return len(space.shape) >= 2 and space.dtype == np.uint8 and bool(np.all(space.high == 255))


def observation_names(space: Space[Any]) -> list[str]:
    names = []
    for key, leaf in leaves(space):
        stem = re.sub(r"[^a-z0-9]+", "_", key.lower()).strip("_")[:40]
        stem = stem if stem[:1].isalpha() else f"obs_{stem}".rstrip("_")
        size = spaces.flatdim(leaf)
        names += [stem] if size == 1 else [f"{stem}_{i}" for i in range(size)]
    return names if len(set(names)) == len(names) else [f"obs_{i}" for i in range(len(names))]


def control_ranges(space: Space[Any]) -> tuple[list[float], list[float], list[int]]:
    """Each control's bounds, and how many levels it has: 0 where it is continuous."""
    if isinstance(space, spaces.Discrete):
        low, high = np.ravel(space.start), np.ravel(space.start + space.n - 1)
    elif isinstance(space, spaces.MultiDiscrete):
        low, high = np.ravel(space.start), np.ravel(space.start + space.nvec - 1)
    elif not isinstance(space, spaces.Box):
        raise ValueError(f"actions must be a Box, Discrete or MultiDiscrete, not {space}")
    elif not space.is_bounded():
        raise ValueError(f"actions need finite bounds, which {space} lacks")
    else:
        low, high = np.ravel(space.low), np.ravel(space.high)
    if low.dtype.kind != "f":
        return (
            low.astype(int).tolist(),
            high.astype(int).tolist(),
            (high.astype(int) - low + 1).tolist(),
        )
    return inward(low, np.inf).tolist(), inward(high, -np.inf).tolist(), [0] * low.size


def inward(bounds: NDArray[Any], toward: float) -> NDArray[np.float32]:
    """The nearest float32 that is still within each bound."""
    rounded = bounds.astype(np.float32)
    beyond = rounded < bounds if toward > 0 else rounded > bounds
    return np.where(beyond, np.nextafter(rounded, np.float32(toward)), rounded)


def action_maker(of: Outline) -> Callable[[NDArray[np.float64]], Any]:
    """Gives a function from [count][controls] to `count` actions, which share no memory with it."""
    if of["type"] == "Discrete":
        return lambda controls: [round(control) for control in controls[:, 0].tolist()]
    space = rebuild(of)
    shape, dtype = (-1, *(space.shape or ())), np.dtype(space.dtype)
    if dtype.kind == "f":
        return lambda controls: controls.astype(dtype).reshape(shape)
    return lambda controls: np.rint(controls).astype(dtype).reshape(shape)


def flattener(of: Outline) -> Callable[[Any], Any] | None:
    """None where an observation is a row of numbers already."""
    if of["type"] == "Box" and len(of["shape"]) == 1:
        return None
    space = rebuild(of)
    return lambda observation: spaces.flatten(space, observation)
