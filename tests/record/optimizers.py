"""Record how many evaluations other implementations take to reach a target.

    python tests/record/optimizers.py > tests/algos/evolve/recorded.h

CMA-ES is pycma's and differential evolution is SciPy's. The ES, the GA and the swarm are written
out here in NumPy. Needs cma, numpy and scipy, and takes a few minutes.
"""

import functools

import cma
import numpy as np
import scipy
import scipy.optimize

RANGE = 10


# The same functions as in tests/algos/evolve/search.h, on rows of `x`.
def sphere(x):
    return ((x - 1) ** 2).sum(axis=1)


def ellipsoid(x):
    return (x - 1) ** 2 @ np.logspace(0, 6, x.shape[1])


def tilted_ellipsoid(x):
    return ellipsoid(x - 2 * (x - 1).mean(axis=1, keepdims=True))


def rosenbrock(x):
    return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(axis=1)


def pycma(cost, genes, seed, covariance, population=0):
    options = {"seed": seed + 1, "verbose": -9, "CMA_diagonal": covariance == "diagonal"}
    options |= {"maxiter": np.inf, "tolstagnation": 0}
    if population:
        options["popsize"] = population
    search = cma.CMAEvolutionStrategy(np.zeros(genes), 0.5, options)
    while search.countiter % 100 or not search.stop():  # as in Rosenbrock's local minimum
        candidates = search.ask()
        search.tell(candidates, cost(np.array(candidates)).tolist())


def scipy_de(cost, genes, seed, strategy, weight, crossover_rate):
    scipy.optimize.differential_evolution(
        lambda columns: cost(columns.T),
        [(-RANGE, RANGE)] * genes,
        strategy=strategy.replace("-", "") + "1bin",
        popsize=50 // genes,
        mutation=weight,
        recombination=crossover_rate,
        init="random",
        updating="deferred",
        vectorized=True,
        polish=False,
        tol=0,
        maxiter=10_000,
        seed=seed,
    )


def numpy_es(cost, genes, seed):
    rng = np.random.default_rng(seed)
    parents, costs = np.empty((0, genes)), np.empty(0)
    children = rng.uniform(-RANGE, RANGE, (50, genes))
    while True:
        parents, costs = np.vstack([parents, children]), np.append(costs, cost(children))
        survivors = np.argsort(costs)[:25]
        parents, costs = parents[survivors], costs[survivors]
        children = rng.choice(parents, 50) + rng.uniform(-1, 1, (50, genes))
        children = children.clip(-RANGE, RANGE)


def numpy_ga(cost, genes, seed):
    rng = np.random.default_rng(seed)
    members = rng.uniform(-RANGE, RANGE, (50, genes))
    while True:
        members = members[np.argsort(cost(members))]
        parents = members[rng.integers(50, size=(4, 2, 48)).min(axis=0)]
        low, high = parents.min(axis=0), parents.max(axis=0)
        children = rng.uniform(low - (high - low) / 2, high + (high - low) / 2)
        children += (rng.random(children.shape) < 0.1) * rng.uniform(-1, 1, children.shape)
        members = np.vstack([members[:2], children.clip(-RANGE, RANGE)])


def numpy_pso(cost, genes, seed):
    rng = np.random.default_rng(seed)
    positions = rng.uniform(-RANGE, RANGE, (30, genes))
    previous, bests, best_costs = positions, positions.copy(), np.full(30, np.inf)
    while True:
        costs = cost(positions)
        better = costs <= best_costs
        bests[better], best_costs[better] = positions[better], costs[better]
        own, social = rng.uniform(0, 2.05, (2, 30, genes))
        pull = own * (bests - positions) + social * (bests[best_costs.argmin()] - positions)
        step = 0.7298 * (positions - previous + pull)
        previous, positions = positions, (positions + step).clip(-RANGE, RANGE)


class ReachedError(Exception):
    pass


def evaluations(search, function, target):
    """To the end of the generation that reaches the target."""
    count = 0

    def cost(candidates):
        nonlocal count
        count += len(candidates)
        costs = function(candidates)
        if costs.min() < target:
            raise ReachedError
        return costs

    try:
        search(cost)
    except ReachedError:
        return count
    return np.inf


def record(source, algorithm, function, genes, target, runs, fixed="", **settings):
    searches = (functools.partial(source, genes=genes, seed=s, **settings) for s in range(runs))
    median = np.median([evaluations(search, function, target) for search in searches])
    text = (fixed + " " + " ".join(f"{key}={value}" for key, value in settings.items())).strip()
    name = function.__name__
    print(f'    {{"{algorithm}", "{text}", {name}, {genes}, {target}, {runs}, {median:.0f}}},')


def main():
    print(
        f"// From tests/record/optimizers.py: pycma {cma.__version__}, SciPy {scipy.__version__}."
    )
    print("// clang-format off")
    print("static const recorded_search recorded[] = {")
    cma_es = functools.partial(record, pycma, "cma-es", target=1e-6, fixed="sigma=0.5")
    for function in sphere, ellipsoid, rosenbrock:
        cma_es(function, 10, runs=15, covariance="full")
    for function in sphere, ellipsoid:  # pycma's diagonal stalls in Rosenbrock's valley
        cma_es(function, 10, runs=15, covariance="diagonal")
    cma_es(tilted_ellipsoid, 10, runs=15, covariance="full")
    cma_es(tilted_ellipsoid, 10, runs=15, covariance="full", population=101)
    cma_es(tilted_ellipsoid, 40, runs=3, covariance="full")
    cma_es(ellipsoid, 100, runs=3, covariance="diagonal")
    de = functools.partial(record, scipy_de, "de", sphere, 10, 1e-6, 51, "population=50")
    de(strategy="rand", weight=0.5, crossover_rate=0.9)
    de(strategy="rand", weight=0.5, crossover_rate=0)
    de(strategy="best", weight=0.8, crossover_rate=0.9)
    de(strategy="current-to-best", weight=0.8, crossover_rate=0.9)
    record(numpy_es, "es", sphere, 10, 1, 201)
    record(numpy_ga, "ga", sphere, 10, 0.001, 201)
    record(numpy_pso, "pso", sphere, 10, 1e-6, 201)
    print("};")


if __name__ == "__main__":
    main()
