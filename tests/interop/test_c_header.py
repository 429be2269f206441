"""The exported header as C++, and on a Cortex-M. tests/policy compares its controls."""

import re

import numpy as np
import pytest
import replay
from conftest import ROOT, run, swingup, write_policy

STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wdouble-promotion", "-Werror"]
CORES = {
    "m4f": ["--target=thumbv7em-none-eabihf", "-mcpu=cortex-m4"],
    "m0": ["--target=thumbv6m-none-eabi", "-mcpu=cortex-m0"],
}


def test_two_headers_pass_their_self_tests_in_cpp(any_policy, tmp_path):
    swingup("export", any_policy, "--format", "c", "-o", tmp_path / "first.h")
    swingup("export", ROOT / "tests/policy/version-1.safetensors", "-o", tmp_path / "second.h")
    (tmp_path / "main.cpp").write_text(
        '#include "first.h"\n#include "second.h"\n'
        "int main() { return first_self_test() && second_self_test() ? 0 : 1; }\n"
    )
    run("g++", "-std=c++11", *STRICT, tmp_path / "main.cpp", "-o", tmp_path / "main")
    run(tmp_path / "main")


STEPPER = """
#include <stdio.h>
#include "pilot.h"
int main() {
    static pilot_state state;
    for (int t = 0; t < 9; t++) {
        float observation[PILOT_OBSERVATIONS], control[PILOT_CONTROLS];
        for (int i = 0; i < PILOT_OBSERVATIONS; i++)
            observation[i] = (float)((t * 7 + i * 3) % 5 - 2);
        pilot_step(&state, control, observation);
        for (int i = 0; i < PILOT_CONTROLS; i++)
            printf("%.9g ", (double)control[i]);
    }
    return pilot_self_test() ? 0 : 1;
}
"""


@pytest.mark.parametrize("head", ["argmax", "tanh", "choices"])
@pytest.mark.parametrize(("size", "controls"), [(2, 3), (1194, 256)])
def test_a_history_is_kept_as_the_reference_reader_keeps_it(head, size, controls, tmp_path):
    inputs, path = 3 * size + 2 * controls, tmp_path / "policy.safetensors"
    names = [f"Größe {i // 2}" for i in range(size)]
    write_policy(path, head, "tanh", controls, inputs=inputs, history=3, observations=names)
    swingup("export", path, "-o", tmp_path / "pilot.h")
    (tmp_path / "main.cpp").write_text(STEPPER)
    run("g++", "-std=c++11", *STRICT, tmp_path / "main.cpp", "-o", tmp_path / "main")
    controller = replay.Controller(str(path))
    expected = [controller((t * 7 + np.arange(size) * 3) % 5 - 2) for t in range(9)]
    printed = np.array(run(tmp_path / "main").split(), float)
    np.testing.assert_allclose(printed, np.ravel(expected), rtol=0, atol=1e-4)


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("head", ["argmax", "tanh", "clip", "choices"])
@pytest.mark.parametrize("own", [{}, {"history": 2, "levels": [4, 1, 3]}], ids=["plain", "history"])
def test_a_cortex_m_needs_only_libm_and_the_stated_memory(core, head, own, tmp_path):
    policy = write_policy(tmp_path / "policy.safetensors", head, "tanh", 3, **own)
    swingup("export", policy, "--format", "c", "-o", tmp_path / "pilot.h")
    source, binary = tmp_path / "firmware.c", tmp_path / "firmware.o"
    call = "pilot_step((pilot_state *)s, u, x)" if own else "(void)s; pilot_act(u, x)"
    source.write_text(
        f'#include "pilot.h"\nvoid tick(void *s, float *u, const float *x) {{ {call}; }}\n'
    )
    # Without optimisation, so that no table is folded into the code.
    newlib = ["-nostdlibinc", "-isystem", "/usr/include/newlib"]
    run("clang", *CORES[core], *newlib, "-std=c99", *STRICT, "-c", source, "-o", binary)

    needed = set(run("nm", "--undefined-only", "--format=just-symbols", binary).split())
    helpers = {name for name in needed if name.startswith("__aeabi_")}
    assert needed - helpers == {"tanhf"}
    assert not any(name.startswith("__aeabi_d") for name in helpers), "it computes in double"

    sizes = dict(re.findall(r"^\.(\w+) +(\d+)", run("size", "-A", binary), re.MULTILINE))
    stated = re.search(r"PILOT_CONSTANT_BYTES (\d+)", (tmp_path / "pilot.h").read_text())
    assert sizes["rodata"] == stated[1]
    assert sizes.get("data", "0") == sizes.get("bss", "0") == "0"
