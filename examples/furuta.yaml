# Build furuta.so beside this file first: furuta.c says how. docs/hardware.md reads the results.
title: How much robustness do the conditions buy a Furuta pendulum?
runs: 10
templates: &rig
  task: furuta.so
  algorithm: ppo
  hidden: [32, 32]
  budget: {steps: 1e6}
  robustness:
    task.mass: [0.012, 0.018, 0.024, 0.036, 0.048]
    task.motor: [0.028, 0.035, 0.042, 0.049, 0.056]
    conditions.delay: [0, 1, 2]
    conditions.sensor_noise: [0, 0.05, 0.1, 0.2]
experiments:
  plain: *rig
  hardened:
    <<: *rig
    conditions:
      randomize: {mass: [0.018, 0.036], motor: [0.035, 0.049]}
      sensor_noise: [0.01, 0.01, 0.01, 0.3, 0.3]
      delay: [0, 1]
      history: 3
      control_change_cost: 0.002
