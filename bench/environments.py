"""Training on Python's environments, and our tasks from Python."""

import json
from pathlib import Path

from harness import (
    BUILD,
    PROGRAM,
    ROOT,
    VENV,
    Bench,
    Settings,
    Study,
    figure,
    install,
    output_of,
    speedup,
    table,
    versions,
)
from peers import GYMNAX, SB3, cell

PACKAGES = ["gymnasium", "box2d", "pygame-ce", "mujoco", "imageio", "envpool", "pandas", "tqdm"]
PYTHON = VENV / "bin" / "python"

# The defaults, spelled out for Stable-Baselines3.
PPO: Settings = {
    "algorithm": "ppo",
    "hidden": [64, 64],
    "envs": 64,
    "rollout": 32,
    "epochs": 4,
    "minibatches": 8,
    "lr": 3e-3,
    "entropy": 0.01,
}
ARS: Settings = {"algorithm": "ars"}


def training_rate(
    bench: Bench, task: object, learner: Settings, steps: int, cores: int = 1
) -> float:
    """Of one run, by its own clock: without starting Python, validation or the test."""
    folder = bench.new_folder()
    experiment = learner | {"task": task, "budget": {"steps": steps}}
    config = {"runs": 1, "test": {"episodes": 1}, "validation": {"points": 0}}
    (folder / "study.yaml").write_text(json.dumps(config | {"experiments": {"bench": experiment}}))
    python = ["env", f"SWINGUP_PYTHON={PYTHON}"]
    command = [*python, PROGRAM, "run", folder / "study.yaml", "-q", "-o", folder / "results"]
    study = Study(bench.cost_once(command, cores), folder / "results")
    return study.column("steps")[0] / study.column("seconds")[0]


def against_bare_loop(bench: Bench) -> None:
    rows = []
    ppo_steps = bench.scaled(128) * 2048
    ars_steps = (4 + bench.scaled(20)) * 16_000  # whole generations, after its first 48 episodes
    for task, learner, steps in [
        ("LunarLander-v3", PPO, ppo_steps),
        ("Hopper-v5", PPO, ppo_steps),
        ("Swimmer-v5", ARS, ars_steps),
    ]:
        (bare,) = bench.peer("with_python", PACKAGES, [{"task": task, "steps": steps // 4}])
        one, two = (training_rate(bench, {"gymnasium": task}, learner, steps, n) for n in (1, 2))
        share = one / (bare.rate or float("nan"))
        rows.append(
            [
                f"`{learner['algorithm']}`, `{task}`",
                figure(one),
                cell(bare),
                f"{share:.0%}",
                speedup(two / one),
            ]
        )
    table(
        "Gymnasium's environments",
        "Steps a second of one run's training on one core, with default settings, beside a Python "
        "loop that only steps one environment at random and resets it. Validation, the test and "
        "the start of the first worker are not counted. "
        f"Versions: {versions('gymnasium', 'box2d', 'mujoco')}.",
        ["Workload", "swingup", "Bare loop", "Share", "On two cores"],
        rows,
    )


def build_hopper(bench: Bench) -> Path:
    folder = bench.new_folder()
    output_of(["env", "-C", folder, f"PYTHON={PYTHON}", "sh", ROOT / "examples" / "hopper.sh"])
    return folder / "hopper.so"


def against_stable_baselines(bench: Bench) -> None:
    steps = bench.scaled(32) * 2048
    tasks = ["LunarLander-v3", "Hopper-v5"]
    workloads = [PPO | {"task": task, "budget": {"steps": steps}} for task in tasks]
    lander, hopper = bench.peer(SB3.script, SB3.packages + PACKAGES, workloads)
    ways = [
        ("`LunarLander-v3`", {"gymnasium": tasks[0]}, lander),
        ("`LunarLander-v3`, through EnvPool", {"envpool": tasks[0]}, lander),
        ("`Hopper-v5`, through the plug-in", str(build_hopper(bench)), hopper),
    ]
    rows = []
    for name, task, theirs in ways:
        ours = max(training_rate(bench, task, PPO, steps) for _ in range(bench.repeats))
        ratio = speedup(ours / theirs.rate) if theirs.rate else ""
        rows.append([name, figure(ours), cell(theirs), ratio])
    table(
        "PPO on Python's environments",
        "Steps a second of training on one core, with the same networks and batches. "
        f"Versions: {versions(*SB3.packages, 'envpool')}.",
        ["Workload", "swingup", SB3.name, "Ratio"],
        rows,
    )


def from_python(bench: Bench) -> None:
    workload = {"task": "Acrobot-v1", "envs": 1024}
    (theirs,) = bench.peer(GYMNAX.script, GYMNAX.packages, [workload])
    built = {"package": str(ROOT / "python"), "library": str(BUILD / "src" / "libswingup.so")}
    (ours,) = bench.peer("with_python", PACKAGES, [workload | built])
    ratio = speedup(ours.rate / theirs.rate) if ours.rate and theirs.rate else ""
    table(
        "Our tasks from Python",
        "Steps a second of `gymnasium.make_vec` on one core, under random actions drawn "
        f"beforehand, with resets. Versions: {versions('gymnax', 'jax')}.",
        ["Workload", "swingup", GYMNAX.name, "Ratio"],
        [["`Acrobot-v1` × 1,024", cell(ours), cell(theirs), ratio]],
    )


def report(bench: Bench) -> None:
    if not install(*PACKAGES):
        print("\nPython's environments could not be installed.")
        return
    against_bare_loop(bench)
    against_stable_baselines(bench)
    from_python(bench)
