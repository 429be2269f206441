"""Loops in Python: over one of Gymnasium's environments, or over one of our vector ones."""

import importlib
import os
import sys

import gymnasium
from stopwatch import Result, Workload, serve, time_call


def bare_loop(workload: Workload) -> Result:
    env = gymnasium.make(workload["task"])
    env.reset(seed=0)
    actions = [env.action_space.sample() for _ in range(workload["steps"])]

    def play() -> None:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return time_call(play, len(actions))


def our_vector(workload: Workload) -> Result:
    sys.path.insert(0, workload["package"])
    os.environ["SWINGUP_LIBRARY"] = workload["library"]
    importlib.import_module("swingup")
    envs = gymnasium.make_vec(f"swingup/{workload['task']}", workload["envs"])
    envs.reset(seed=0)
    actions = [envs.action_space.sample() for _ in range(64)] * 64

    def play() -> None:
        for action in actions:
            envs.step(action)

    return time_call(play, envs.num_envs * len(actions))


if __name__ == "__main__":
    serve(lambda workload: (our_vector if "package" in workload else bare_loop)(workload))
