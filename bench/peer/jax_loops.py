"""The workloads of targets.py as a JAX user writes them: one jit, with scan and vmap."""

from collections.abc import Callable
from math import pi
from typing import Any

import jax
import jax.numpy as jnp
import optax
from jax import Array, random
from stopwatch import Result, Workload, serve, time_jit

Net = list[tuple[Array, Array]]  # each layer's weights and biases
Tree = Any  # arrays, in nested tuples


def slope(s: Array, torque: Array) -> Array:
    s1, s2, c2 = jnp.sin(s[0]), jnp.sin(s[1]), jnp.cos(s[1])
    d1, d2, g2 = 3.5 + c2, 1.25 + 0.5 * c2, 4.9 * jnp.sin(s[0] + s[1])
    f1 = 14.7 * s1 + g2 - s2 * s[3] * (0.5 * s[3] + s[2])
    f2 = torque - 0.5 * s[2] ** 2 * s2 - g2
    det = 1.25 * d1 - d2 * d2
    return jnp.stack([s[2], s[3], -(d2 * f2 + 1.25 * f1) / det, (d1 * f2 + d2 * f1) / det])


def step(s: Array, torque: Array) -> Array:
    k1 = slope(s, torque)
    k2 = slope(s + 0.1 * k1, torque)
    k3 = slope(s + 0.1 * k2, torque)
    s = s + 0.2 / 6 * (k1 + 2 * k2 + 2 * k3 + slope(s + 0.2 * k3, torque))
    angles = (s[:2] + pi) % (2 * pi) - pi
    return jnp.stack([*angles, jnp.clip(s[2], -4 * pi, 4 * pi), jnp.clip(s[3], -9 * pi, 9 * pi)])


def observe(s: Array) -> Array:
    return jnp.stack([jnp.cos(s[0]), jnp.sin(s[0]), jnp.cos(s[1]), jnp.sin(s[1]), s[2], s[3]], -1)


def height(s: Array) -> Array:
    return (2 - jnp.cos(s[0]) - jnp.cos(s[0] + s[1])) / 4


def start(key: Array, *batch: int) -> Array:
    return random.uniform(key, (4, *batch), minval=-0.1, maxval=0.1)


def make_net(key: Array, sizes: tuple[int, ...], bias: float) -> Net:
    keys = random.split(key, len(sizes) - 1)
    return [
        (0.1 * random.normal(k, (n, m)), jnp.full(m, bias))
        for k, n, m in zip(keys, sizes, sizes[1:], strict=False)
    ]


def forward(net: Net, x: Array, activation: Callable[[Array], Array]) -> Array:
    for weight, bias in net[:-1]:
        x = activation(x @ weight + bias)
    return x @ net[-1][0] + net[-1][1]


def es(key: Array, runs: int, steps: int) -> Array:
    def fitness(x: Array) -> Array:
        def advance(s: Array, _: None) -> Tree:
            inputs = observe(s) / jnp.array([1, 1, 1, 1, 4 * pi, 9 * pi])
            hidden = jnp.tanh(inputs @ x[:48].reshape(6, 8) + x[48:56])
            s = step(s, jnp.tanh(hidden @ x[56:64] + x[64]))
            return s, height(s)

        return jax.lax.scan(advance, jnp.zeros(4), None, 200)[1].mean()

    def generation(carry: Tree, key: Array) -> Tree:
        parents, scores, offspring = carry
        scores, best = jax.lax.top_k(jnp.concatenate([scores, jax.vmap(fitness)(offspring)]), 25)
        parents = jnp.concatenate([parents, offspring])[best]
        pick, noise = random.split(key)
        offspring = parents[random.randint(pick, (50,), 0, 25)] + random.uniform(
            noise, (50, 65), minval=-1, maxval=1
        )
        return (parents, scores, jnp.clip(offspring, -10, 10)), None

    def run(key: Array) -> Array:
        first, rest = random.split(key)
        carry = (
            jnp.zeros((25, 65)),
            -jnp.ones(25),
            random.uniform(first, (50, 65), minval=-10, maxval=10),
        )
        return jax.lax.scan(generation, carry, random.split(rest, steps // (50 * 200)))[0][1][0]

    return jax.vmap(run)(random.split(key, runs)).mean()


def late_return(returns: Array) -> Array:
    """Mean of the episode returns in the last fifth of training; 0 marks a step that ended none."""
    late = returns[-len(returns) // 5 :]
    return late.sum() / (late != 0).sum()


def td(key: Array, steps: int) -> Array:
    keys = random.split(key, 4)
    nets = make_net(keys[0], (6, 128, 64, 3), 0.1), make_net(keys[1], (6, 128, 64, 1), 0.1)
    adam = optax.adam(1e-4), optax.adam(5e-3)
    starts = start(keys[2], steps).T

    def advance(carry: Tree, drawn: Tree) -> Tree:
        (actor, critic), states, s, t = carry
        restart, gumbel = drawn
        log_p, actor_back = jax.vjp(
            lambda n: jax.nn.log_softmax(forward(n, observe(s), jax.nn.relu)), actor
        )
        value, critic_back = jax.vjp(lambda n: forward(n, observe(s), jax.nn.relu)[0], critic)
        action = jnp.argmax(log_p + gumbel)
        s = step(s, action - 1.0)
        goal = height(s) > 0.75
        delta = jnp.where(goal, 0.0, -1 + 0.9 * forward(critic, observe(s), jax.nn.relu)[0]) - value
        grads = actor_back(-delta * jax.nn.one_hot(action, 3))[0], critic_back(-2 * delta)[0]
        updates, states = zip(*(adam[i].update(grads[i], states[i]) for i in (0, 1)), strict=True)
        done = goal | (t + 1 >= 500)
        nets = optax.apply_updates((actor, critic), updates)
        return (nets, states, jnp.where(done, restart, s), jnp.where(done, 0, t + 1)), done * (
            goal - t - 1
        )

    carry = nets, (adam[0].init(nets[0]), adam[1].init(nets[1])), starts[-1], 0
    return late_return(
        jax.lax.scan(advance, carry, (starts, random.gumbel(keys[3], (steps, 3))))[1]
    )


def ppo(key: Array, steps: int) -> Array:
    keys = random.split(key, 4)
    nets = make_net(keys[0], (6, 32, 32, 3), 0.0), make_net(keys[1], (6, 32, 32, 1), 0.0)
    adam = optax.adam(5e-3)

    def log_p(actor: Net, obs: Array, action: Array) -> Array:
        return jnp.take_along_axis(
            jax.nn.log_softmax(forward(actor, obs, jnp.tanh)), action[..., None], -1
        )[..., 0]

    def value(critic: Net, obs: Array) -> Array:
        return forward(critic, obs, jnp.tanh)[..., 0]

    def loss(nets: Tree, rows: Tree) -> Array:
        obs, action, old_log_p, advantage, target = rows
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        ratio = jnp.exp(log_p(nets[0], obs, action) - old_log_p)
        gain = jnp.minimum(ratio * advantage, jnp.clip(ratio, 0.8, 1.2) * advantage)
        return 0.5 * ((value(nets[1], obs) - target) ** 2).mean() - gain.mean()

    def gae(later: Array, x: Tree) -> Tree:
        return (x[0] + 0.99 * 0.95 * (1 - x[1]) * later,) * 2

    def update(carry: Tree, key: Array) -> Tree:
        nets, state, s, t = carry
        a, b, c = random.split(key, 3)

        def act(carry: Tree, drawn: Tree) -> Tree:
            s, t = carry
            action = jnp.argmax(forward(nets[0], observe(s), jnp.tanh) + drawn[0], -1)
            after = step(s, action - 1.0)
            goal = height(after) > 0.75
            done = goal | (t + 1 >= 500)
            record = observe(s), action, observe(after), goal, done, done * (goal - t - 1)
            return (jnp.where(done, drawn[1], after), jnp.where(done, 0, t + 1)), record

        drawn = random.gumbel(a, (64, 8, 3)), start(b, 64, 8).swapaxes(0, 1)
        (s, t), (obs, action, after, goal, done, returns) = jax.lax.scan(act, (s, t), drawn)
        values = value(nets[1], obs)
        delta = jnp.where(goal, 0, -0.1 + 0.99 * value(nets[1], after)) - values
        advantage = jax.lax.scan(gae, jnp.zeros(8), (delta, done), reverse=True)[1]
        columns = obs, action, log_p(nets[0], obs, action), advantage, advantage + values
        batch = [x.reshape(512, *x.shape[2:]) for x in columns]

        def descend(carry: Tree, rows: Array) -> Tree:
            change, state = adam.update(
                jax.grad(loss)(carry[0], [x[rows] for x in batch]), carry[1]
            )
            return (optax.apply_updates(carry[0], change), state), None

        rows = jax.vmap(lambda k: random.permutation(k, 512))(random.split(c)).reshape(8, 128)
        return (*jax.lax.scan(descend, (nets, state), rows)[0], s, t), returns

    carry = nets, adam.init(nets), start(keys[2], 8), jnp.zeros(8, int)
    return late_return(jax.lax.scan(update, carry, random.split(keys[3], steps // 512))[1])


def measure(workload: Workload) -> Result:
    jax.config.update("jax_enable_x64", workload.get("precision") == "float64")
    runs, steps = workload.get("runs", 1), workload["budget"]["steps"]
    loops: dict[str, Callable[[Array], Array]] = {
        "es": lambda key: es(key, runs, steps),
        "actor-critic": lambda key: td(key, steps),
        "ppo": lambda key: ppo(key, steps),
    }
    return time_jit(loops[workload["algorithm"]], runs * steps, random.key(0))


if __name__ == "__main__":
    serve(measure)
