import numpy as np
import onnx
import onnxruntime
import pytest
import replay
from conftest import ROOT, swingup, write_policy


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
