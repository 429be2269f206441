"""The scores that swingup reports are the ones that stock Gymnasium gives."""

import sys

import gymnasium
import numpy as np
import pytest
import replay
from conftest import ROOT, run, train


def test_es_fitness_from_rest_is_true(tmp_path):
    rows = train(
        tmp_path,
        """
        runs: 4
        experiments:
          es: {task: AcrobotHeight-v0, algorithm: es, sweep: {hidden: [4, 8, 16, 32]}}
        """,
    )
    assert len(rows) == 16
    replayed = [
        replay.heights(replay.Controller(row["policy"]), np.zeros(4)).mean() for row in rows
    ]
    for column in "train_score", "height_rest":
        gaps = np.abs(np.array([float(row[column]) for row in rows]) - replayed)
        assert np.median(gaps) < 1e-5


@pytest.mark.parametrize(
    "task, algorithm, steps",
    [
        ("Acrobot-v1", "ppo", 2e5),
        ("CartPole-v1", "cma-es", 2e6),
        ("MountainCar-v0", "es", 5e6),
        ("MountainCarContinuous-v0", "es", 5e6),
        ("Pendulum-v1", "ppo", 3e5),
    ],
)
def test_held_out_scores_are_true_and_the_example_plays(task, algorithm, steps, tmp_path):
    experiment = f"{{task: {task}, algorithm: {algorithm}, budget: {{steps: {steps}}}}}"
    (row,) = train(tmp_path, f"runs: 1\nexperiments: {{only: {experiment}}}")
    # The starts differ, so the two means agree only within their standard errors.
    scores = replay.score(row["policy"], None, episodes=40, seed=0)
    error = scores["sd"] * np.sqrt(1 / 40 + 1 / 100)
    assert abs(scores["mean"] - float(row["test_score"])) <= 4 * error

    played = run(sys.executable, ROOT / "examples/run_in_gymnasium.py", row["policy"])
    policy = replay.Controller(row["policy"])
    assert float(played) == pytest.approx(replay.episode_return(gymnasium.make(task), policy, 0))
