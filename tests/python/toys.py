"""Small environments with the habits and the faults of real ones."""

import ctypes
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium import spaces


class Slide(gymnasium.Env):
    """A point to push to 0. Its episodes end themselves, after 5 to 14 steps."""

    observation_space = spaces.Box(-np.inf, np.inf, (2,), np.float64)
    action_space = spaces.Box(-0.3, 0.7, (1,), np.float64)

    def __init__(self, gain=1.0, bonus=0, label="plain"):
        assert type(gain) is float and type(label) is str
        self.gain, self.bonus = gain, bonus

    def observe(self):
        return np.array([self.x, self.left])

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.x, self.left = self.np_random.uniform(-1, 1), self.np_random.integers(5, 15)
        return self.observe(), {}

    def push(self, action):
        return action[0]

    def step(self, action):
        assert self.left > 0 and action in self.action_space, action
        self.x += self.gain * self.push(action) + self.np_random.normal(0, 0.01)
        self.left -= 1
        return self.observe(), self.bonus - abs(self.x), self.left == 0, False, {}


class Thrifty(Slide):
    """Returns the same array every time, shared by all instances, and spoils its actions."""

    shared = np.zeros(2)

    def observe(self):
        self.shared[:] = super().observe()
        return self.shared

    def step(self, action):
        outcome = super().step(action)
        action[:] = 99
        return outcome


class Unseeded(Slide):
    def reset(self, *, seed=None, options=None):
        return super().reset(seed=int.from_bytes(os.urandom(4)))


class Nested(Slide):
    observation_space = spaces.Dict(
        where=spaces.Box(-99, 99, (1, 1)),
        rest=spaces.Tuple([spaces.Discrete(2, start=-1), spaces.MultiBinary(2), spaces.Text(2)]),
    )
    action_space = spaces.MultiDiscrete([3, 2, 1], start=[-1, 5, 2])

    def observe(self):
        rest = (-int(self.x < 0), np.array([1, 0], np.int8), "ab")
        return {"where": np.array([[self.x]], np.float32), "rest": rest}

    def push(self, action):
        return 0.1 * action[0] * (action[1] - 4)


class Shifted(Slide):
    action_space = spaces.Discrete(3, start=4)

    def push(self, action):
        return 0.2 * (action - 5)


class Endless(Slide):
    """With `once_pushed`, it ends under the rehearsal's random actions, but never for a policy."""

    def __init__(self, once_pushed=False):
        super().__init__()
        self.once_pushed = once_pushed

    def reset(self, *, seed=None, options=None):
        self.ends = self.once_pushed and seed == 0
        return super().reset(seed=seed)

    def step(self, action):
        return np.zeros(2), 1.0, self.ends, False, {}


class Faulty(Slide):
    """Goes wrong after some steps, while a file called `armed` exists."""

    def __init__(self, how="raise"):
        super().__init__()
        self.how, self.steps = how, 0

    def step(self, action):
        self.steps += 1
        if self.steps == 25 and Path("armed").exists():
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            Path("child").write_text(str(child.pid))
            threading.Thread(target=time.sleep, args=[600]).start()
            self.go_wrong()
        return super().step(action)

    def go_wrong(self):
        if self.how == "crash":
            ctypes.string_at(0)
        if self.how == "kill":
            os.kill(os.getppid(), 9)
            time.sleep(600)
        if self.how == "exit":
            os._exit(7)
        raise RuntimeError("the rope broke")


class Stopping(gymnasium.Wrapper):
    """Sends Ctrl-C to the process in the file `victim`, once, and dawdles until it has stopped."""

    def __init__(self, env):
        super().__init__(env)
        self.steps, self.dawdling = 0, False

    def step(self, action):
        self.steps += 1
        if self.steps == 203 and Path("victim").exists():
            victim = int(Path("victim").read_text())
            Path("victim").unlink()
            os.kill(victim, 2)
            self.dawdling = True
        if self.dawdling:
            time.sleep(0.002)
        return super().step(action)


def with_spaces(observation_space=Slide.observation_space, action_space=Slide.action_space):
    def make():
        env = Slide()
        env.observation_space, env.action_space = observation_space, action_space
        return env

    return make


gymnasium.register("Slide-v0", Slide, max_episode_steps=8)
