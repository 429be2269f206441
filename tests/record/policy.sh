#!/bin/sh
# Recorded the policies in tests/policy, which every later release must open: version 1 with
# release 0.1.0, and version 2 with 0.2.0. Record another beside them for each new version of the
# format; never replace one.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat >"$work/study.yaml" <<END
runs: 1
experiments:
  "1": {task: {name: Acrobot-v1, mass2: 1.1}, algorithm: es, budget: {episodes: 20000}}
  "2":
    task: {plugin: $root/build/tests/env/puck.so, mass: 1.5}
    conditions: {history: 2}
    algorithm: ppo
    head: each
    control_levels: 3
    hidden: [32]
    budget: {steps: 500000}
END
"$root/build/swingup" run "$work/study.yaml" -o "$work/results" --quiet
for version in 1 2; do
    fixture=$root/tests/policy/version-$version.safetensors
    [ -e "$fixture" ] || cp "$work/results/runs/$version/0.safetensors" "$fixture"
done
cat "$work/results/runs.csv"
