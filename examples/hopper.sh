#!/bin/sh
# Builds hopper.so in the present folder, and copies Gymnasium's model beside it. MuJoCo has no
# stable ABI, so build it again after an upgrade. PYTHON, CC and CFLAGS may name others.
set -eu
examples=$(cd "$(dirname "$0")" && pwd)
package() {
    "${PYTHON:-python3}" -c "import importlib.util as u; print(u.find_spec('$1').submodule_search_locations[0])"
}
mujoco=$(package mujoco)
[ -e hopper.xml ] || cp "$(package gymnasium)/envs/mujoco/assets/hopper.xml" .
# shellcheck disable=SC2086
"${CC:-cc}" -O2 ${CFLAGS:-} -shared -fPIC -pthread -I"$examples/../include" -isystem "$mujoco/include" \
    "$examples/hopper.c" "$mujoco"/libmujoco.*[0-9]* -Wl,-rpath,"$mujoco" -lm -o hopper.so
