#!/usr/bin/env python3
"""Hold `tune` against plain random search that trains as many runs, over several repeats.

Both search the same space, judge by validation, and confirm their winner on fresh runs.
"""

import csv
import json
import math
import random
import statistics
import tempfile
from pathlib import Path

from harness import PROGRAM, Settings, output_of, table

REPEATS, CONFIRMING_RUNS = 12, 16
TRIALS, SEARCH_RUNS = 32, 78  # the default, and what it trains

# An experiment, and the ends of each logarithmic range.
PROBLEMS: list[tuple[Settings, dict[str, tuple[float, float]]]] = [
    (
        {"task": "Acrobot-v1", "algorithm": "es", "budget": {"steps": 1e6}},
        {"step_size": (0.03, 10), "gene_range": (0.5, 30), "input_gain": (0.2, 10)},
    ),
    (
        {"task": "Pendulum-v1", "algorithm": "cma-es", "budget": {"steps": 1e6}},
        {"sigma": (0.03, 10), "input_gain": (0.2, 10)},
    ),
    (
        {"task": "CartPole-v1", "algorithm": "actor-critic", "budget": {"steps": 1e4}},
        {"actor_lr": (3e-5, 3e-2), "critic_lr": (1e-4, 3e-2), "entropy": (0.01, 3)},
    ),
]


def train(scratch: Path, seed: int, experiments: Settings) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    study = {"seed": seed, "validation": {"points": 1, "episodes": 100}, "experiments": experiments}
    (folder / "study.yaml").write_text(json.dumps(study))
    output_of([PROGRAM, "run", folder / "study.yaml", "-q", "-o", folder / "results"])
    return folder / "results"


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def confirmed(scratch: Path, seed: int, experiment: Settings) -> float:
    results = train(scratch, seed, {"winner": experiment | {"runs": CONFIRMING_RUNS}})
    return statistics.mean(float(run["test_score"]) for run in rows_of(results / "runs.csv"))


def random_winner(
    scratch: Path, seed: int, base: Settings, space: dict[str, tuple[float, float]], runs: int
) -> Settings:
    draw = random.Random(seed)
    trials = {
        str(i): base
        | {"runs": runs}
        | {key: math.exp(draw.uniform(*map(math.log, ends))) for key, ends in space.items()}
        for i in range(SEARCH_RUNS // runs)
    }
    points = rows_of(train(scratch, seed, trials) / "validation.csv")
    finals = {(point["experiment"], point["run"]): float(point["score"]) for point in points}
    return trials[
        max(
            trials, key=lambda name: sum(finals.get((name, str(r)), -math.inf) for r in range(runs))
        )
    ]


def summary(scores: list[float]) -> str:
    return f"{statistics.mean(scores):.1f} ± {statistics.stdev(scores) / len(scores) ** 0.5:.1f}"


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for base, space in PROBLEMS:
            tune = {"trials": TRIALS, "space": {key: {"log": ends} for key, ends in space.items()}}
            columns = [[confirmed(scratch, seed, base | {"tune": tune}) for seed in range(REPEATS)]]
            columns += [
                [
                    confirmed(scratch, seed, random_winner(scratch, seed, base, space, runs))
                    for seed in range(REPEATS)
                ]
                for runs in (1, 3)
            ]
            rows.append([f"`{base['algorithm']}`, `{base['task']}`", *map(summary, columns)])
    table(
        "The search against random search",
        f"The mean test score of the winner's {CONFIRMING_RUNS} fresh runs, ± its standard error "
        f"over {REPEATS} repeats. Each search trains {SEARCH_RUNS} runs.",
        ["Problem", "`tune`", "Random, one run a trial", "Random, three runs a trial"],
        rows,
    )


if __name__ == "__main__":
    main()
