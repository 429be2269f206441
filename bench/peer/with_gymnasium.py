"""Stepping in Gymnasium: NumPy-vectorised where the task offers it, and otherwise a loop."""

from typing import Any

import gymnasium
from stopwatch import Result, Workload, serve, time_call


def measure(workload: Workload) -> Result:
    task, count = workload["task"], workload["envs"]
    env: Any = gymnasium.make_vec(task, count) if count > 1 else gymnasium.make(task).unwrapped
    env.reset(seed=0)
    steps = 256 if gymnasium.spec(task).vector_entry_point else 4
    actions = [env.action_space.sample() for _ in range(steps if count > 1 else 4096)]

    def play() -> None:
        for action in actions:
            terminated = env.step(action)[2]
            if count == 1 and terminated:
                env.reset()

    return time_call(play, count * len(actions))


if __name__ == "__main__":
    serve(measure)
