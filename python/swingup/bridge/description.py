"""An environment as a task: its sizes, ranges and settings."""

import difflib
import json
import math
import time
from typing import Any

import numpy as np
from gymnasium import spaces

from .sources import Facts, Source
from .spaces import control_ranges, flattener, is_image, leaves, observation_names, outline
from .start import Refusal

# Where neither the environment nor the config has a time limit, this many steps are an error.
ENDLESS = 100_000
LONGEST_EPISODE = 1_000_000
TIMED_STEPS = 20
LONGEST_TEXT = 1000  # of a setting
# Arguments of these names are listed only when given: most mean something else in a config.
NOT_SETTINGS = {
    "render_mode",
    "max_steps",
    "max_episode_steps",
    "name",
    "plugin",
    "gymnasium",
    "envpool",
}


def read_text(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def as_text(value: Any) -> str | None:
    """What read_text reads back, or None if a config cannot say it."""
    try:
        bare = isinstance(value, str) and value.isprintable() and read_text(value) == value
        text = value if bare else json.dumps(value, sort_keys=True)
    except (TypeError, ValueError):
        return None
    return text if len(text.encode()) <= LONGEST_TEXT else None


def kind_of(value: Any) -> str:
    if isinstance(value, bool):
        return "flag"
    return "real" if isinstance(value, int | float) and abs(value) < 2**53 else "text"


def arguments_of(source: Source, settings: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments that differ from their defaults, each of its default's type."""
    arguments = {}
    for name, given in settings.items():
        value = read_text(given) if isinstance(given, str) else given
        default = source.defaults.get(name, ...)
        if isinstance(default, str) and kind_of(value) == "real":
            value = str(given)
        if kind_of(value) == kind_of(default) == "real":
            whole = value == math.floor(value) and not isinstance(default, float)
            value = int(value) if whole else float(value)
        if isinstance(default, tuple) and isinstance(value, list):
            value = tuple(value)
        if as_text(value) != as_text(default):
            arguments[name] = value
    return arguments


def check_settings(source: Source, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        if as_text(value) is None:
            raise Refusal(f"a setting holds at most {LONGEST_TEXT:,} bytes", name)
        if name == "max_episode_steps":
            raise Refusal("here that is called 'max_steps'", name)
        if name not in source.defaults and not source.takes_any_argument:
            close = difflib.get_close_matches(name, source.defaults, 1)
            hint = f"; did you mean '{close[0]}'?" if close else ""
            raise Refusal(f"the environment takes no such argument{hint}", name)


def setting_rows(source: Source, arguments: dict[str, Any]) -> list[dict[str, str]]:
    """A setting has its default's type, unless it is given a value of another."""
    rows = []
    for name, value in (source.defaults | arguments).items():
        initial = as_text(source.defaults.get(name, ...))
        if name in arguments or (initial is not None and name not in NOT_SETTINGS):
            alike = initial is not None and kind_of(source.defaults[name]) == kind_of(value)
            kind = kind_of(value) if alike else "text"
            rows.append({"name": name, "kind": kind, "initial": initial or ""})
    return rows


def spaces_text(facts: Facts) -> str:
    """What a policy keeps of the spaces. A `Refusal` says why they do not suit."""
    if any(is_image(leaf) for _, leaf in leaves(facts.observation_space)):
        raise Refusal("its observations are images, and swingup's networks take rows of numbers")
    try:
        low, high, _ = control_ranges(facts.action_space)
        action = outline(facts.action_space) | {"low": low, "high": high}
        return json.dumps({"observation": outline(facts.observation_space), "action": action})
    except ValueError as unfit:
        raise Refusal(str(unfit)) from None


def ranges(facts: Facts, limits: dict[str, int]) -> dict[str, Any]:
    observed, text = facts.observation_space, spaces_text(facts)
    low, high, levels = control_ranges(facts.action_space)
    for what, size in {"observations": spaces.flatdim(observed), "controls": len(low)}.items():
        if not 1 <= size <= limits[what]:
            raise Refusal(f"it has {size:,} {what}, and a task has 1 to {limits[what]:,}")
    flat: Any = spaces.flatten_space(observed)
    bounds = np.array([flat.low, flat.high], float)
    bounds[:, ~np.all(np.abs(bounds) < 1e30, axis=0)] = 0  # stands for no range
    return {
        "spaces": text,
        "observation_names": observation_names(observed),
        "observation_low": bounds[0].tolist(),
        "observation_high": bounds[1].tolist(),
        "control_names": [f"action_{i}" for i in range(len(low))] if low[1:] else ["action"],
        "control_low": low,
        "control_high": high,
        "control_levels": levels,
    }


def rehearse(source: Source, arguments: dict[str, Any], facts: Facts, must_end: bool) -> float:
    """Plays at random, to meet a broken environment before any training. Gives a step's seconds."""
    batch = source.batch(arguments, flattener(outline(facts.observation_space)), False)
    rows = np.empty((1, spaces.flatdim(facts.observation_space)))
    facts.action_space.seed(0)
    batch.reset(rows, [0], [0])
    fastest, ended = math.inf, False
    for _ in range(ENDLESS if must_end else min(TIMED_STEPS, facts.max_steps or TIMED_STEPS)):
        action, began = facts.action_space.sample(), time.perf_counter()
        ended = any(batch.step(rows, [0], [action])[1:])
        fastest = min(fastest, time.perf_counter() - began)
        if ended:
            break
    batch.close()
    if must_end and not ended:
        raise Refusal(
            f"an episode had not ended after {ENDLESS:,} steps; give the task 'max_steps'"
        )
    return fastest


def describe(source: Source, request: dict[str, Any]) -> dict[str, Any]:
    settings = request["settings"]
    limit = {"max_steps": settings.pop("max_steps")} if "max_steps" in settings else {}
    check_settings(source, settings)
    arguments = arguments_of(source, settings)
    facts = source.facts(arguments)
    must_end = not (facts.max_steps or limit)
    return ranges(facts, request["limits"]) | {
        "name": facts.name,
        "build": source.build,
        "settings": setting_rows(source, arguments),
        "values": {name: as_text(value) for name, value in arguments.items()}
        | {name: str(value) for name, value in limit.items()},
        "max_steps": min(facts.max_steps or ENDLESS, LONGEST_EPISODE),
        "endless_at": ENDLESS if must_end else 0,
        "step_seconds": rehearse(source, arguments, facts, must_end),
    }
