#!/bin/sh
# Recorded tests/policy/version-1.safetensors, which every later release must open. Record another
# beside it for each new version of the format; never replace one.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat >"$work/study.yaml" <<END
runs: 1
experiments:
  es: {task: {name: Acrobot-v1, mass2: 1.1}, algorithm: es, budget: {episodes: 20000}}
END
"$root/build/swingup" run "$work/study.yaml" -o "$work/results" --quiet
cp "$work/results/runs/es/0.safetensors" "$root/tests/policy/version-1.safetensors"
cat "$work/results/runs.csv"
