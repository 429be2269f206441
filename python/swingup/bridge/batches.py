"""Environments that are reset and stepped by the slot."""

from collections.abc import Callable
from typing import Any, Protocol

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .start import Refusal

Flatten = Callable[[Any], Any] | None
Rows = NDArray[np.float64]


class Batch(Protocol):
    """Environments in numbered slots. Both calls fill `rows` with observations, one for each slot.

    A step returns each one's reward, whether it terminated and whether it was truncated.
    """

    def reset(self, rows: Rows, slots: list[int], seeds: list[int]) -> None: ...
    def step(self, rows: Rows, slots: list[int], actions: Any) -> list[Any]: ...
    def close(self) -> None: ...


class GymnasiumBatch:
    def __init__(self, make: Callable[[], gymnasium.Env[Any, Any]], flatten: Flatten) -> None:
        self.make, self.flatten = make, flatten
        self.envs: dict[int, gymnasium.Env[Any, Any]] = {}
        self.direction = 1

    def reset(self, rows: Rows, slots: list[int], seeds: list[int]) -> None:
        for i, slot in enumerate(slots):
            if slot not in self.envs:
                self.envs[slot] = self.make()
            observation, _ = self.envs[slot].reset(seed=seeds[i])
            row = self.flatten(observation) if self.flatten else observation
            if np.size(row) != rows.shape[1]:  # NumPy would spread one number over the row
                raise Refusal(
                    f"reset gave {np.size(row)} numbers, where the space has {rows.shape[1]}"
                )
            rows[i] = row

    def step(self, rows: Rows, slots: list[int], actions: Any) -> list[Any]:
        envs, flatten = self.envs, self.flatten
        outcomes: list[Any] = [0] * (3 * len(slots))
        self.direction = -self.direction  # those stepped last are still in the cache
        for i in range(len(slots))[:: self.direction]:
            observation, reward, terminated, truncated, _ = envs[slots[i]].step(actions[i])
            rows[i] = flatten(observation) if flatten else observation
            if not isinstance(reward, float | int):
                reward = np.asarray(reward).item()
            outcomes[3 * i : 3 * i + 3] = reward, bool(terminated), bool(truncated)
        return outcomes

    def close(self) -> None:
        for env in self.envs.values():
            env.close()


class EnvPoolBatch:
    """EnvPool takes seeds only at creation, so slots that are seeded together get a new pool.

    A learner's slots (`lasting`) are seeded once, and then follow their own random numbers.
    """

    def __init__(self, make: Callable[[list[int]], Any], flatten: Flatten, lasting: bool) -> None:
        self.make, self.flatten, self.lasting = make, flatten, lasting
        self.places: dict[int, tuple[Any, int]] = {}  # by slot: a pool, and an index into it

    def by_pool(self, slots: list[int]) -> list[tuple[Any, list[int], NDArray[np.int32]]]:
        """Each pool that has some of the slots, their places in `slots`, and its own indices."""
        groups: dict[int, tuple[Any, list[int], list[int]]] = {}
        for i, slot in enumerate(slots):
            pool, index = self.places[slot]
            _, at, indices = groups.setdefault(id(pool), (pool, [], []))
            at.append(i)
            indices.append(index)
        return [(pool, at, np.array(indices, np.int32)) for pool, at, indices in groups.values()]

    def flattened(self, observations: Any, count: int) -> Any:
        if not self.flatten:
            return observations
        return [self.flatten(pick(observations, i)) for i in range(count)]

    def reset(self, rows: Rows, slots: list[int], seeds: list[int]) -> None:
        new = [i for i, slot in enumerate(slots) if not (self.lasting and slot in self.places)]
        if new:
            pool = self.make([seeds[i] for i in new])
            self.places |= {slots[i]: (pool, index) for index, i in enumerate(new)}
        for pool, at, indices in self.by_pool(slots):
            rows[at] = self.flattened(pool.reset(indices)[0], len(at))

    def step(self, rows: Rows, slots: list[int], actions: Any) -> list[Any]:
        actions, outcomes = np.asarray(actions), np.empty((len(slots), 3))
        for pool, at, indices in self.by_pool(slots):
            observations, *outcome, _ = pool.step(actions[at], indices)
            rows[at] = self.flattened(observations, len(at))
            outcomes[at] = np.transpose(outcome)
        return outcomes.ravel().tolist()

    def close(self) -> None:
        self.places.clear()


class SeparateSlots:
    """A batch of its own for each slot, where every episode draws other arguments."""

    def __init__(self) -> None:
        self.batches: dict[int, Batch] = {}

    def replace(self, slot: int, batch: Batch) -> None:
        if slot in self.batches:
            self.batches[slot].close()
        self.batches[slot] = batch

    def reset(self, rows: Rows, slots: list[int], seeds: list[int]) -> None:
        for i, slot in enumerate(slots):
            self.batches[slot].reset(rows[i:], [0], [seeds[i]])

    def step(self, rows: Rows, slots: list[int], actions: Any) -> list[Any]:
        outcomes = []
        for i, slot in enumerate(slots):
            outcomes += self.batches[slot].step(rows[i:], [0], actions[i : i + 1])
        return outcomes

    def close(self) -> None:
        for batch in self.batches.values():
            batch.close()


def pick(batched: Any, index: int) -> Any:
    if isinstance(batched, dict):
        return {key: pick(part, index) for key, part in batched.items()}
    return batched[index]
