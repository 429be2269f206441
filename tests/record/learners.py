"""Records SGD, Adam, PPO and DQN steps from JAX's autodiff and Optax, and SOAP's from NumPy.

python tests/record/learners.py > tests/algos/learn/reference.json
"""

import itertools
import json

import jax
import jax.numpy as jnp
import numpy as np
import optax

jax.config.update("jax_enable_x64", True)
rng = np.random.default_rng(0)
SAMPLES, HIDDEN, STEPS, RATE = 16, 5, 3, 0.05


def draw(*shape, scale=1.0):
    return np.round(scale * rng.normal(size=shape), 3)


def size(outputs):
    return 7 * HIDDEN + (HIDDEN + 1) * outputs


def network(flat, x, outputs, activation):
    for layer, (inputs, units) in enumerate(itertools.pairwise([6, HIDDEN, outputs])):
        weights, biases, flat = jnp.split(flat, [inputs * units, (inputs + 1) * units])
        x = x @ weights.reshape(units, inputs).T + biases
        x = activation(x) if layer == 0 else x
    return x


def descend(loss, parameters, max_norm):
    """The parameters after a few steps."""
    optimizer = optax.chain(optax.clip_by_global_norm(max_norm), optax.adam(RATE))
    state = optimizer.init(parameters)
    for _ in range(STEPS):
        change, state = optimizer.update(jax.grad(loss)(parameters), state)
        parameters = optax.apply_updates(parameters, change)
    return parameters


def steps_of(optimizer):
    before, gradients = draw(21), draw(10, 21) * 10.0 ** rng.integers(-8, 2, size=21)
    after, state = before, optimizer.init(before)
    for gradient in gradients:
        change, state = optimizer.update(gradient, state)
        after = optax.apply_updates(after, change)
    return {"before": before, "gradients": gradients, "after": after}


def soap_layer(gradients):
    """The total change that Vyas et al.'s Algorithm 3 makes to one matrix, with exact bases."""
    rows, columns = gradients.shape[1:]
    left, right = np.zeros((rows, rows)), np.zeros((columns, columns))
    q_left, q_right = np.eye(rows), np.eye(columns)
    mean, square, change = np.zeros((3, rows, columns))
    for step, g in enumerate(gradients, 1):
        left, right = 0.99 * left + g @ g.T, 0.99 * right + g.T @ g
        if step % 32 == 0:
            q_left, q_right = np.linalg.eigh(left)[1], np.linalg.eigh(right)[1]
        mean = 0.9 * mean + 0.1 * g
        square = 0.99 * square + 0.01 * (q_left.T @ g @ q_right) ** 2
        rotated = q_left.T @ mean @ q_right / (1 - 0.9**step)
        direction = rotated / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        change -= RATE * q_left @ direction @ q_right.T
    return change


def soap():
    """Two layers as [weights | biases], and between them a parameter that belongs to neither."""
    first, loose, second = draw(70, 4, 3), draw(70, 1, 1), draw(70, 2, 5)

    def flatten(matrices):
        return np.concatenate([np.append(m[:, :-1], m[:, -1]) for m in matrices])

    before = draw(23)
    return {
        "before": before,
        "gradients": np.array([flatten(step) for step in zip(first, loose, second, strict=True)]),
        "after": before + flatten(soap_layer(part) for part in (first, loose, second)),
    }


def ppo(gaussian):
    outputs = 1 if gaussian else 3
    observation, advantage, target = draw(SAMPLES, 6), draw(SAMPLES), draw(SAMPLES)
    action = draw(SAMPLES) if gaussian else rng.integers(3, size=SAMPLES)
    before = draw(size(outputs) + 1 + size(1), scale=0.5)

    def evaluate(flat):
        actor, log_std, critic = jnp.split(flat, [size(outputs), size(outputs) + 1])
        out = network(actor, observation, outputs, jnp.tanh)
        value = network(critic, observation, 1, jnp.tanh)[:, 0]
        if gaussian:
            log_p = jax.scipy.stats.norm.logpdf(action, out[:, 0], jnp.exp(log_std))
            return log_p, log_std + np.log(2 * np.pi * np.e) / 2, value
        logs = jax.nn.log_softmax(out)
        return logs[np.arange(SAMPLES), action], -(jnp.exp(logs) * logs).sum(1), value

    # Far enough from the present policy that some ratios are clipped, on both sides.
    old = evaluate(before)[0] + draw(SAMPLES, scale=0.3)
    normalized = (advantage - advantage.mean()) / advantage.std()

    def loss(flat):
        log_p, entropy, value = evaluate(flat)
        ratio = jnp.exp(log_p - old)
        gain = jnp.minimum(ratio * normalized, jnp.clip(ratio, 0.8, 1.2) * normalized)
        return -gain.mean() - 0.1 * entropy.mean() + 0.5 * ((value - target) ** 2).mean()

    samples = np.column_stack([old, advantage, target, action, observation])
    return {"before": before, "samples": samples, "after": descend(loss, before, 0.5)}


def dqn(double):
    before, frozen = draw(size(3), scale=0.5), draw(size(3), scale=0.5)
    here, there, reward = draw(SAMPLES, 6), draw(SAMPLES, 6), draw(SAMPLES)
    action, discount = rng.integers(3, size=SAMPLES), rng.choice([0, 0.9, 0.81], size=SAMPLES)
    rows = np.arange(SAMPLES)

    def loss(flat):
        later = network(frozen, there, 3, jax.nn.relu)
        chosen = (network(flat, there, 3, jax.nn.relu) if double else later).argmax(1)
        q = network(flat, here, 3, jax.nn.relu)[rows, action]
        return optax.huber_loss(q, reward + discount * later[rows, chosen]).mean()

    samples = np.column_stack([action, reward, discount, here, there])
    after = descend(loss, before, 10)
    return {"before": before, "target": frozen, "samples": samples, "after": after}


cases = {
    "sgd": steps_of(optax.sgd(RATE)),
    "adam": steps_of(optax.adam(RATE)),
    "soap": soap(),
    "categorical": ppo(gaussian=False),
    "gaussian": ppo(gaussian=True),
    "double": dqn(double=True),
    "plain": dqn(double=False),
}
rounded = {
    case: {name: [float(f"{x:.9g}") for x in np.ravel(values)] for name, values in arrays.items()}
    for case, arrays in cases.items()
}
print("{\n" + ",\n".join(f'"{case}": {json.dumps(rows)}' for case, rows in rounded.items()) + "\n}")
