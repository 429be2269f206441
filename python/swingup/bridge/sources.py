"""Where environments come from: Gymnasium's registry, a class or factory, or EnvPool."""

import base64
import contextlib
import dataclasses
import functools
import importlib
import inspect
import json
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any, Protocol

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from .batches import Batch, EnvPoolBatch, Flatten, GymnasiumBatch
from .fingerprint import fingerprint, is_installed
from .start import Refusal


@dataclasses.dataclass
class Facts:
    """What an environment says of itself, once it is made."""

    name: str
    observation_space: gymnasium.Space[Any]
    action_space: gymnasium.Space[Any]
    max_steps: int | None


class Source(Protocol):
    build: str  # tells apart tasks of one name, such as Gymnasium's CartPole-v1 and ours
    defaults: dict[str, Any]  # of the keyword arguments that it is known to take
    takes_any_argument: bool

    def facts(self, arguments: dict[str, Any]) -> Facts: ...
    def batch(self, arguments: dict[str, Any], flatten: Flatten, lasting: bool) -> Batch: ...


class GymnasiumSource:
    """A registered environment, or a class or factory."""

    def __init__(self, maker: EnvSpec | Callable[..., Any]) -> None:
        self.maker = maker
        name = maker.id if isinstance(maker, EnvSpec) else getattr(maker, "__name__", "")
        self.name = "" if name == "<lambda>" else name
        creator: Any = maker.entry_point if isinstance(maker, EnvSpec) else maker
        creator = load_env_creator(creator) if isinstance(creator, str) else creator
        parameters = inspect.signature(creator).parameters.values()
        self.takes_any_argument = any(p.kind == p.VAR_KEYWORD for p in parameters)
        named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        self.defaults = {p.name: p.default for p in named} | getattr(maker, "kwargs", {})
        installed = hasattr(creator, "__qualname__") and is_installed(creator.__module__)
        self.build = "gymnasium" if installed else fingerprint(creator)

    def make(self, arguments: dict[str, Any]) -> gymnasium.Env[Any, Any]:
        try:
            if isinstance(self.maker, EnvSpec):  # the time limit is the C side's
                return gymnasium.make(self.maker, -1, disable_env_checker=True, **arguments)
            env = self.maker(**arguments)
        except gymnasium.error.DependencyNotInstalled as missing:
            raise Refusal(str(missing)) from None
        if not isinstance(env, gymnasium.Env):
            raise Refusal(f"the factory must return a gymnasium.Env, not a {type(env).__name__}")
        return env

    def facts(self, arguments: dict[str, Any]) -> Facts:
        with contextlib.closing(self.make(arguments)) as env:
            spec = self.maker if isinstance(self.maker, EnvSpec) else env.spec
            name = self.name or (spec.id if spec else type(env.unwrapped).__name__)
            return Facts(name, env.observation_space, env.action_space, time_limit(env, spec))

    def batch(self, arguments: dict[str, Any], flatten: Flatten, lasting: bool) -> Batch:
        return GymnasiumBatch(lambda: self.make(arguments), flatten)


def time_limit(env: gymnasium.Env[Any, Any], spec: EnvSpec | None) -> int | None:
    if spec and spec.max_episode_steps:
        return spec.max_episode_steps
    wrapped = env.has_wrapper_attr("_max_episode_steps")  # in a TimeLimit, without a spec
    return env.get_wrapper_attr("_max_episode_steps") if wrapped else None


class EnvPoolSource:
    build = "envpool"
    takes_any_argument = False
    NOT_THE_TASKS = (
        "num_envs batch_size num_threads max_num_players thread_affinity_offset base_path seed "
        "env_seed gym_reset_return_info max_episode_steps"
    )

    def __init__(self, name: str) -> None:
        self.envpool, self.name = importlib.import_module("envpool"), name
        if name not in self.envpool.list_all_envs():
            raise Refusal("EnvPool has no such environment")
        config = self.envpool.make_spec(name).config._asdict()
        self.defaults = {k: v for k, v in config.items() if k not in self.NOT_THE_TASKS.split()}

    def facts(self, arguments: dict[str, Any]) -> Facts:
        spec = self.envpool.make_spec(self.name, **arguments)
        spaces = spec.gymnasium_observation_space, spec.gymnasium_action_space
        limit = spec.config.max_episode_steps
        return Facts(self.name, *spaces, limit if limit < 2**31 - 1 else None)

    def batch(self, arguments: dict[str, Any], flatten: Flatten, lasting: bool) -> Batch:
        def make(seeds: list[int]) -> Any:
            return self.envpool.make_gymnasium(
                self.name,
                num_envs=len(seeds),
                num_threads=1,
                seed=[seed % (2**31 - 1) for seed in seeds],
                max_episode_steps=2**31 - 1,  # the time limit is the C side's
                **arguments,
            )

        return EnvPoolBatch(make, flatten, lasting)


def locate(kind: str, name: str, folder: str | None, definition: dict[str, Any] | None) -> Source:
    """`definition` is a Python host's: its path, and perhaps the environment's maker, pickled."""
    definition = definition or {}
    sys.path[:0] = [entry for entry in definition.get("path", []) if entry not in sys.path]
    if kind == "envpool":
        return EnvPoolSource(name)
    if "error" in definition:
        raise Refusal(definition["error"])
    if "pickle" in definition:
        maker, named = pickle.loads(base64.b64decode(definition["pickle"]))
        gymnasium.registry.update({spec.id: spec for spec in named})
        return GymnasiumSource(maker)
    module_name, _, name = name.rpartition(":")
    if module_name:
        sys.path[:0] = [entry for entry in (folder, os.getcwd()) if entry and entry not in sys.path]
        maker = getattr(importlib.import_module(module_name), name, None)
        if callable(maker):
            return GymnasiumSource(maker)
    try:
        return GymnasiumSource(gymnasium.spec(name))
    except gymnasium.error.Error as unknown:
        raise Refusal(str(unknown)) from None


@functools.cache
def locate_once(where: str) -> Source:
    """The fingerprint must be taken before any environment has changed what its code names."""
    return locate(**json.loads(where))


def find(where: dict[str, Any]) -> Source:
    return locate_once(json.dumps(where))
