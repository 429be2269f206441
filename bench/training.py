"""Training against hand-written JAX, on two cores, and as studies grow."""

from collections.abc import Iterator

from harness import (
    Bench,
    PeerResult,
    Settings,
    duration,
    figure,
    megabytes,
    speedup,
    table,
    versions,
)

# The same workloads as peer/jax_loops.py.
ES: Settings = {
    "task": "AcrobotHeight-v0",
    "algorithm": "es",
    "hidden": [8],
    "offspring": 50,
    "parents": 25,
    "runs": 88,
}
TD: Settings = {  # Pan's
    "task": "Acrobot-v1",
    "algorithm": "actor-critic",
    "hidden": [128, 64],
    "actor_lr": 1e-4,
    "critic_lr": 5e-3,
    "gamma": 0.9,
    "optimizer": "adam",
    "lr_schedule": "constant",
    "actor_warmup": 0,
    "initial_weights": "normal",
    "critic_norm": False,
    "normalize_observations": False,
    "normalize_rewards": False,
    "entropy": 0,
    "noise_steps": 1,
}
PPO: Settings = {
    "task": "Acrobot-v1",
    "algorithm": "ppo",
    "hidden": [32, 32],
    "envs": 8,
    "rollout": 64,
    "epochs": 2,
    "minibatches": 4,
    "lr": 5e-3,
    "lr_schedule": "constant",
    "gae_lambda": 0.95,
    "entropy": 0,
    "normalize_observations": False,
    "normalize_rewards": False,
    "reward_scale": 0.1,
}
SOLVING_STEPS = 40_000  # of JAX's PPO, which quick-solve is held against
RATES = {"lr": {"log": [1e-4, 1e-2]}}
SHORT_RUN: Settings = {"task": "Acrobot-v1", "algorithm": "es", "budget": {"episodes": 200}}


def for_steps(experiment: Settings, steps: int) -> Settings:
    return {**experiment, "budget": {"steps": steps}}


def training_rows(bench: Bench) -> Iterator[list[str]]:
    es = for_steps(ES, bench.scaled(1e6))
    rows = [
        ("ES, 6-8-1, 88 runs, float32", {**es, "precision": "float32"}),
        ("The same in float64", {**es, "precision": "float64"}),
        ("TD actor-critic, Pan's settings", for_steps(TD, bench.scaled(100_000))),
        ("PPO, 2×32, 8 envs × 64 steps", for_steps(PPO, bench.scaled(512_000))),
    ]
    peers = bench.peer("jax_loops", ["jax", "optax"], [experiment for _, experiment in rows])
    for (name, experiment), jax in zip(rows, peers, strict=True):
        ours = bench.study(experiment).steps_per_second()
        if jax.rate and jax.compile_seconds:
            against = figure(jax.rate), duration(jax.compile_seconds)
            yield [name, figure(ours), *against, speedup(ours / jax.rate)]
        else:
            yield [name, figure(ours), jax.problem, "", ""]
    yield solving_row(bench, ppo=peers[-1])


def solving_row(bench: Bench, ppo: PeerResult) -> list[str]:
    study = bench.study("quick-solve")
    scores = study.column("test_score")
    solved = sum(score > -100 for score in scores)
    share = f"{solved} of {len(scores)} runs above −100"
    ours = study.cost.seconds / len(scores)
    theirs, ratio = ppo.problem, ""
    if ppo.rate:
        theirs = f"{duration(SOLVING_STEPS / ppo.rate)} for {SOLVING_STEPS:,} steps of PPO"
        ratio = speedup(SOLVING_STEPS / ppo.rate / ours)
    return [f"`quick-solve`: {share}", f"{duration(ours)} a run", theirs, "", ratio]


def two_core_rows(bench: Bench) -> Iterator[list[str]]:
    wide_ppo = {"task": "Acrobot-v1", "algorithm": "ppo", "envs": 1024, "hidden": [128, 128]}
    rows = {
        "ES, 88 runs, float64": (ES, 1e6),
        "TD actor-critic, 4 runs": ({**TD, "runs": 4}, 5e4),
        "ES, one run of 5,000 offspring": ({**ES, "runs": 1, "offspring": 5000}, 5e7),
        "Tuning `ppo`, 16 trials": ({**PPO, "tune": {"trials": 16, "space": RATES}}, 2**16),
        "PPO, one run of 1,024 envs, 2×128": (wide_ppo, 2**17),
    }
    for name, (settings, steps) in rows.items():
        experiment = for_steps(settings, bench.scaled(steps))
        one, two = (bench.study(experiment, cores).cost.seconds for cores in (1, 2))
        yield [name, duration(one), duration(two), speedup(one / two)]


def size_rows(bench: Bench) -> Iterator[list[str]]:
    cores = min(2, len(bench.cores))
    short = {**SHORT_RUN, "runs": 100}
    rows: list[tuple[str, Settings | str]] = [
        ("`compare`", "compare"),
        ("`okada-2023`", "okada-2023"),
    ]
    for size in (bench.scaled(10), bench.scaled(100)):
        masses = [1 + i / size for i in range(size)]
        steps = {"step_size": {"log": [0.01, 10]}}
        rows += [
            (f"Runs of `es`: {100 * size:,}", {**SHORT_RUN, "runs": 100 * size}),
            (
                f"Trials of tuning: {32 * size:,}",
                SHORT_RUN | {"tune": {"trials": 32 * size, "space": steps}},
            ),
            (
                f"Points of validation, for 100 runs: {2 * size}",
                short | {"validation": {"points": 2 * size, "episodes": 20}},
            ),
            (
                f"Values of `robustness`, for 100 runs: {size}",
                short | {"robustness": {"task.mass2": masses}},
            ),
        ]
    for name, config in sorted(rows, key=lambda row: row[0].partition(":")[0]):
        cost = bench.study(config, cores, once=True).cost
        yield [name, duration(cost.seconds), megabytes(cost)]


def report(bench: Bench) -> None:
    table(
        "Training, against hand-written JAX",
        "Steps a second on one core. Our time is the whole process, with evaluation, saving and "
        f"the report; JAX's is its compiled loop alone ({versions('jax', 'optax')}).",
        ["Workload", "swingup", "JAX", "Compiling", "Ratio"],
        training_rows(bench),
    )
    if len(bench.cores) < 2:
        print("\nTwo cores against one: not measured, as this process may use only one.")
    else:
        table(
            "Two cores against one",
            "The whole process, by the wall clock.",
            ["Workload", "One core", "Two cores", "Ratio"],
            two_core_rows(bench),
        )
    table(
        "Time and memory as studies grow",
        f"The whole process, report included, on {min(2, len(bench.cores))} of the cores. "
        "A run of `es` has 200 episodes.",
        ["Study", "Time", "Peak memory"],
        size_rows(bench),
    )
