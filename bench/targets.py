"""The speed and memory targets."""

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
    verdict,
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
TD: Settings = {"task": "Acrobot-v1", "algorithm": "actor-critic", "hidden": [128, 64]}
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
SHORT_RUN: Settings = {"task": "Acrobot-v1", "algorithm": "es", "budget": {"episodes": 200}}


def for_steps(experiment: Settings, steps: int) -> Settings:
    return {**experiment, "budget": {"steps": steps}}


def training_rows(bench: Bench) -> Iterator[list[str]]:
    es = for_steps(ES, bench.scaled(1e6))
    rows = [
        ("ES, 6-8-1, 88 runs, float32", {**es, "precision": "float32"}, 50),
        ("The same in float64", {**es, "precision": "float64"}, 20),
        ("TD actor-critic, 128/64", for_steps(TD, bench.scaled(100_000)), 4.5),
        ("PPO, 2×32, 8 envs × 64 steps", for_steps(PPO, bench.scaled(512_000)), 5),
    ]
    peers = bench.peer("jax_loops", ["jax", "optax"], [experiment for _, experiment, _ in rows])
    for (name, experiment, target), jax in zip(rows, peers, strict=True):
        ours = bench.study(experiment).steps_per_second()
        if jax.rate and jax.compile_seconds:
            against = figure(jax.rate), duration(jax.compile_seconds)
            yield [name, figure(ours), *against, speedup(ours / jax.rate, target), f"{target}×"]
        else:
            yield [name, figure(ours), jax.problem, "", "", f"{target}×"]
    yield solving_row(bench, ppo=peers[-1])


def solving_row(bench: Bench, ppo: PeerResult) -> list[str]:
    study = bench.study("quick-solve")
    scores = study.column("test_score")
    solved = sum(score > -100 for score in scores)
    share = verdict(f"{solved} of {len(scores)} runs above −100", solved >= 0.95 * len(scores))
    ours = study.cost.seconds / len(scores)
    theirs, ratio = ppo.problem, ""
    if ppo.rate:
        theirs = f"{duration(SOLVING_STEPS / ppo.rate)} for {SOLVING_STEPS:,} steps of PPO"
        ratio = speedup(SOLVING_STEPS / ppo.rate / ours, 10)
    return [f"`quick-solve`: {share}", f"{duration(ours)} a run", theirs, "", ratio, "10×"]


def two_core_rows(bench: Bench) -> Iterator[list[str]]:
    wide_ppo = {"task": "Acrobot-v1", "algorithm": "ppo", "envs": 1024, "hidden": [128, 128]}
    rows = {
        "ES, 88 runs, float64": (ES, 1e6),
        "TD actor-critic, 4 runs": ({**TD, "runs": 4}, 5e4),
        "ES, one run of 5,000 offspring": ({**ES, "runs": 1, "offspring": 5000}, 5e7),
        "PPO, one run of 1,024 envs, 2×128": (wide_ppo, 2**17),
    }
    for name, (settings, steps) in rows.items():
        experiment = for_steps(settings, bench.scaled(steps))
        one, two = (bench.study(experiment, cores).cost.seconds for cores in (1, 2))
        yield [name, duration(one), duration(two), speedup(one / two, 1.8)]


def size_rows(bench: Bench) -> Iterator[list[str]]:
    cores = min(2, len(bench.cores))
    few, many = bench.scaled(1000), bench.scaled(10_000)
    rows: list[tuple[str, Settings | str, int]] = [
        ("`okada-2023`, 88 runs", "okada-2023", 50),
        *((f"ES, {n:,} runs of 200 episodes", {**SHORT_RUN, "runs": n}, 200) for n in (few, many)),
    ]
    for name, config, limit in rows:
        study = bench.study(config, cores, once=True)
        cost, runs = study.cost, len(study.column("run"))
        memory = verdict(megabytes(cost), cost.peak_bytes < limit * 1e6)
        yield [name, duration(cost.seconds), duration(cost.seconds / runs), memory, f"{limit} MB"]


def report(bench: Bench) -> None:
    table(
        "Training, against hand-written JAX",
        "Steps a second on one core. Our time is the whole process, with evaluation, saving and "
        f"the report; JAX's is its compiled loop alone ({versions('jax', 'optax')}).",
        ["Workload", "swingup", "JAX", "Compiling", "Ratio", "Target"],
        training_rows(bench),
    )
    if len(bench.cores) < 2:
        print("\nTwo cores against one: not measured, as this process may use only one.")
    else:
        table(
            "Two cores against one",
            "The whole process, by the wall clock. The target is 1.8×.",
            ["Workload", "One core", "Two cores", "Ratio"],
            two_core_rows(bench),
        )
    table(
        "Memory, and many runs",
        f"The whole process, report included, on {min(2, len(bench.cores))} of the cores. "
        "Time is linear if a run costs the same in a larger study.",
        ["Study", "Time", "A run", "Peak memory", "Limit"],
        size_rows(bench),
    )
