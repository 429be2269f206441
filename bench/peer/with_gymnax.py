"""Stepping in gymnax: one compiled scan, over keys and actions that are drawn beforehand."""

from typing import Any

import gymnax
import jax
from jax import Array, random
from stopwatch import Result, Workload, serve, time_jit


def measure(workload: Workload) -> Result:
    env, params = gymnax.make(workload["task"])
    count = workload["envs"]
    steps = 512 if count > 1 else 16384
    keys = random.split(random.key(0), (steps, count))
    actions = jax.jit(jax.vmap(jax.vmap(env.action_space(params).sample)))(keys)
    start = jax.jit(jax.vmap(lambda key: env.reset(key, params)))(keys[0])

    # The carry holds what a user reads, so that the compiler cannot drop it.
    def step(carry: Any, drawn: Any) -> Any:
        observation, state, reward = env.step(drawn[0], carry[1], drawn[1], params)[:3]
        return (observation, state, carry[2] + reward.sum()), None

    def play(keys: Array, actions: Array) -> Any:
        return jax.lax.scan(jax.vmap(step), (*start, jax.numpy.zeros(count)), (keys, actions))

    return time_jit(play, steps * count, keys, actions)


if __name__ == "__main__":
    serve(measure)
