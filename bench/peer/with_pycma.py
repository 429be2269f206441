"""CMA-ES in pycma, without logging or stopping tests. A task's episodes are compiled by JAX."""

import cma
import jax
import numpy as np
from objectives import objective_of
from stopwatch import Result, Workload, compiled, serve, time_call


def measure(workload: Workload) -> Result:
    size, genes, generations = workload["population"], workload["genes"], workload["generations"]
    options = {
        "popsize": size,
        "CMA_diagonal": workload.get("covariance") == "diagonal",
        "seed": 1,
        "verbose": -9,
    }
    keys = list(jax.random.split(jax.random.key(0), generations))
    objective, compiling = objective_of(workload), Result()
    if "task" in workload:
        objective, compiling = compiled(objective, keys[0], np.zeros((size, genes), np.float32))

    def search() -> None:
        optimizer = cma.CMAEvolutionStrategy(np.zeros(genes), 1, options)
        for key in keys:
            candidates = optimizer.ask()
            optimizer.tell(candidates, objective(key, np.array(candidates, np.float32)).tolist())

    return compiling | time_call(search, generations * size)


if __name__ == "__main__":
    serve(measure)
