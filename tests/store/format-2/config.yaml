# Written by swingup (4bad04e71a602646).
title: A fixture
seed: 3
runs: 2
test:
  seed: 5
  episodes: 4
validation:
  points: 3
  episodes: 2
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
      upright_steps: 1000000
      single_step: false
    algorithm: actor-critic
    budget:
      episodes: 3
    hidden: [2]
    activation: relu
    actor_lr: 0.0007
    critic_lr: 0.002
    lr_schedule: linear
    actor_warmup: 0.1
    gamma: 0.99
    entropy: 0.5
    noise_steps: 16
    optimizer: factored
    initial_weights: uniform
    critic_norm: true
    normalize_observations: true
    normalize_rewards: true
    bootstrap_at_goal: false
    head: each
    control_levels: 3
    engine: auto
    conditions:
      delay: 1
    robustness:
      task.mass2: [0.5]
  wild:
    task:
      name: Pendulum-v1
      max_steps: 10
      mass: 1
      length: 1
      gravity: 10
      dt: 0.05
      single_step: false
    algorithm: actor-critic
    budget:
      steps: 30
    runs: 1
    hidden: [2]
    activation: relu
    actor_lr: 1.0e+30
    critic_lr: 1.0e+30
    lr_schedule: linear
    actor_warmup: 0.1
    gamma: 0.99
    entropy: 0.5
    noise_steps: 16
    optimizer: factored
    initial_weights: uniform
    critic_norm: true
    normalize_observations: true
    normalize_rewards: true
    bootstrap_at_goal: false
    head: each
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
      upright_steps: 1000000
      single_step: false
    algorithm: es
    budget:
      steps: 200
    runs: 1
    activation: tanh
    starts: 4
    precision: auto
    measure_inputs: true
    track_inputs: false
    survival_bonus: 0
    start_spread: 0.1
    input_gain: 1
    offspring: 4
    parents: 2
    step_size: 1
    gene_range: 10
    method: evolution
    tune:
      trials: 2
      space:
        step_size:
          log: [0.1, 2]
    sweep:
      hidden: [[1]]
