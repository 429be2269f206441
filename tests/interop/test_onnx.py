import json
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
import replay
from conftest import ROOT, run, swingup, train, write_policy


def compare(path, folder, observations):
    """Returns the model's controls, which must be those of the reference reader."""
    model = folder / "policy.onnx"
    swingup("export", path, "--format", "onnx", "-o", model)
    onnx.checker.check_model(model, full_check=True)
    session = onnxruntime.InferenceSession(model)
    meta, policy = replay.load(path)
    assert session.get_modelmeta().custom_metadata_map["task"] == meta["task"]
    (controls,) = session.run(["controls"], {"observations": observations})
    expected = np.array([policy(observation) for observation in observations])
    assert controls.shape == expected.shape
    assert controls.dtype == np.float32
    np.testing.assert_allclose(controls, expected, rtol=0, atol=1e-4)
    return controls


def observations(count, size=5):
    return np.random.default_rng(1).uniform(-2, 2, (count, size)).astype(np.float32)


def test_every_kind_of_policy_agrees(any_policy, tmp_path):
    compare(any_policy, tmp_path, observations(1))
    controls = compare(any_policy, tmp_path, observations(300))
    assert len(np.unique(controls[:, 0])) > 1


def test_a_trained_policy_agrees(tmp_path):
    compare(str(ROOT / "tests/policy/version-1.safetensors"), tmp_path, observations(300, 6))


@pytest.mark.parametrize("head", ["tanh", "clip"])
def test_an_output_bias_of_50_gives_the_bound(head, tmp_path):
    path = write_policy(tmp_path / "policy.safetensors", head, "tanh", 1, last_bias=50)
    bound = replay.load(path)[1](np.zeros(5))[0]
    assert compare(path, tmp_path, observations(20)).max() <= bound


@pytest.mark.parametrize("head", ["tanh", "clip"])
def test_a_policy_of_format_2_takes_the_nearest_level(head, tmp_path):
    path = write_policy(tmp_path / "p.safetensors", head, "tanh", 3, levels=[9, 1, 40], spaces={})
    controls = compare(path, tmp_path, observations(300))
    assert 1 < len(np.unique(controls[:, 0])) <= 9
    assert len(np.unique(controls[:, 1])) == 1


def test_a_history_is_a_stacked_input_with_names(tmp_path):
    path = str(ROOT / "tests/policy/version-2.safetensors")
    compare(path, tmp_path, observations(300, 10))
    model = onnxruntime.InferenceSession(tmp_path / "policy.onnx")
    meta = model.get_modelmeta().custom_metadata_map
    assert json.loads(meta["observations"])[3:7] == [
        "vy[t-1]",
        "thrust_x[t-1]",
        "thrust_y[t-1]",
        "x",
    ]
    assert json.loads(meta["controls"]) == ["thrust_x", "thrust_y"]
    assert meta["history"] == "2"


@pytest.mark.parametrize("head", ["tanh", "choices"])
def test_the_largest_sizes_agree(head, tmp_path):
    path = write_policy(tmp_path / "policy.safetensors", head, "relu", 256, inputs=4096)
    compare(path, tmp_path, observations(5, 4096))


@pytest.mark.parametrize("algorithm", ["es", "ppo", "actor-critic"])
def test_a_bound_that_is_no_float32_holds_in_both_exports(algorithm, tmp_path):
    """The task pays most for a control of 0.3, and the nearest float32 is above that."""
    experiment = {"task": str(ROOT / "build/tests/cli/gauge.so"), "algorithm": algorithm}
    experiment |= {"hidden": [4], "budget": {"steps": 30000}}
    (row,) = train(tmp_path, json.dumps({"runs": 1, "experiments": {"a": experiment}}))
    inputs = np.linspace(-1, 1, 50, dtype=np.float32)[:, None] + np.arange(10, dtype=np.float32)
    assert 0.3 - 1e-7 < float(compare(row["policy"], tmp_path, inputs).max()) <= 0.3
    swingup("export", row["policy"], "-o", tmp_path / "valve.h")
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "valve.h"\n'
        "int main(void) { float x[10] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, u;"
        ' valve_act(&u, x); printf("%.17g", u); }'
    )
    run("cc", tmp_path / "main.c", "-o", tmp_path / "main", "-lm")
    assert 0.3 - 1e-7 < float(run(tmp_path / "main")) <= 0.3


DIALS = """
import gymnasium, numpy as np

class Dials(gymnasium.Env):
    observation_space = gymnasium.spaces.Dict({"aim": gymnasium.spaces.Box(-3, 3, (2,))})
    action_space = gymnasium.spaces.MultiDiscrete([3, 5], start=[-1, -2])

    def __init__(self, gain=1.0):
        self.gain = gain

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.aim = self.np_random.uniform(-3, 3, 2).astype(np.float32)
        return {"aim": self.aim}, {}

    def step(self, action):
        assert self.action_space.contains(action)
        return {"aim": self.aim}, -self.gain * np.abs(action - self.aim).sum(), True, False, {}

gymnasium.register("Dials-v0", Dials)
"""


@pytest.mark.parametrize("algorithm", ["ppo", "cma-es"])
def test_a_python_environments_policy_is_scored_and_exported(algorithm, tmp_path, monkeypatch):
    monkeypatch.setenv("SWINGUP_PYTHON", sys.executable)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dials.py").write_text(DIALS)
    task = {"gymnasium": "dials:Dials-v0", "gain": 2.5, "max_steps": 1}
    experiment = {"task": task, "algorithm": algorithm, "hidden": [8], "budget": {"steps": 4096}}
    (row,) = train(tmp_path, json.dumps({"runs": 1, "experiments": {"a": experiment}}))
    scored = json.loads(swingup("eval", row["policy"], "--task", "dials:Dials-v0", "--json"))
    assert scored["mean"] == float(row["test_score"])
    actions = compare(row["policy"], tmp_path, observations(300, 2))
    assert set(actions[:, 0]) <= {-1, 0, 1}
    assert len(set(actions[:, 1])) > 1
    assert set(actions[:, 1]) <= {-2, -1, 0, 1, 2}


def test_a_stock_environments_policy_needs_no_option(tmp_path, monkeypatch):
    monkeypatch.setenv("SWINGUP_PYTHON", sys.executable)
    experiment = {"task": {"gymnasium": "CartPole-v1"}, "algorithm": "ppo"}
    experiment |= {"budget": {"steps": 8192}, "conditions": {"history": 2}}
    study = {"runs": 1, "validation": {"points": 0}, "experiments": {"a": experiment}}
    (row,) = train(tmp_path, json.dumps(study))
    scored = json.loads(swingup("eval", row["policy"], "--json"))
    assert scored["mean"] == float(row["test_score"])
    replayed = replay.score(row["policy"], None, episodes=30, seed=0)
    assert replayed["mean"] == pytest.approx(scored["mean"], abs=scored["sd"] + 1)
