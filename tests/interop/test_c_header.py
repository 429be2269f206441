"""The exported header as C++, and on a Cortex-M. tests/export compares its controls."""

import re

import pytest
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


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("head", ["argmax", "tanh", "clip"])
def test_a_cortex_m_needs_only_libm_and_the_stated_memory(core, head, tmp_path):
    policy = write_policy(tmp_path / "policy.safetensors", head, "tanh", 3)
    swingup("export", policy, "--format", "c", "-o", tmp_path / "pilot.h")
    source, binary = tmp_path / "firmware.c", tmp_path / "firmware.o"
    source.write_text(
        '#include "pilot.h"\nvoid tick(float *u, const float *x) { pilot_act(u, x); }\n'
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
