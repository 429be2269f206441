"""Trained controllers."""

import json
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ._native import FLOAT64, Handle, StrPath, call, decode, encode, lib
from ._task import BUILT_IN, Spaces, Task


class Policy:
    """A callable from one observation to one action, in its environment's own spaces.

    One with a history remembers the episode so far: call `reset` before each.
    """

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path).absolute()
        self._policy = Handle(call(lib.su_policy_load, encode(path)), lib.su_policy_destroy)
        controller = call(lib.su_controller_create, self._policy, FLOAT64)
        self._controller = Handle(controller, lib.su_controller_destroy, self._policy)
        info = lib.su_policy_describe(self._policy)
        self.task: str = decode(info.task)
        self.history: int = info.history
        self._row = np.empty(info.reading_size, np.float32)
        self._control = np.empty(info.control_size)
        self._addresses = self._control.ctypes.data, self._row.ctypes.data
        if info.spaces:
            self._spaces = Spaces(json.loads(info.spaces))
        elif not info.source and self.task in BUILT_IN:
            self._spaces = Task(self.task).converter()
        else:
            self._spaces = Spaces.plain(self._row.size, self._control.size)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Reads a policy's file. That imports and unpickles nothing."""
        return cls(path)

    def __call__(self, observation: Any) -> Any:
        self._spaces.fill_row(self._row, observation)
        return self._spaces.action_of(self._act())

    def control(self, row: NDArray[np.float32]) -> NDArray[np.float64]:
        """As the library and the exports see it: a flat observation, and the controls' values."""
        if np.shape(row) != self._row.shape:
            raise ValueError(f"the policy takes {self._row.size} observations, not {np.size(row)}")
        self._row[:] = row
        return self._act().copy()

    def _act(self) -> NDArray[np.float64]:
        if not lib.su_controller_act(self._controller, *self._addresses, 1):
            raise MemoryError
        return self._control

    def reset(self) -> None:
        """Begins an episode."""
        lib.su_controller_reset(self._controller)

    def export(
        self, path: StrPath, format: str | None = None, name: str | None = None, force: bool = False
    ) -> None:
        """Writes a C header or an ONNX model, as `swingup export` does."""
        texts = [encode(text) if text else None for text in (format, name)]
        call(lib.su_policy_export, self._policy, encode(path), *texts, force)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.path,)

    def __repr__(self) -> str:
        return f"<swingup.Policy for {self.task}, from {self.path}>"
