"""The evolutionary algorithms, on an objective of your own."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._config import as_text
from ._native import Handle, call, encode, lib, texts, whole


def vector(name: str, values: ArrayLike, size: int, dtype: type) -> NDArray[Any]:
    array: NDArray[Any] = np.ascontiguousarray(values, dtype)
    if array.shape != (size,):
        raise ValueError(f"expected {name} of shape ({size},), not {array.shape}")
    return array


class Optimizer:
    """Ask for candidates, and tell how good they were. Higher is better, and NaN ranks last.

    The search begins around `start`, or 0. `swingup list ALGORITHM` shows the settings.
    """

    def __init__(
        self,
        algorithm: str,
        genes: int,
        *,
        seed: int = 0,
        start: ArrayLike | None = None,
        **settings: Any,
    ) -> None:
        self.genes = whole("genes", genes)
        pairs = [f"{k}={v if isinstance(v, str) else as_text(v)}" for k, v in settings.items()]
        arguments = encode(algorithm), self.genes, *texts(pairs), whole("seed", seed, 64)
        self._search = Handle(call(lib.su_optimizer_create, *arguments), lib.su_optimizer_destroy)
        if start is not None:
            origin = vector("a start", start, self.genes, np.float32)
            call(lib.su_optimizer_start_at, self._search, origin.ctypes)
        self.population: int = lib.su_optimizer_population(self._search)

    def ask(self) -> NDArray[np.float32]:
        """This generation's candidates, [population][genes]: the same ones until you tell."""
        shape = self.population, self.genes
        return np.ctypeslib.as_array(lib.su_optimizer_ask(self._search), shape).copy()

    def tell(self, fitness: ArrayLike) -> None:
        """One number for each candidate."""
        values = vector("fitness", fitness, self.population, np.float64)
        lib.su_optimizer_tell(self._search, values.ctypes)

    def best(self) -> tuple[NDArray[np.float32], float]:
        """The fittest candidate so far and its fitness, which is NaN before there is one."""
        genes = np.empty(self.genes, np.float32)
        return genes, lib.su_optimizer_best(self._search, genes.ctypes)

    def recommend(self) -> NDArray[np.float32]:
        """The search's own best guess. On a noisy objective the fittest is just the luckiest."""
        genes = np.empty(self.genes, np.float32)
        lib.su_optimizer_recommend(self._search, genes.ctypes)
        return genes
