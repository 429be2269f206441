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

HEIGHT_TASK, HEIGHT_STEPS = "AcrobotHeight-v0", 200


def load(path: str) -> tuple[dict[str, str], Policy]:
    """The metadata, and a function from a raw observation to a control, in float64."""
    with safe_open(path, "numpy") as file:
        meta = file.metadata() or {}
        names = file.keys()
        tensors = {name: file.get_tensor(name).astype(np.float64) for name in names}
    if meta.get("format") != "swingup-policy/1":
        raise ValueError(f"{path}: unknown policy format {meta.get('format')}")
    depth = sum(name.endswith(".weight") for name in tensors)

    def policy(observation: ArrayLike) -> Vector:
        x = (np.asarray(observation, np.float64) - tensors["obs_shift"]) * tensors["obs_scale"]
        for i in range(depth):
            x = tensors[f"layers.{i}.weight"] @ x + tensors[f"layers.{i}.bias"]
            if i < depth - 1:
                x = np.tanh(x) if meta["activation"] == "tanh" else np.maximum(x, 0)
        if meta["head"] == "argmax":
            return np.atleast_1d(tensors["controls"][np.argmax(x)])
        unit = np.tanh(x) if meta["head"] == "tanh" else np.clip(x, -1, 1)
        low, high = tensors["control_low"], tensors["control_high"]
        return (high + low) / 2 + unit * (high - low) / 2

    return meta, policy


class AnyTorque:
    """Stands in for the Acrobot's table of three torques, so that the action is the torque."""

    def __getitem__(self, torque: float) -> float:
        return torque


def heights(policy: Policy, start: ArrayLike) -> Vector:
    """The heights through one AcrobotHeight-v0 episode."""
    env: Any = gymnasium.make("Acrobot-v1").unwrapped
    env.AVAIL_TORQUE, env.state = AnyTorque(), np.array(start, np.float64)
    observation, trace = env._get_ob(), []
    for _ in range(HEIGHT_STEPS):
        observation = env.step(float(policy(observation)[0]))[0]
        trace.append((2 - np.cos(env.state[0]) - np.cos(env.state[0] + env.state[1])) / 4)
    return np.array(trace)


def action_for(space: gymnasium.Space, control: Vector) -> Any:
    """A discrete task's actions are the controls -1 to 1, evenly spaced; the nearest is taken."""
    if isinstance(space, gymnasium.spaces.Discrete):
        return int(np.argmin(np.abs(np.linspace(-1, 1, int(space.n)) - control[0])))
    return control.astype(np.float32)


def episode_return(env: gymnasium.Env, policy: Policy, seed: int) -> float:
    observation, total, over = env.reset(seed=seed)[0], 0.0, False
    while not over:
        action = action_for(env.action_space, policy(observation))
        observation, reward, terminated, truncated, _ = env.step(action)
        total, over = total + float(reward), terminated or truncated
    return total


def score(path: str, task: str | None, episodes: int, seed: int) -> dict[str, str | float]:
    meta, policy = load(path)
    task = task or meta["task"]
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
