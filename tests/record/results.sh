#!/bin/sh
# Records a small results folder, for a fixture that every later release must open. Give a new
# format a new folder, and leave the old ones as they are.
#   tests/record/results.sh build/swingup tests/store/format-1
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/fixture.yaml" <<'END'
title: A fixture
seed: 3
runs: 2
experiments:
  td:
    task: {name: Acrobot-v1, max_steps: 10}
    algorithm: actor-critic
    hidden: [2]
    budget: {episodes: 3}
  es:
    task: {name: AcrobotHeight-v0, max_steps: 10}
    algorithm: es
    runs: 1
    offspring: 4
    parents: 2
    budget: {steps: 200}
    sweep: {hidden: [[1], [2]]}
END
"$1" run "$work/fixture.yaml" -o "$work/out" --quiet
rm -rf "$work/out/report.md" "$work/out/comparisons.csv" "$work/out/figures"
cp -R "$work/out" "$2"
