"""Tests against the real Python packages and cross-compilers. They drive build/swingup."""

import csv
import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

KINDS = list(itertools.product(["argmax", "tanh", "clip"], ["relu", "tanh"], [1, 3]))
KINDS.append(("choices", "tanh", 3))


def run(*command):
    return subprocess.check_output([str(word) for word in command], text=True)


def swingup(*arguments):
    return run(ROOT / "build" / "swingup", *arguments)


def train(folder, config):
    """The rows of runs.csv, each with the full path of its policy."""
    (folder / "study.yaml").write_text(config)
    swingup("run", folder / "study.yaml", "-o", folder / "results", "--quiet")
    with open(folder / "results" / "runs.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    return [{**row, "policy": str(folder / "results" / row["policy"])} for row in rows]


def write_policy(path, head, activation, controls, last_bias=None, inputs=5, seed=0, **own):
    """A random policy with two hidden layers, written by Python's safetensors.

    `own` gives the metadata behind "swingup.", and makes it a file of format 2.
    """
    rng = np.random.default_rng(seed)
    choices = np.resize([4, 1, 3], controls)
    widths = [inputs, 7, 6, {"argmax": 4, "choices": choices.sum()}.get(head, controls)]
    tensors = {"obs_shift": rng.uniform(-1, 1, inputs), "obs_scale": rng.uniform(0.5, 2, inputs)}
    for i, (columns, rows) in enumerate(itertools.pairwise(widths)):
        tensors[f"layers.{i}.weight"] = rng.normal(0, 1.1 / max(columns, 5) ** 0.5, (rows, columns))
        tensors[f"layers.{i}.bias"] = rng.normal(0, 0.2, rows)
    if last_bias is not None:
        tensors["layers.2.bias"][0] = last_bias
    if head == "argmax":
        tensors["controls"] = rng.uniform(-2, 2, (4, controls) if controls > 1 else 4)
    elif head == "choices":
        tensors["controls"], tensors["choices"] = rng.uniform(-2, 2, widths[-1]), choices
    else:
        tensors["control_low"] = rng.uniform(-3, 0, controls)
        tensors["control_high"] = rng.uniform(0.5, 2, controls)
    version = 2 if own or head == "choices" else 1
    save_file(
        {name: values.astype(np.float32) for name, values in tensors.items()},
        path,
        {"format": f"swingup-policy/{version}", "task": "T", "activation": activation, "head": head}
        | {f"swingup.{key}": json.dumps(value) for key, value in own.items()},
    )
    return str(path)


@pytest.fixture(params=KINDS, ids=lambda kind: "-".join(map(str, kind)))
def any_policy(request, tmp_path):
    return write_policy(tmp_path / "policy.safetensors", *request.param)
