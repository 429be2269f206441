"""Score the classic tasks' shipped configs, beside RL Zoo's best and an estimate of the optimum.

    python bench/optimum.py [--grid 501] [--seed 0] [CONFIG...]

Each run's policy is scored on 10,000 held-out episodes. For the optimum, value iteration on a grid
over the state gives one estimate. Its greedy policy, played on the exact model from evenly spread
starts, gives a return that is surely attainable. Needs build/swingup, gymnasium, numpy and scipy.
"""

import argparse
import csv
import itertools
import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from harness import PROGRAM, output_of
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[np.float64]
Outcome = tuple[Array, Array, NDArray[np.bool_]]  # next states [2, n], rewards, still going
HORIZON = 200
EPISODES = 10_000

# Mean, standard deviation and episodes, from benchmark.md in github.com/DLR-RM/rl-baselines3-zoo.
ZOO = {
    "cartpole": (500.0, 0.0, 300),  # PPO, among others
    "pendulum": (-151.855, 90.227, 750),  # TD3
    "mountain-car": (-100.849, 9.925, 1487),  # DQN
    "mountain-car-continuous": (96.672, 0.784, 621),  # ARS
}


def pendulum(states: Array, torque: Array | float) -> Outcome:
    angle, spin = states
    reward = -(angle**2 + 0.1 * spin**2 + 0.001 * torque**2)
    spin = np.clip(spin + 0.05 * (15 * np.sin(angle) + 3 * torque), -8, 8)
    angle = (angle + 0.05 * spin + np.pi) % (2 * np.pi) - np.pi
    return np.array([angle, spin]), reward, np.ones(len(angle), bool)


def mountain_car(states: Array, throttle: Array | float) -> Outcome:
    position, velocity = states
    velocity = np.clip(velocity + 0.001 * throttle - 0.0025 * np.cos(3 * position), -0.07, 0.07)
    position = np.clip(position + velocity, -1.2, 0.6)
    velocity = np.where((position == -1.2) & (velocity < 0), 0, velocity)
    going = (position < 0.5) | (velocity < 0)
    return np.array([position, velocity]), np.full(len(position), -1.0), going


def lattice(first: Array, second: Array) -> Array:
    return np.array(np.meshgrid(first, second, indexing="ij")).reshape(2, -1)


def midpoints(low: float, high: float, count: int) -> Array:
    return low + (high - low) * (np.arange(count, dtype=np.float64) + 0.5) / count


@dataclass
class Task:
    name: str
    step: Callable[[Array, Array | float], Outcome]
    action: Callable[[float], Any]  # Gymnasium's form of a control
    controls: Array
    low: Array
    high: Array
    starts: Array


MODELS = {
    "pendulum": Task(
        "Pendulum-v1",
        pendulum,
        lambda control: np.array([control]),
        np.linspace(-2, 2, 17),
        np.array([-np.pi, -8]),
        np.array([np.pi, 8]),
        lattice(midpoints(-np.pi, np.pi, 200), midpoints(-1, 1, 25)),
    ),
    "mountain-car": Task(
        "MountainCar-v0",
        mountain_car,
        lambda control: round(control) + 1,
        np.linspace(-1, 1, 3),
        np.array([-1.2, -0.07]),
        np.array([0.6, 0.07]),
        lattice(midpoints(-0.6, -0.4, 5000), np.zeros(1)),
    ),
}


def check_model(task: Task) -> None:
    env: Any = gymnasium.make(task.name).unwrapped
    rng = np.random.default_rng(0)
    for _ in range(500):
        state, control = rng.uniform(task.low, task.high), rng.choice(task.controls)
        env.state = state.copy()
        _, reward, terminated, _, _ = env.step(task.action(control))
        after, rewards, going = task.step(state[:, None], control)
        assert np.allclose(np.exp(1j * after[:, 0]), np.exp(1j * np.array(env.state)), 0, 1e-12)
        assert abs(rewards[0] - reward) < 1e-12 and going[0] != terminated


def interpolation(task: Task, states: Array, grid: int) -> Any:
    """The sparse matrix that takes values on the grid to values at `states`, bilinearly."""
    at = (states.T - task.low) / (task.high - task.low) * (grid - 1)
    cell = np.minimum(at.astype(np.int32), grid - 2)
    corners = np.array(list(itertools.product((0, 1), repeat=2)), np.int32)
    weights = (1 - np.abs(at[:, None] - cell[:, None] - corners)).prod(axis=2)
    columns = (cell[:, None] + corners) @ np.array([grid, 1], np.int32)
    rows = np.arange(0, weights.size + 1, 4, dtype=np.int32)
    return sparse.csr_array((weights.ravel(), columns.ravel(), rows), shape=(len(at), grid**2))


def look_ahead(task: Task, states: Array, grid: int) -> Callable[[Array], Array]:
    """From values on the grid to the value of each control in each state, [controls, n]."""
    controls = np.repeat(task.controls, states.shape[1])
    after, rewards, going = task.step(np.tile(states, len(task.controls)), controls)
    onward = interpolation(task, after, grid)
    return lambda values: (rewards + going * (onward @ values)).reshape(len(task.controls), -1)


def solve(task: Task, grid: int) -> Array:
    backup = look_ahead(task, lattice(*np.linspace(task.low, task.high, grid).T), grid)
    values = np.zeros(grid**2)
    for _ in range(HORIZON):
        values = backup(values).max(axis=0)
    return values


def play(task: Task, values: Array, grid: int) -> Array:
    states = task.starts
    returns, going = np.zeros(states.shape[1]), np.ones(states.shape[1], bool)
    for _ in range(HORIZON):
        best = look_ahead(task, states, grid)(values).argmax(axis=0)
        states, rewards, continues = task.step(states, task.controls[best])
        returns += going * rewards
        going &= continues
    return returns


def optimum(task: Task, grid: int) -> str:
    check_model(task)
    values = solve(task, grid)
    estimate = (interpolation(task, task.starts, grid) @ values).mean()
    return f"{play(task, values, grid).mean():.2f} ({estimate:.2f})"


def swingup(*arguments: object) -> str:
    return output_of([PROGRAM, *arguments])


def shipped(config: str, seed: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        swingup("run", config, "-o", folder, "--set", f"seed={seed}", "--quiet")
        runs = csv.DictReader(Path(folder, "runs.csv").read_text().splitlines())
        options = ["--json", "--episodes", EPISODES, "--seed", seed]
        scores = [
            json.loads(swingup("eval", Path(folder, run["policy"]), *options)) for run in runs
        ]
    means = [score["mean"] for score in scores]
    error = np.median([score["sd"] for score in scores]) / EPISODES**0.5
    return f"{len(means)} | {np.median(means):.2f} ± {error:.2f} | {min(means):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", metavar="CONFIG", help=f"of {', '.join(ZOO)}")
    parser.add_argument("--grid", type=int, default=501, help="points along each axis")
    parser.add_argument("--seed", type=int, default=0, help="of the training and the test starts")
    arguments = parser.parse_args()
    if unknown := set(arguments.configs) - set(ZOO):
        parser.error(f"no classic task's config is called {', '.join(sorted(unknown))}")
    print("| Config | Runs | Median run | Worst run | RL Zoo's best | Optimum: attained (grid) |")
    print("| --- | --: | --: | --: | --: | --: |")
    for config in arguments.configs or ZOO:
        mean, sd, episodes = ZOO[config]
        zoo = f"{mean:.2f} ± {sd / episodes**0.5:.2f}"
        best = optimum(MODELS[config], arguments.grid) if config in MODELS else ""
        print(f"| `{config}` | {shipped(config, arguments.seed)} | {zoo} | {best} |", flush=True)


if __name__ == "__main__":
    main()
