"""Our tasks as Gymnasium environments, registered as `swingup/Acrobot-v1` and so on."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.ctypeslib import as_array
from numpy.typing import NDArray

from ._native import FLOAT32, FLOAT64, Handle, call, lib, whole
from ._task import BUILT_IN, Task
from .errors import ConfigError

PRECISIONS = {"float32": FLOAT32, "float64": FLOAT64}
NO_TIME_LIMIT = 1_000_000

Observations = NDArray[np.float32]


class Simulator:
    """`count` environments of a task, and views of the arrays that each step overwrites."""

    def __init__(self, task: Task, count: int, precision: str, defer_resets: bool) -> None:
        if precision not in PRECISIONS:
            raise ConfigError(f"precision is 'float32' or 'float64', not {precision!r}")
        self.task, self.count, self.defer_resets = task, count, defer_resets
        self.precision, self.spaces = PRECISIONS[precision], task.converter()
        self.observation_space = gymnasium.spaces.Box(
            -np.inf, np.inf, (task.info.observation_size,)
        )
        self.controls = np.empty((count, task.info.control_size))
        self.controls_address = self.controls.ctypes.data
        self.can_fail = task.name not in BUILT_IN
        self.handle: Handle | None = None

    def reset(self, random: np.random.Generator) -> None:
        arguments = self.task, self.count, self.precision, int(random.integers(2**63))
        pointer = call(lib.su_simulator_create, *arguments)
        self.handle = Handle(pointer, lib.su_simulator_destroy, self.task)
        if self.defer_resets:
            lib.su_simulator_defer_resets(self.handle)
        now = lib.su_simulator_timestep(self.handle).contents
        each, rows = (self.count,), (self.count, self.task.info.observation_size)
        self.observations = as_array(now.observations, rows)
        self.final_observations = as_array(now.final_observations, rows)
        self.rewards = as_array(now.rewards, each)
        self.terminated = as_array(now.terminated, each)
        self.truncated = as_array(now.truncated, each)
        call(lib.su_simulator_check, self.handle)

    def step(self, actions: Any) -> None:
        if not self.handle:
            raise gymnasium.error.ResetNeeded("call reset before step")
        self.spaces.fill_controls(self.controls, actions)
        lib.su_simulator_step(self.handle, self.controls_address)
        if self.can_fail:
            call(lib.su_simulator_check, self.handle)


def make_task(task: str | Mapping[str, Any], settings: dict[str, Any]) -> Task:
    conditions = settings.pop("conditions", None)
    if settings.pop("render_mode", None):
        raise TypeError("got an unexpected keyword argument 'render_mode'")  # as callers expect
    named = {"plugin" if task.endswith(".so") else "name": task} if isinstance(task, str) else task
    return Task({**named, **settings}, conditions)


def refuse_options(options: dict[str, Any] | None) -> None:
    if options:
        raise ValueError(f"reset takes no options, but got {list(options)}")


class TaskEnv(gymnasium.Env[Observations, Any]):
    """A built-in task or a plug-in. Keyword arguments are its settings, and `conditions`."""

    def __init__(
        self, task: str | Mapping[str, Any], precision: str = "float64", **settings: Any
    ) -> None:
        made = make_task(task, settings)
        self._simulator = Simulator(made, 1, precision, defer_resets=True)
        self.observation_space = self._simulator.observation_space
        self.action_space = made.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        refuse_options(options)
        super().reset(seed=seed)
        self._simulator.reset(self.np_random)
        return self._simulator.observations[0].copy(), {}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        now = self._simulator
        now.step(action)
        ends = now.terminated.item(), now.truncated.item()
        return now.observations[0].copy(), now.rewards.item(), *ends, {}


class TaskVectorEnv(VectorEnv[Observations, Any, NDArray[Any]]):
    """Many environments in SIMD lanes. Episodes restart on the next step, or on the same one."""

    def __init__(
        self,
        task: str | Mapping[str, Any],
        num_envs: int = 1,
        precision: str = "float32",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        if mode == AutoresetMode.DISABLED:
            raise ConfigError("episodes always restart: autoreset_mode is NextStep or SameStep")
        if max_episode_steps:
            settings["max_steps"] = min(max_episode_steps, settings.get("max_steps", NO_TIME_LIMIT))
        made = make_task(task, settings)
        self.metadata = {"autoreset_mode": mode}
        self.num_envs = whole("num_envs", num_envs)
        self._simulator = Simulator(made, num_envs, precision, mode == AutoresetMode.NEXT_STEP)
        self.single_observation_space = self._simulator.observation_space
        self.single_action_space = made.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        refuse_options(options)
        super().reset(seed=seed)
        self._simulator.reset(self.np_random)
        return self._simulator.observations.copy(), {}

    def step(
        self, actions: Any
    ) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        now = self._simulator
        now.step(actions)
        info: dict[str, Any] = {}
        if not now.defer_resets and (ended := now.terminated | now.truncated).any():
            final = np.full(self.num_envs, None)
            for index in np.flatnonzero(ended):
                final[index] = now.final_observations[index].copy()
            info = {"final_obs": final, "_final_obs": ended}
            info |= {"final_info": {}, "_final_info": ended.copy()}
        ends = now.terminated.copy(), now.truncated.copy()
        return now.observations.copy(), now.rewards.copy(), *ends, info


def register() -> None:
    """The time limit is Gymnasium's to keep, so that `max_episode_steps` can also raise it."""
    for name in BUILT_IN:
        gymnasium.register(
            f"swingup/{name}",
            entry_point=f"{__name__}:TaskEnv",
            vector_entry_point=f"{__name__}:TaskVectorEnv",
            max_episode_steps=Task(name).info.max_steps,
            kwargs={"task": name, "max_steps": NO_TIME_LIMIT},
        )
