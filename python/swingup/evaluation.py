"""Any callable, scored on the test starts."""

from collections.abc import Callable, Mapping
from ctypes import c_double
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._config import TaskLike
from ._native import Handle, call, lib, whole
from ._progress import progress_bar
from ._task import Task
from .policy import Policy

Controller = Callable[[Any], Any]


def play(
    controller: Controller, task: Task, seed: int, episodes: int, bar: Any
) -> NDArray[np.float64]:
    """The score of each test episode."""
    info, spaces, score = lib.su_task_describe(task), task.converter(), c_double()
    row, control = np.empty(info.observation_size, np.float32), np.empty(info.control_size)
    scores = np.empty(episodes)
    addresses = row.ctypes.data, control.ctypes.data
    with Handle(call(lib.su_tester_create, task, seed), lib.su_tester_destroy, task) as tester:
        for episode in range(episodes):
            if hasattr(controller, "reset"):
                controller.reset()
            call(lib.su_tester_begin, tester, addresses[0], episode)
            while not lib.su_tester_ended(tester, score):
                if isinstance(controller, Policy):  # its task may number its actions otherwise
                    control[:] = controller.control(row).reshape(control.shape)
                else:
                    spaces.fill_controls(control, controller(spaces.observation_of(row)))
                call(lib.su_tester_step, tester, *addresses)
            scores[episode] = score.value
            bar.update()
    return scores


def evaluate(
    controller: Controller,
    task: TaskLike,
    *,
    episodes: int = 100,
    seed: int = 0,
    conditions: Mapping[str, Any] | None = None,
    progress: bool | None = None,
) -> NDArray[np.float64]:
    """The score of each test episode. Their mean is what a study calls `test_score`.

    `controller` maps an observation to an action, and its `reset`, if it has one, is called before
    each episode. `episodes`, `seed` and `conditions` are those of a config's `test`.
    """
    episodes, seed = whole("episodes", episodes), whole("seed", seed)
    with Task(task, conditions) as made, progress_bar(progress, made.name, episodes) as bar:
        return play(controller, made, seed, episodes, bar)
