"""Against what a user would pick instead."""

from collections.abc import Callable
from dataclasses import dataclass

from harness import Bench, PeerResult, Settings, duration, figure, speedup, table, versions
from training import PPO, for_steps


@dataclass
class Peer:
    name: str
    script: str
    packages: list[str]  # the peer itself, and then what its script needs
    offers: Callable[[Settings], bool] = lambda _: True


ON_GYMNAX = ["gymnax", "jax", "six"]  # gymnax imports six without requiring it
GYMNASIUM = Peer("Gymnasium", "with_gymnasium", ["gymnasium"])
ENVPOOL = Peer("EnvPool", "with_envpool", ["envpool"])
GYMNAX = Peer("gymnax", "with_gymnax", ON_GYMNAX)
SB3 = Peer("Stable-Baselines3", "with_sb3", ["stable-baselines3", "torch"])
REJAX = Peer("rejax", "with_rejax", ["rejax", *ON_GYMNAX])
EVOSAX = Peer("evosax", "with_evosax", ["evosax", *ON_GYMNAX])
PYCMA = Peer("pycma", "with_pycma", ["cma", *ON_GYMNAX], lambda row: row["algorithm"] == "cma-es")
RLIABLE = Peer("rliable", "with_rliable", ["rliable", "arch", "pandas"])

# Without double Q and n-step returns, which Stable-Baselines3 and rejax do not both have.
DQN: Settings = {
    "task": "Acrobot-v1",
    "algorithm": "dqn",
    "hidden": [64, 64],
    "envs": 4,
    "buffer": 10_000,  # rejax slows down as this grows
    "warmup": 200,
    "batch": 128,
    "train_every": 4,
    "target_every": 100,
    "lr": 2e-3,
    "double_q": False,
    "n_step": 1,
}
SAC: Settings = {
    "task": "Pendulum-v1",
    "algorithm": "sac",
    "hidden": [64, 64],
    "envs": 1,
    "buffer": 10_000,
    "warmup": 100,
    "batch": 100,
    "train_every": 1,
    "lr": 1e-3,
    "n_step": 1,
}
PENDULUM_GENES = 41  # of a 3-8-1 network


def cell(result: PeerResult | None) -> str:
    if result is None:
        return "not offered"
    if result.rate is None:
        return result.problem
    compiling = f" (+{duration(result.compile_seconds)})" if result.compile_seconds else ""
    return figure(result.rate) + compiling


def compare(
    bench: Bench,
    title: str,
    method: str,
    peers: list[Peer],
    workloads: dict[str, Settings],
    our_rate: Callable[[Settings], float],
) -> None:
    columns = []
    for peer in peers:
        offered = {name: row for name, row in workloads.items() if peer.offers(row)}
        results = bench.peer(peer.script, peer.packages, list(offered.values()))
        columns.append(dict(zip(offered, results, strict=True)))
    rows = []
    for name, workload in workloads.items():
        ours, theirs = our_rate(workload), [column.get(name) for column in columns]
        rates = [result.rate for result in theirs if result and result.rate]
        ratio = speedup(ours / max(rates)) if rates else ""
        if rates and any(result and result.problem for result in theirs):
            ratio += ", among those that ran"
        rows.append([name, figure(ours), *map(cell, theirs), ratio])
    packages = dict.fromkeys(package for peer in peers for package in peer.packages)
    header = ["Workload", "swingup", *(peer.name for peer in peers), "Against the fastest"]
    table(title, f"{method} Versions: {versions(*packages)}.", header, rows)


def stepping(bench: Bench) -> None:
    sizes = [(task, 1024) for task in bench.tasks] + [("Acrobot-v1", 1), ("CartPole-v1", 1)]
    workloads = {
        f"`{task}` × {envs:,}": {"task": task, "envs": envs}
        for task, envs in sizes
        if task != "AcrobotHeight-v0"  # ours alone
    }
    compare(
        bench,
        "Stepping",
        "Steps a second on one core, under random controls drawn beforehand, with resets. swingup "
        "(through `su_simulator_step`) and gymnax compute in float32, the others in float64. "
        "Compile time is in brackets, and not counted.",
        [GYMNASIUM, ENVPOOL, GYMNAX],
        workloads,
        lambda row: 1 / bench.library("step", row["task"], row["envs"], "float32"),
    )


def learning(bench: Bench) -> None:
    larger = {"hidden": [64, 64], "envs": 64, "rollout": 32, "epochs": 4, "minibatches": 8}
    rows = {
        "PPO, 2×32, 8 envs × 64 steps": for_steps(PPO, bench.scaled(100) * 512),
        "PPO, 2×64, 64 envs × 32 steps": for_steps(PPO | larger, bench.scaled(20) * 2048),
        "DQN, 2×64, a batch of 128 every 4 steps": for_steps(DQN, bench.scaled(10_000)),
        "SAC, 2×64, a batch of 100": for_steps(SAC, bench.scaled(1500) + 100),
        "TD3, 2×64, a batch of 100": for_steps(
            SAC | {"algorithm": "td3"}, bench.scaled(1500) + 100
        ),
    }
    compare(
        bench,
        "Learners",
        "Steps a second of 8 runs on `Acrobot-v1`, or `Pendulum-v1` for SAC and TD3, on one core, "
        "with the same networks, batches "
        "and updates. Our time is the whole process, and a peer's is its training alone. "
        "rejax takes one run or all side by side, whichever is faster, and Stable-Baselines3 takes "
        "a quarter of one.",
        [SB3, REJAX],
        {name: row | {"runs": 8} for name, row in rows.items()},
        lambda row: bench.study(row).steps_per_second(),
    )


def search_rate(bench: Bench, row: Settings) -> float:
    settings = {key: row[key] for key in row if key not in ("genes", "generations")}
    if "task" in row:
        budget = {"episodes": row["generations"] * row["population"]}
        study = bench.study(settings | {"runs": 8, "starts": 1, "budget": budget})
        return sum(study.column("episodes")) / study.cost.seconds
    algorithm = settings.pop("algorithm")
    pairs = [f"{key}={value}" for key, value in settings.items()]
    return 1 / bench.library("optimize", algorithm, row["genes"], row["generations"], *pairs)


def evolution(bench: Bench) -> None:
    def search(algorithm: str, genes: int, generations: int, **more: str) -> Settings:
        sizes = {"population": 64, "genes": genes, "generations": bench.scaled(generations)}
        return {"algorithm": algorithm, **sizes, **more}

    workloads = {
        f"`{name}`, 65 genes": search(name, 65, 200)
        for name in ("cma-es", "openai-es", "de", "pso", "ga")
    }
    workloads["`cma-es`, 256 genes"] = search("cma-es", 256, 40)
    workloads["`cma-es`, diagonal, 1,000 genes"] = search(
        "cma-es", 1000, 100, covariance="diagonal"
    )
    for name in ("cma-es", "openai-es"):
        workloads[f"`{name}`, `Pendulum-v1`"] = search(
            name, PENDULUM_GENES, 150, task="Pendulum-v1"
        )
    compare(
        bench,
        "Evolution",
        "Candidates a second on one core, in a population of 64. Rows with genes ask and tell on "
        "the sphere function, through the library. In the others a candidate is one episode of a "
        "3-8-1 network: our time is the whole process for 8 runs, and the peers play it in "
        "compiled gymnax. evosax takes one search or 8 side by side, whichever is faster. "
        "Its `SimpleGA` has other operators than `ga`, and its PSO draws its random pulls "
        "once a particle, where `pso` draws them for each gene.",
        [EVOSAX, PYCMA],
        workloads,
        lambda row: search_rate(bench, row),
    )


def intervals(bench: Bench) -> None:
    compare(
        bench,
        "Intervals",
        "Stratified bootstrap intervals of an interquartile mean over six tasks a second, on one "
        "core, from 2,000 resamples.",
        [RLIABLE],
        {f"{count:,} runs a task": {"tasks": 6, "runs": count} for count in (11, 100, 1000)},
        lambda row: 1 / bench.library("interval", row["tasks"], row["runs"]),
    )


def report(bench: Bench) -> None:
    for comparison in (stepping, learning, evolution, intervals):
        comparison(bench)
