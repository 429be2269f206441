#!/bin/sh
# Records a small results folder, for a fixture that every later release must open. Give a new
# format a new folder, and leave the old ones as they are.
#   tests/record/results.sh build/swingup tests/store/format-2
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/fixture.yaml" <<'END'
title: A fixture
seed: 3
runs: 2
test: {seed: 5, episodes: 4}
validation: {points: 3, episodes: 2}
experiments:
  td:
    task: {name: Acrobot-v1, max_steps: 10}
    algorithm: actor-critic
    hidden: [2]
    budget: {episodes: 3}
    conditions: {delay: 1}
    robustness: {task.mass2: [0.5]}
  wild:
    task: {name: Pendulum-v1, max_steps: 10}
    algorithm: actor-critic
    runs: 1
    hidden: [2]
    actor_lr: 1e30
    critic_lr: 1e30
    budget: {steps: 30}
  es:
    method: evolution
    task: {name: AcrobotHeight-v0, max_steps: 10}
    algorithm: es
    runs: 1
    offspring: 4
    parents: 2
    budget: {steps: 200}
    sweep: {hidden: [[1]]}
    tune: {trials: 2, space: {step_size: {log: [0.1, 2]}}}
END
"$1" run "$work/fixture.yaml" -o "$work/out" --quiet
mkdir "$2"
for name in config.yaml provenance.json runs runs.csv runs.journal validation.csv robustness.csv; do
    cp -R "$work/out/$name" "$2"
done
