"""Every algorithm, task and command, at sizes that nobody tuned for."""

from collections.abc import Iterator
from pathlib import Path

from harness import BUILD, PROGRAM, Bench, Cost, Settings, Study, duration, figure, megabytes, table
from training import SHORT_RUN, for_steps

PLUGIN = str(BUILD / "bench" / "puck.so")

# Budgets of a few tenths of a second.
LEARNER_STEPS = {"actor-critic": 100_000, "ppo": 65_536, "dqn": 10_000, "sac": 2000, "td3": 2000}
EVOLUTION_STEPS = 10_000_000
# These still hold the usual updates.
FEWEST_STEPS = {"actor-critic": 1000, "ppo": 4096, "dqn": 400, "sac": 100, "td3": 100}

# Each with the share of the budget that keeps it as brief.
WIDTHS = [([], 1), ([7], 1), ([33], 0.5), ([37, 19], 0.2), ([129, 65], 0.05), ([300, 300], 0.02)]
WITH_CRITICS = ("sac", "td3")  # of actions, which need a hidden layer
POPULATIONS = [7, 64, 5000]
CONDITIONS = {
    "conditions": {
        "randomize": {"mass2": [0.8, 1.3]},
        "sensor_noise": 0.01,
        "delay": [0, 2],
        "history": 2,
        "control_change_cost": 0.01,
    }
}
PRECISIONS = ["float32", "float64"]


def experiment(
    bench: Bench, algorithm: str, task: str = "AcrobotHeight-v0", share: float = 1
) -> Settings:
    settings: Settings = {"algorithm": algorithm, "task": task}
    if algorithm in ("dqn", "sac", "td3"):
        settings["warmup"] = 0  # steps without updates would flatter a brief run
    if algorithm in LEARNER_STEPS:
        steps = bench.scaled(LEARNER_STEPS[algorithm] * share)
        return for_steps(settings, max(steps, FEWEST_STEPS[algorithm]))
    return for_steps(settings | {"precision": "float32"}, bench.scaled(EVOLUTION_STEPS * share))


def command_rate(bench: Bench, settings: Settings) -> str:
    return figure(bench.study(settings, once=True).steps_per_second())


def library_rate(bench: Bench, settings: Settings) -> str:
    folder = bench.new_folder()
    seconds = bench.library("study", bench.config(settings), folder)
    return figure(Study(Cost(seconds, 0), folder).steps_per_second())


def task_name(task: str) -> str:
    return "`Puck-v0`, a plug-in" if task == PLUGIN else f"`{task}`"


def task_rows(bench: Bench) -> Iterator[list[str]]:
    for task in [*bench.tasks, PLUGIN]:
        cells = [experiment(bench, algorithm, task) for algorithm in bench.algorithms]
        yield [f"{task_name(task)}: command", *(command_rate(bench, cell) for cell in cells)]
        yield ["The same: library", *(library_rate(bench, cell) for cell in cells)]


def training_rate(bench: Bench, settings: Settings, isa: str | None = None) -> str:
    study = bench.study(settings, isa=isa, once=True)
    return figure(sum(study.column("steps")) / sum(study.column("seconds")))


def size_rows(bench: Bench) -> Iterator[list[str]]:
    for hidden, share in WIDTHS:
        cells = [
            experiment(bench, name, share=share) | {"hidden": hidden} for name in bench.algorithms
        ]
        rates = (
            training_rate(bench, cell) if hidden or cell["algorithm"] not in WITH_CRITICS else ""
            for cell in cells
        )
        yield [f"`hidden: {hidden}`", *rates]
    for size in POPULATIONS:
        row = [f"A population of {size:,}"]
        for name in bench.algorithms:
            sizes = {
                "es": {"offspring": size, "parents": size // 2},
                "ars": {"directions": size // 2, "top": size // 4},
            }.get(name, {"population": size})
            evolves = name not in LEARNER_STEPS
            row.append(training_rate(bench, experiment(bench, name) | sizes) if evolves else "")
        yield row
    cells = [experiment(bench, name, share=0.5) | CONDITIONS for name in bench.algorithms]
    yield ["All five `conditions`", *(training_rate(bench, cell) for cell in cells)]
    for isa in bench.instruction_sets:
        share = 0.2 if isa == "baseline" else 1
        cells = [experiment(bench, name, share=share) for name in bench.algorithms]
        yield [f"`SWINGUP_ISA={isa}`", *(training_rate(bench, cell, isa) for cell in cells)]


def stepping_rows(bench: Bench, counts: list[int]) -> Iterator[list[str]]:
    def row(name: str, job: str, subject: object) -> list[str]:
        seconds = [bench.library(job, subject, n, bits) for bits in PRECISIONS for n in counts]
        return [name, *(figure(1 / each) for each in seconds)]

    for task in [*bench.tasks, PLUGIN]:
        yield row(f"Step, {task_name(task)}", "step", task)
    for algorithm in ("es", "actor-critic"):
        yield row(f"Act, a policy from `{algorithm}`", "act", trained_policy(bench, algorithm))


def trained_policy(bench: Bench, algorithm: str) -> Path:
    study = bench.study(experiment(bench, algorithm, share=0.1), once=True)
    return next(study.folder.glob("runs/*/0.safetensors"))


def command_rows(bench: Bench) -> Iterator[list[str]]:
    def row(name: str, *arguments: object) -> list[str]:
        costs = [bench.cost_once([PROGRAM, *arguments]) for _ in range(bench.repeats)]
        return cost_row(name, min(costs, key=lambda cost: cost.seconds))

    def cost_row(name: str, cost: Cost) -> list[str]:
        return [name, duration(cost.seconds), megabytes(cost)]

    yield row("`--version`", "--version")
    yield row("`run okada-2023 --dry-run`", "run", "okada-2023", "--dry-run")
    for runs in (1, 100, bench.scaled(10_000)):
        config, folder = bench.config(SHORT_RUN | {"runs": runs}), bench.new_folder()
        run = ["run", config, "-q", "-o", folder]
        first = bench.cost_once([PROGRAM, *run])
        yield cost_row(f"`run`, {runs:,} × 200 episodes of `es`", first)
        yield row("The same again, with nothing left to train", *run)
        one_more = bench.cost_once([PROGRAM, *run, "--set", f"experiments.bench.runs={runs + 1}"])
        yield cost_row("Resumed, with one more run", one_more)
        yield row("`report` on it", "report", folder)
    for algorithm in ("es", "actor-critic"):
        policy, source = trained_policy(bench, algorithm), f"a policy from `{algorithm}`"
        for episodes in (100, bench.scaled(10_000)):
            yield row(
                f"`eval`, {source}, {episodes:,} episodes", "eval", policy, "--episodes", episodes
            )
        for suffix in (".h", ".onnx"):
            target = bench.scratch / f"policy{suffix}"
            yield row(f"`export`, {source}, to `{suffix}`", "export", policy, "-o", target)


def report(bench: Bench) -> None:
    algorithms = [f"`{name}`" for name in bench.algorithms]
    table(
        "Every algorithm on every task",
        "Steps a second of one brief run on one core, timed once, with default settings, but "
        "evolution in float32 and no warm-up or validation. "
        "Evaluation, saving and the report are included. The command is the "
        "whole process, and the library is `su_study_load` and `su_study_run`. The plug-in is "
        "`examples/puck.c`.",
        ["Task", *algorithms],
        task_rows(bench),
    )
    table(
        "Sizes and instruction sets",
        "Steps a second on `AcrobotHeight-v0`, with one thing changed. This is training alone, by "
        "the wall-clock `seconds` of `runs.csv`.",
        ["Change", *algorithms],
        size_rows(bench),
    )
    counts = [1, 7, 5000]
    table(
        "Stepping and acting through the library",
        "Steps or observations a second on one core, by how many are taken at once.",
        ["Job", *(f"{count:,} in {bits}" for bits in PRECISIONS for count in counts)],
        stepping_rows(bench, counts),
    )
    table(
        "Commands",
        "The whole process, on one core.",
        ["Command", "Time", "Peak memory"],
        command_rows(bench),
    )
