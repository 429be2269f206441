"""A task of the library's, and the spaces in which Python sees it."""

import itertools
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._config import TaskLike, as_text, keys_for_lines, reading
from ._native import Handle, call, decode, encode, lib
from .bridge.spaces import action_maker, flattener, outline, rebuild

BUILT_IN = [
    decode(name)
    for name in itertools.takewhile(bool, map(lib.su_python_built_in_task, itertools.count()))
]


def unflatten(space: spaces.Space[Any], row: NDArray[np.float32]) -> Any:
    """Gymnasium's own needs each part in the type that it was flattened to."""
    if not isinstance(space, spaces.Dict | spaces.Tuple):
        return spaces.unflatten(space, row.astype(int if isinstance(space, spaces.Text) else float))
    parts = list(space.values() if isinstance(space, spaces.Dict) else space)
    pieces = np.split(row, np.cumsum([spaces.flatdim(part) for part in parts[:-1]], dtype=int))
    values = tuple(map(unflatten, parts, pieces))
    return dict(zip(space, values, strict=True)) if isinstance(space, spaces.Dict) else values


class Spaces:
    """Converts observations and actions to the library's rows, and back."""

    def __init__(self, outlines: dict[str, Any], numbered: NDArray[Any] | None = None) -> None:
        """`numbered` holds the control that each action stands for, unless that is itself."""
        self.observation = rebuild(outlines["observation"])
        self._flatten = flattener(outlines["observation"])
        self._make_actions = action_maker(outlines["action"])
        self.numbered = numbered
        action = outlines["action"]
        start = action.get("start")
        self.choices = (start, start + action["n"] - 1) if action["type"] == "Discrete" else None

    @staticmethod
    def plain(observations: int, controls: int) -> "Spaces":
        seen, done = spaces.Box(0, 1, (observations,)), spaces.Box(0, 1, (controls,), np.float64)
        return Spaces({"observation": outline(seen), "action": outline(done)})

    def fill_row(self, row: NDArray[np.float32], observation: Any) -> None:
        numbers = self._flatten(observation) if self._flatten else np.asarray(observation)
        if numbers.shape != row.shape:
            raise ValueError(f"expected an observation of {row.size} numbers, not {numbers.shape}")
        row[:] = numbers

    def observation_of(self, row: NDArray[np.float32]) -> Any:
        if self._flatten:
            return unflatten(self.observation, row)
        return row.astype(self.observation.dtype)

    def fill_controls(self, controls: NDArray[np.float64], actions: Any) -> None:
        actions = np.asarray(actions)
        if actions.size != controls.size:
            raise ValueError(f"expected {controls.size} numbers as actions, not {actions.shape}")
        if self.choices:
            low, high = self.choices
            if actions.dtype.kind not in "iub" or not (
                low <= actions.min() <= actions.max() <= high
            ):
                raise ValueError(f"an action is a whole number from {low} to {high}")
        if self.numbered is not None:
            actions = self.numbered.take(actions)
        controls[...] = actions.reshape(controls.shape)

    def action_of(self, control: NDArray[np.float64]) -> Any:
        if self.numbered is not None:
            return int(np.abs(self.numbered - control[0]).argmin())
        return self._make_actions(control[np.newaxis])[0]


class Task(Handle):
    def __init__(self, task: TaskLike, conditions: Mapping[str, Any] | None = None) -> None:
        with reading(), keys_for_lines(""):
            texts = encode(as_text(task)), encode(as_text(conditions)) if conditions else None
            super().__init__(call(lib.su_task_parse, *texts), lib.su_task_destroy)
        self.info = lib.su_task_describe(self)
        self.name = decode(self.info.name)
        self.low = np.array(self.info.control_low[: self.info.control_size], np.float32)
        self.high = np.array(self.info.control_high[: self.info.control_size], np.float32)

    def action_space(self) -> spaces.Space[Any]:
        """Built-in tasks number their actions as Gymnasium does. A plug-in takes its controls."""
        if self.name in BUILT_IN and self.info.control_levels:
            return spaces.Discrete(self.info.control_levels)
        return spaces.Box(self.low, self.high)

    def converter(self) -> Spaces:
        if own := lib.su_python_spaces(self):
            return Spaces(json.loads(own))
        actions, numbered = self.action_space(), None
        if isinstance(actions, spaces.Discrete):
            numbered = np.linspace(self.low[0], self.high[0], actions.n, dtype=np.float64)
        observations = spaces.Box(0, 1, (self.info.observation_size,))
        return Spaces({"observation": outline(observations), "action": outline(actions)}, numbered)
