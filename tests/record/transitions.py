"""Record single steps of Gymnasium's classic control tasks, for tests/env/test_gymnasium.c.

    python tests/record/transitions.py > tests/env/fixtures/gymnasium.txt

An argument multiplies the number of random states, for a wider check than the committed one.
"""

import itertools
import math
import sys

import gymnasium
import numpy as np

SCALE = int(sys.argv[1]) if len(sys.argv) > 1 else 1
RNG = np.random.default_rng(0)
PI = math.pi


class AnyTorque:
    """Replaces the Acrobot's table of three torques, so that an action is a control."""

    def __init__(self, limit):
        self.limit = limit

    def __getitem__(self, control):
        return self.limit * control


def acrobot(mass1=1, mass2=1, length1=1, length2=1, torque_limit=1, dt=0.2):
    env = gymnasium.make("Acrobot-v1").unwrapped
    # Gymnasium has one moment of inertia, and reads it for each link in turn.
    moments = itertools.cycle([mass1 * length1**2, mass2 * length2**2])
    env.__class__ = type("Acrobot", (type(env),), {"LINK_MOI": property(lambda _: next(moments))})
    env.LINK_MASS_1, env.LINK_MASS_2, env.dt = mass1, mass2, dt
    env.LINK_LENGTH_1, env.LINK_COM_POS_1 = length1, length1 / 2
    env.LINK_LENGTH_2, env.LINK_COM_POS_2 = length2, length2 / 2
    env.AVAIL_TORQUE = AnyTorque(torque_limit)
    return env


def cartpole(cart_mass=1, pole_mass=0.1, pole_length=1, force=10, gravity=9.8, dt=0.02):
    env = gymnasium.make("CartPole-v1").unwrapped
    env.masscart, env.masspole, env.total_mass = cart_mass, pole_mass, cart_mass + pole_mass
    env.length, env.polemass_length = pole_length / 2, pole_mass * pole_length / 2
    env.force_mag, env.gravity, env.tau = force, gravity, dt
    return env


def pendulum(mass=1.0, length=1.0, gravity=10.0, dt=0.05):
    env = gymnasium.make("Pendulum-v1", g=gravity).unwrapped
    env.m, env.l, env.dt = mass, length, dt
    return env


def mountain_car(power=0.001):
    env = gymnasium.make("MountainCar-v0").unwrapped
    env.force = power
    return env


def continuous_car(power=0.0015):
    env = gymnasium.make("MountainCarContinuous-v0").unwrapped
    env.power = power
    return env


MAKERS = {
    "Acrobot-v1": acrobot,
    "AcrobotHeight-v0": acrobot,
    "CartPole-v1": cartpole,
    "Pendulum-v1": pendulum,
    "MountainCar-v0": mountain_car,
    "MountainCarContinuous-v0": continuous_car,
}


class Recorder:
    """Prints one section: a line that names the task and its settings, then a line a step."""

    def __init__(self, task, **settings):
        self.task, self.env = task, MAKERS[task](**settings)
        self.state_type = np.float32 if task == "MountainCarContinuous-v0" else np.float64
        size = len(self.start())
        print("task", task, size, *(f"{key}={value}" for key, value in settings.items()))

    def start(self):
        self.env.reset(seed=int(RNG.integers(2**31)))
        return np.array(self.env.state)

    def action(self, control):
        if self.task.startswith("Acrobot"):
            return control
        if isinstance(self.env.action_space, gymnasium.spaces.Discrete):
            return round((control + 1) / 2 * (self.env.action_space.n - 1))
        return np.array([control], np.float32)

    def random_control(self):
        if self.task == "AcrobotHeight-v0":
            return round(RNG.uniform(-1, 1), 3)
        space = self.env.action_space
        if isinstance(space, gymnasium.spaces.Discrete):
            return float(RNG.choice(np.linspace(-1, 1, space.n)))
        return round(RNG.uniform(-1, 1) * float(space.high[0]), 3)

    def step(self, state, control):
        self.env.state = np.array(state, self.state_type)
        self.env.steps_beyond_terminated = None
        observation, reward, terminated, _, _ = self.env.step(self.action(control))
        after = np.array(self.env.state, np.float64)
        if self.task == "AcrobotHeight-v0":
            upper, lower = self.env.LINK_LENGTH_1, self.env.LINK_LENGTH_2
            drop = upper * np.cos(after[0]) + lower * np.cos(after[0] + after[1])
            reward, terminated = 0.5 - drop / (2 * (upper + lower)), False
        return after, observation, float(reward), terminated

    def wobble(self, state, control):
        """How far Gymnasium's own result moves when one input moves to an adjacent float64."""
        after, moves = self.step(state, control)[0], []
        for i, towards in itertools.product(range(len(state)), (-math.inf, math.inf)):
            nudged = np.array(state)
            nudged[i] = np.nextafter(nudged[i], towards)
            change = self.step(nudged, control)[0] - after
            moves.append(max(abs(math.remainder(x, 2 * PI)) for x in change))
        return max(moves)

    def notes(self, state, control):
        if self.task.startswith("Acrobot"):
            yield f"wobble={self.wobble(state, control):.2g}"
        # NumPy squares the torque with the C library's powf, which is not always rounded right.
        torque = np.float32(np.clip(control, -2, 2))
        if self.task == "Pendulum-v1" and torque**2 != torque * torque:
            yield "powf"

    def record(self, state, control, *notes):
        state = np.array(state, self.state_type).astype(np.float64)
        notes = [*notes, *self.notes(state, control)]
        after, observation, reward, terminated = self.step(state, control)
        print(*state, control, *after, *observation, reward, int(terminated), *notes)
        return after, terminated

    def scatter(self, count, low, high):
        for _ in range(count * SCALE):
            self.record(RNG.uniform(low, high).round(4), self.random_control())

    def follow(self, state, steps, policy):
        for _ in range(steps):
            state, terminated = self.record(state, policy(state))
            if terminated:
                return

    def straddle(self, inside, outside, control, margin):
        """Records a state on each side of the edge where the step begins to terminate."""
        inside, outside = np.array(inside, np.float64), np.array(outside, np.float64)
        assert not self.step(inside, control)[3] and self.step(outside, control)[3]
        direction = (outside - inside) / np.linalg.norm(outside - inside)
        for _ in range(60):
            middle = (inside + outside) / 2
            if self.step(middle, control)[3]:
                outside = middle
            else:
                inside = middle
        assert not self.record(inside - margin * direction, control, "edge")[1]
        assert self.record(outside + margin * direction, control, "edge")[1]


def record_acrobot():
    brisk, fastest = np.array([PI, PI, 4, 8]), np.array([PI, PI, 4 * PI, 9 * PI])
    swing = Recorder("Acrobot-v1")
    swing.follow(swing.start(), 100, lambda state: math.copysign(1, state[3]))
    swing.follow([0, 3.1, 0, 28], 10, lambda _: 0)
    swing.scatter(30, -brisk, brisk)
    swing.scatter(50, -fastest, fastest)
    # The most sensitive of 5,000 states drawn like those.
    swing.record([-0.331, 1.749, 11.5602, 26.4183], 0)
    swing.record([-0.6168, -1.2138, -11.6707, -27.6047], -1)
    swing.record([-0.4754, 1.3271, -11.8665, -26.0067], 1)
    for sign in (-1, 1):
        swing.record(sign * np.array([3.1, 3.1, 1, 1]), sign)
        swing.record(sign * np.array([PI, PI, 0, 0]), 0)
        for bend in (-0.5, 0, 1):
            swing.straddle([0, bend, 0, 0], [sign * 3, bend, 0, 0], sign, 1e-12)
    for settings in (
        {},
        {"mass1": 2, "mass2": 0.5},
        {"length1": 0.7, "length2": 1.6},
        {"torque_limit": 3, "dt": 0.05},
        {"mass1": 0.6, "mass2": 1.5, "length1": 1.2, "length2": 0.8, "dt": 0.1},
    ):
        Recorder("AcrobotHeight-v0", **settings).scatter(10, -brisk, brisk)
    Recorder("AcrobotHeight-v0", dt=0.01).scatter(10, -1.1 * fastest, 1.1 * fastest)


def record_cartpole():
    reach = np.array([2.5, 3, 0.22, 3])
    cart = Recorder("CartPole-v1")
    cart.follow(cart.start(), 15, lambda _: 1)
    cart.scatter(25, -reach, reach)
    for outside in ([3, 1, 0, 0], [-3, -1, 0, 0], [0, 0, 0.3, 1], [0, 0, -0.3, -1]):
        cart.straddle([0, 0, 0, 0], outside, -1, 1e-12)
    changed = {"cart_mass": 2, "pole_mass": 0.3, "pole_length": 1.5, "force": 7, "gravity": 3.7}
    Recorder("CartPole-v1", **changed, dt=0.01).scatter(8, -reach, reach)


def record_pendulum():
    rod = Recorder("Pendulum-v1")
    rod.scatter(30, [-10, -8], [10, 8])
    for sign in (-1, 1):
        rod.record([sign * 4, 0], 0)
        rod.record([sign * 3.1, sign * 3], sign * 5)
        rod.record([sign * 1.5, sign * 7.9], sign * 2)
    Recorder("Pendulum-v1", mass=1.3, length=0.7, gravity=9.81, dt=0.02).scatter(
        8, [-4, -8], [4, 8]
    )


def record_car(task, margin):
    low, high = [-1.2, -0.07], [0.6, 0.07]
    car = Recorder(task)
    car.scatter(30, low, high)
    for state in ([-1.19, -0.05], [-1.2, 0], [-0.5, 0.07], [-0.5, -0.07], [0.59, 0.05]):
        car.record(state, math.copysign(1, state[1]))
    car.record([0.58, -0.02], -1)  # past the flag, but rolling back
    car.straddle([0.3, 0.02], [0.55, 0.02], 1, margin)
    Recorder(task, power=0.004).scatter(8, low, high)


print(f"# Gymnasium {gymnasium.__version__}, NumPy {np.__version__}: tests/record/transitions.py")
print("# state, control, next state, observation, reward, terminated, notes")
record_acrobot()
record_cartpole()
record_pendulum()
record_car("MountainCar-v0", 1e-12)
record_car("MountainCarContinuous-v0", 0)
