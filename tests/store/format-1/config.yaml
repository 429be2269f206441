# Written by swingup (5e082e25e444a215).
title: A fixture
seed: 3
runs: 2
experiments:
  td:
    task:
      name: Acrobot-v1
      max_steps: 10
      mass1: 1
      mass2: 1
      length1: 1
      length2: 1
      torque_limit: 1
      torque_noise: 0
      dt: 0.2
      start_noise: 0.1
      test_noise: 0.1
      upright_starts: 0
    algorithm: actor-critic
    budget:
      episodes: 3
    hidden: [2]
    activation: relu
    actor_lr: 0.0001
    critic_lr: 0.001
    gamma: 0.99
    bootstrap_at_goal: false
    control_levels: 3
    engine: auto
  es:
    task:
      name: AcrobotHeight-v0
      max_steps: 10
      mass1: 1
      mass2: 1
      length1: 1
      length2: 1
      torque_limit: 1
      torque_noise: 0
      dt: 0.2
      start_noise: 0
      test_noise: 0.1
      upright_starts: 0
    algorithm: es
    budget:
      steps: 200
    runs: 1
    activation: tanh
    starts: 4
    precision: auto
    input_gain: 1
    offspring: 4
    parents: 2
    step_size: 1
    gene_range: 10
    sweep:
      hidden: [[1], [2]]
