"""python run_in_gymnasium.py POLICY.safetensors: play one episode, and print its return."""

import sys
from typing import Any

import gymnasium
import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

tensors = load_file(sys.argv[1])
with safe_open(sys.argv[1], "numpy") as file:
    meta = file.metadata()


def control_for(observation: np.ndarray) -> np.ndarray:
    x = (observation.astype(np.float64) - tensors["obs_shift"]) * tensors["obs_scale"]
    for i in range(sum(name.endswith(".weight") for name in tensors)):
        if i > 0:
            x = np.tanh(x) if meta["activation"] == "tanh" else np.maximum(x, 0)
        x = tensors[f"layers.{i}.weight"] @ x + tensors[f"layers.{i}.bias"]
    if meta["head"] == "argmax":
        return np.atleast_1d(tensors["controls"][x.argmax()])
    unit = np.tanh(x) if meta["head"] == "tanh" else x.clip(-1, 1)
    low, high = tensors["control_low"], tensors["control_high"]
    return np.asarray((high + low) / 2 + unit * (high - low) / 2, np.float32)


# Gymnasium has no AcrobotHeight-v0, but its Acrobot-v1 is the same machine.
env = gymnasium.make(meta["task"].replace("AcrobotHeight-v0", "Acrobot-v1"))
observation, total, over = env.reset(seed=0)[0], 0.0, False
while not over:
    action: Any = control_for(observation)
    if isinstance(env.action_space, gymnasium.spaces.Discrete):
        # The actions stand for evenly spaced controls from -1 to 1.
        action = np.abs(np.linspace(-1, 1, int(env.action_space.n)) - action).argmin()
    observation, reward, terminated, truncated, _ = env.step(action)
    total, over = total + float(reward), terminated or truncated
print(total)
