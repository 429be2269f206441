"""Configs pass between swingup and PyYAML, in both directions, and keep their meaning."""

import shutil
import sys

import pytest
import yaml
from conftest import ROOT, swingup


def resolved(path):
    return yaml.safe_load(swingup("run", path, "--dry-run"))


def cells(path):
    """The table of experiments and the total, which the dry run prints as comments."""
    return sorted(line for line in swingup("run", path, "-n").splitlines() if line.startswith("#"))


@pytest.mark.parametrize("config", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.stem)
def test_a_config_that_pyyaml_rewrote_is_the_same_study(config, tmp_path, monkeypatch):
    monkeypatch.setenv("SWINGUP_PYTHON", sys.executable)
    for plant in "crane.so", "tank.so":
        shutil.copy(ROOT / "build" / "tests" / "env" / plant, tmp_path)
    config, copy = tmp_path / shutil.copy(config, tmp_path), tmp_path / "copy.yaml"
    for flow in False, True:
        copy.write_text(yaml.dump(resolved(config), default_flow_style=flow, sort_keys=False))
        assert resolved(copy) == resolved(config)
    copy.write_text(yaml.dump(yaml.safe_load(config.read_text())))  # with its keys sorted
    assert cells(copy) == cells(config)


def test_pyyaml_reads_numbers_as_numbers_and_names_as_text(tmp_path):
    names = ["no", "1e3", "2024-01-01", "a|b", "../x", "=1+1", "<b>", "<<", "größe", "~"]
    settings = "{task: Acrobot-v1, algorithm: ppo, lr: 1e-7, clip: 1e6, budget: {steps: 1e13}}"
    lines = "".join(f"  '{name}': {settings}\n" for name in names)
    (tmp_path / "study.yaml").write_text(f"experiments:\n{lines}", encoding="utf-8")
    experiments = resolved(tmp_path / "study.yaml")["experiments"]
    assert list(experiments) == names
    for read in experiments.values():
        assert (read["lr"], read["clip"], read["budget"]) == (1e-7, 1e6, {"steps": 10**13})
