"""Evolution in evosax: one compiled scan, over one search or several, whichever is faster."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import optax
from evosax import algorithms
from jax import Array, random
from objectives import objective_of
from stopwatch import Result, Workload, serve, time_jit

SIDE_BY_SIDE = 8
AROUND_A_MEAN = {
    "cma-es": algorithms.CMA_ES,
    "openai-es": partial(algorithms.Open_ES, optimizer=optax.adam(0.3)),
}
FROM_A_POPULATION = {
    "de": algorithms.DifferentialEvolution,
    "ga": algorithms.SimpleGA,
    "pso": algorithms.PSO,
}


def measure(workload: Workload) -> Result:
    name, size, genes = workload["algorithm"], workload["population"], workload["genes"]
    kind: Any = (AROUND_A_MEAN | FROM_A_POPULATION)[name]
    if workload.get("covariance") == "diagonal":
        kind = algorithms.Sep_CMA_ES
    optimizer = kind(population_size=size, solution=jnp.zeros(genes))
    params, objective = optimizer.default_params, objective_of(workload)

    def generation(state: Any, keys: Array) -> Any:
        candidates, state = optimizer.ask(keys[0], state, params)
        fitness = objective(keys[1], candidates)
        return optimizer.tell(keys[2], candidates, fitness, state, params)[0], None

    def search(key: Array) -> Any:
        if name in AROUND_A_MEAN:
            state = optimizer.init(key, jnp.zeros(genes), params)
        else:
            first = random.uniform(key, (size, genes), minval=-10, maxval=10)
            state = optimizer.init(key, first, objective(key, first), params)
        return jax.lax.scan(generation, state, random.split(key, (workload["generations"], 3)))

    work, keys = workload["generations"] * size, random.split(random.key(0), SIDE_BY_SIDE)
    results = time_jit(search, work, keys[0]), time_jit(jax.vmap(search), work * len(keys), keys)
    return max(results, key=lambda result: result["rate"])


if __name__ == "__main__":
    serve(measure)
