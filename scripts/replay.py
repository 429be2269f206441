"""Score a saved policy in stock Gymnasium, with none of swingup's code, and print one JSON line.

Needs gymnasium, numpy and safetensors. `load` is the reference reader of the policy format. The
physics is Gymnasium's own, whatever settings the policy was trained with.
"""

import argparse
import json
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors import safe_open

Vector = NDArray[np.float64]
Policy = Callable[[ArrayLike], Vector]

FORMATS = ["swingup-policy/1", "swingup-policy/2"]
HEIGHT_TASK, HEIGHT_STEPS = "AcrobotHeight-v0", 200


def squash(x: Vector, meta: dict[str, str], tensors: dict[str, Vector]) -> Vector:
    unit = np.tanh(x) if meta["head"] == "tanh" else np.clip(x, -1, 1)
    low, high = tensors["control_low"], tensors["control_high"]
    control = np.clip((high + low) / 2 + unit * (high - low) / 2, low, high)
    if meta["format"] == FORMATS[0] or "swingup.levels" not in meta:
        return control
    levels = map(np.linspace, low, high, json.loads(meta["swingup.levels"]))
    return np.array([v[np.argmin(np.abs(v - u))] for v, u in zip(levels, control, strict=True)])


def choices(tensors: dict[str, Vector], values: Vector) -> list[Vector]:
    """Each control's stretch of the outputs, or of the table."""
    return np.split(values, np.cumsum(tensors["choices"][:-1]).astype(int))


def read(path: str) -> tuple[dict[str, str], dict[str, Vector]]:
    with safe_open(path, "numpy") as file:
        meta = file.metadata() or {}
        names = file.keys()
        tensors = {name: file.get_tensor(name).astype(np.float64) for name in names}
    if meta.get("format") not in FORMATS:
        raise ValueError(f"{path}: unknown policy format {meta.get('format')}")
    return meta, tensors


def load(path: str) -> tuple[dict[str, str], Policy]:
    """The metadata, and a function from raw inputs, with any history, to a control, in float64."""
    meta, tensors = read(path)
    depth = sum(name.endswith(".weight") for name in tensors)

    def policy(observation: ArrayLike) -> Vector:
        x = (np.asarray(observation, np.float64) - tensors["obs_shift"]) * tensors["obs_scale"]
        for i in range(depth):
            x = tensors[f"layers.{i}.weight"] @ x + tensors[f"layers.{i}.bias"]
            if i < depth - 1:
                x = np.tanh(x) if meta["activation"] == "tanh" else np.maximum(x, 0)
        if meta["head"] == "argmax":
            return np.atleast_1d(tensors["controls"][np.argmax(x)])
        if meta["head"] == "choices":
            pairs = zip(choices(tensors, tensors["controls"]), choices(tensors, x), strict=True)
            return np.array([values[np.argmax(outputs)] for values, outputs in pairs])
        return squash(x, meta, tensors)

    return meta, policy


class Controller:
    """A policy that keeps its history, from one raw observation to a control."""

    def __init__(self, path: str) -> None:
        self.meta, self.policy = load(path)
        self.history = int(self.meta.get("swingup.history", 1))
        tensors = read(path)[1]
        if self.meta["head"] == "choices":
            values = choices(tensors, tensors["controls"])
        elif self.meta["head"] == "argmax":
            values = list(np.atleast_2d(tensors["controls"].T))
        else:
            values = list(np.stack([tensors["control_low"], tensors["control_high"]], axis=1))
        self.rest = np.array([np.clip(0, v.min(), v.max()) for v in values])
        self.past: list[ArrayLike] = []

    def reset(self) -> None:
        self.past = []

    def __call__(self, observation: ArrayLike) -> Vector:
        latest = np.array(observation, np.float32)
        past = self.past or [latest, self.rest] * (self.history - 1)
        control = self.policy(np.concatenate([*past, latest]))
        self.past = [*past, latest, control.astype(np.float32)][2:]
        return control


class AnyTorque:
    """Stands in for the Acrobot's table of three torques, so that the action is the torque."""

    def __getitem__(self, torque: float) -> float:
        return torque


def heights(policy: Controller, start: ArrayLike) -> Vector:
    """The heights through one AcrobotHeight-v0 episode."""
    env: Any = gymnasium.make("Acrobot-v1").unwrapped
    env.AVAIL_TORQUE, env.state = AnyTorque(), np.array(start, np.float64)
    observation, trace = env._get_ob(), []
    policy.reset()
    for _ in range(HEIGHT_STEPS):
        observation = env.step(float(policy(observation)[0]))[0]
        trace.append((2 - np.cos(env.state[0]) - np.cos(env.state[0] + env.state[1])) / 4)
    return np.array(trace)


def action_for(space: gymnasium.Space, control: Vector, meta: dict[str, str]) -> Any:
    """A Python environment's controls are its actions. A built-in task's levels span -1 to 1."""
    if isinstance(space, gymnasium.spaces.Discrete) and "swingup.spaces" not in meta:
        return int(np.argmin(np.abs(np.linspace(-1, 1, int(space.n)) - control[0])))
    if np.issubdtype(space.dtype, np.integer):
        control = np.rint(control)
    return control.astype(space.dtype).reshape(space.shape or ())[()]


def episode_return(env: gymnasium.Env, policy: Controller, seed: int) -> float:
    observation, total, over = env.reset(seed=seed)[0], 0.0, False
    policy.reset()
    while not over:
        reading: Any = gymnasium.spaces.flatten(env.observation_space, observation)
        action = action_for(env.action_space, policy(reading), policy.meta)
        observation, reward, terminated, truncated, _ = env.step(action)
        total, over = total + float(reward), terminated or truncated
    return total


def score(path: str, task: str | None, episodes: int, seed: int) -> dict[str, str | float]:
    policy = Controller(path)
    if not task and ":" in policy.meta["task"]:
        raise ValueError(f"{path}: its task would import a module; name it with --task")
    task = task or policy.meta["task"]
    rng = np.random.default_rng(seed)
    if task != HEIGHT_TASK:
        env = gymnasium.make(task)
        returns = [episode_return(env, policy, int(s)) for s in rng.integers(2**31, size=episodes)]
        return {"task": task, "mean": float(np.mean(returns)), "sd": float(np.std(returns))}
    traces = np.array([heights(policy, rng.uniform(-0.1, 0.1, 4)) for _ in range(episodes)])
    return {
        "task": task,
        "mean": float(traces.mean()),
        "sd": float(traces.mean(axis=1).std()),
        "from_rest": float(heights(policy, np.zeros(4)).mean()),
        "held_upright": float((traces[:, -50:].min(axis=1) > 0.95).mean()),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", help="a policy file")
    parser.add_argument("--task", help="by default, the one that trained it")
    parser.add_argument("--episodes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    print(json.dumps(score(**vars(parser.parse_args()))))
