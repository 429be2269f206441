"""Stepping in EnvPool, with one worker thread and whole batches."""

import envpool
import numpy as np
from stopwatch import Result, Workload, serve, time_call


def measure(workload: Workload) -> Result:
    count = workload["envs"]
    pool = envpool.make_gymnasium(workload["task"], num_envs=count, num_threads=1)
    pool.reset()
    drawn = np.array([pool.action_space.sample() for _ in range(4096)])
    actions = np.random.default_rng(0).choice(drawn, (64 if count > 1 else 4096, count))

    def play() -> None:
        for action in actions:
            pool.step(action)

    return time_call(play, count * len(actions))


if __name__ == "__main__":
    serve(measure)
