"""What evosax and pycma minimise. Each takes a key and [population][genes]."""

from collections.abc import Callable
from typing import Any

import gymnax
import jax
import jax.numpy as jnp
from jax import Array
from stopwatch import Workload

Objective = Callable[[Array, Any], Array]  # the sphere also takes a NumPy array


def sphere(_: Array, candidates: Array) -> Array:
    return (candidates * candidates).sum(-1)


def pendulum(key: Array, candidates: Array) -> Array:
    """The cost of one episode under a 3-8-1 tanh network, from a start that all share."""
    env, params = gymnax.make("Pendulum-v1")

    def cost(x: Array) -> Array:
        def step(carry: Any, _: None) -> Any:
            observation, state, total = carry
            hidden = jnp.tanh(observation / jnp.array([1, 1, 8]) @ x[:24].reshape(3, 8) + x[24:32])
            torque = 2 * jnp.tanh(hidden @ x[32:40] + x[40])
            # No episode ends early, so this may skip `step` and its reset.
            observation, state, reward = env.step_env(key, state, torque, params)[:3]
            return (observation, state, total - reward), None

        return jax.lax.scan(step, (*env.reset_env(key, params), jnp.zeros(())), None, 200)[0][2]

    return jax.vmap(cost)(candidates)


def objective_of(workload: Workload) -> Objective:
    return pendulum if workload.get("task") == "Pendulum-v1" else sphere
