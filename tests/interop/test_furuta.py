"""The Furuta example: its equations against MuJoCo, and its page's firmware on a Cortex-M."""

import re

import mujoco
import numpy as np
import pytest
from conftest import ROOT, run, swingup, train, write_policy

PLUGIN = ROOT / "build/examples/furuta.so"
RESISTANCE, PERIOD = 8.4, 0.02

# The same machine from its parts, with the motor's back-EMF as damping.
MODEL = """
<mujoco>
  <option timestep="0.0005" integrator="RK4" gravity="0 0 -9.81"/>
  <worldbody><body>
    <joint name="arm" axis="0 0 1" damping="{damping}"/>
    <inertial pos="0 0 0" mass="1" diaginertia="2.3e-4 2.3e-4 2.3e-4"/>
    <body pos="0.085 0 0">
      <joint axis="-1 0 0" damping="2e-5"/>
      <inertial pos="0 0 {centre}" mass="{mass}" diaginertia="{inertia} {inertia} 1e-12"/>
    </body>
  </body></worldbody>
  <actuator><motor joint="arm" gear="{gear}"/></actuator>
</mujoco>
"""


@pytest.mark.parametrize("seed", range(3))
def test_each_step_is_mujocos(seed, tmp_path):
    rng = np.random.default_rng(seed)
    mass, length, motor, friction = rng.uniform([0.01, 0.1, 0.03, 0], [0.05, 0.3, 0.06, 1e-3])
    settings = {"mass": mass, "length": length, "motor": motor, "friction": friction}
    policy = write_policy(tmp_path / "policy.safetensors", "argmax", "relu", 1, seed=seed)
    changes = [f"--set={name}={value}" for name, value in settings.items()]
    swingup("eval", policy, "--plugin", PLUGIN, "--trace", tmp_path / "t.csv", *changes)
    rows = np.loadtxt(tmp_path / "t.csv", delimiter=",", skiprows=1)
    states = np.column_stack([rows[:, 5], np.arctan2(rows[:, 4], rows[:, 3]), rows[:, 6:8]])

    parts = {"mass": mass, "centre": length / 2, "inertia": mass * length**2 / 12}
    parts |= {"damping": friction + motor**2 / RESISTANCE, "gear": motor / RESISTANCE}
    model = mujoco.MjModel.from_xml_string(MODEL.format(**parts))
    data = mujoco.MjData(model)
    assert len(rows) > 10
    for before, after, voltage in zip(states, states[1:], rows[1:, 1], strict=False):
        data.qpos, data.qvel, data.ctrl = before[:2], before[2:], voltage
        mujoco.mj_step(model, data, round(PERIOD / model.opt.timestep))
        np.testing.assert_allclose(np.exp(1j * data.qpos), np.exp(1j * after[:2]), atol=1e-5)
        np.testing.assert_allclose(data.qvel, after[2:], atol=1e-3)


def test_the_pages_firmware_compiles_for_a_cortex_m(tmp_path):
    config = (ROOT / "examples/furuta.yaml").read_text().replace(": furuta.so", f": {PLUGIN}")
    rows = train(tmp_path, re.sub(r"steps: \w+", "steps: 5000", config))
    policy = next(row["policy"] for row in rows if row["experiment"] == "hardened")
    swingup("export", policy, "-o", tmp_path / "furuta.h")
    page = (ROOT / "docs/hardware.md").read_text()
    (tmp_path / "firmware.c").write_text(re.search(r'```c\n(#include "f.*?)```', page, re.S)[1])
    target = ["--target=thumbv7em-none-eabihf", "-mcpu=cortex-m4"]
    newlib = ["-nostdlibinc", "-isystem", "/usr/include/newlib"]
    strict = ["-std=c99", "-Wall", "-Wdouble-promotion", "-Werror"]
    run("clang", *target, *newlib, *strict, "-c", tmp_path / "firmware.c", "-o", tmp_path / "f.o")
