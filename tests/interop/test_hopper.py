"""The example plug-in on MuJoCo's C library, against Gymnasium's Hopper-v5."""

import csv
import os
import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
import replay
from conftest import ROOT, swingup, train, write_policy
from safetensors.numpy import save_file

STUDY = """
runs: 1
experiments:
  a: {task: %s, algorithm: ppo, budget: {steps: 30000}}
"""


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hopper")
    flags = {"PYTHON": sys.executable, "CFLAGS": "-Wall -Wextra -Werror"}
    subprocess.check_call(["sh", ROOT / "examples/hopper.sh"], cwd=folder, env=os.environ | flags)
    return folder / "hopper.so"


def policy_of_floats(path, seed, strength):
    """Its controls come from a table, so that a trace holds them exactly."""
    write_policy(path, "choices", "tanh", 3, inputs=11, seed=seed)
    meta, tensors = replay.read(str(path))
    tensors["controls"] *= strength / 2
    save_file({name: values.astype(np.float32) for name, values in tensors.items()}, path, meta)
    return path


def trace(policy, plugin, *options):
    path = policy.with_suffix(".csv")
    swingup("eval", policy, "--plugin", plugin, "--episodes", 1, "--trace", path, *options)
    with open(path, newline="") as file:
        return np.array(list(csv.reader(file))[1:], np.float32)


def test_every_step_is_gymnasiums(plugin, tmp_path):
    env = gymnasium.make("Hopper-v5", reset_noise_scale=0)
    steps = 0
    for seed, strength in enumerate([1, 1, 1, 0.3, 0.3, 0.1, 0.1, 0.03, 0.01, 0]):
        policy = policy_of_floats(tmp_path / f"{seed}.safetensors", seed, strength)
        rows = trace(policy, plugin, "--set", "reset_noise_scale=0")
        np.testing.assert_array_equal(rows[0, 5:], env.reset()[0].astype(np.float32))
        for t, row in enumerate(rows[1:], 1):
            observation, reward, terminated, truncated, _ = env.step(row[1:4].astype(np.float64))
            np.testing.assert_array_equal(row[5:], observation.astype(np.float32))
            assert row[4] == pytest.approx(reward, rel=1e-6)
            assert (terminated or truncated) == (t == len(rows) - 1)
        steps += t
    assert steps > 500


def test_starts_are_spread_as_gymnasiums(plugin, tmp_path):
    policy = policy_of_floats(tmp_path / "policy.safetensors", 0, 1)
    starts = np.array([trace(policy, plugin, "--seed", seed)[0, 5:] for seed in range(12)])
    offsets = starts - gymnasium.make("Hopper-v5", reset_noise_scale=0).reset()[0]
    assert 4.5e-3 < np.abs(offsets).max() <= 5.001e-3
    assert (offsets.std(axis=0) > 1e-3).all()


def test_training_learns_and_leaves_no_log(plugin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (row,) = train(tmp_path, STUDY % plugin)
    assert float(row["test_score"]) > 150  # with no torque it falls at about 130
    assert not list(tmp_path.glob("*.TXT"))


@pytest.mark.parametrize(
    ("addition", "message"), [("<limb/>", "limb"), ('<size memory="2500"/>', "out of memory")]
)
def test_mujocos_errors_end_with_a_message_and_no_log(addition, message, plugin, tmp_path):
    model = plugin.with_suffix(".xml").read_text()
    (tmp_path / "damaged.xml").write_text(model.replace("<visual>", addition + "<visual>"))
    policy = policy_of_floats(tmp_path / "policy.safetensors", 0, 1)
    command = [
        ROOT / "build/swingup",
        "eval",
        policy,
        "--plugin",
        plugin,
        "--set=model=damaged.xml",
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert re.search(f"swingup: Hopper-v5 failed: .*{message}", result.stderr, re.S)
    assert not list(tmp_path.glob("*.TXT"))
