# The fair contest: our default actor-critic against Okada's evolution strategy, on both Acrobot
# tasks. A learner's step costs far more than evolution's, so there are two verdicts: one at equal
# steps, and one with a larger budget for evolution that takes about as long. Beside them are Pan's
# and Okada's methods as they published them, each on its own task and on the other's.
title: Actor-critic against evolution on the Acrobot
seed: 0
runs: 16

experiments:
  ac-default: &ac
    method: actor-critic
    task: Acrobot-v1
    algorithm: actor-critic
    budget: {steps: 2e5}
  ac-default-on-height: {<<: *ac, task: AcrobotHeight-v0}

  es-equal-steps-on-height: &es
    method: evolution, equal steps
    task: AcrobotHeight-v0
    algorithm: es
    budget: {steps: 2e5}
    hidden: [8]
    offspring: 50
    parents: 25
    step_size: 1.0
  es-equal-steps: {<<: *es, task: Acrobot-v1, starts: 1}

  # Its steps are slower on the height task, whose fixed start takes float64.
  es-equal-time-on-height: &es-long
    <<: *es
    method: evolution, equal time
    budget: {steps: 1.8e7}
  es-equal-time: {<<: *es-long, task: Acrobot-v1, starts: 1, budget: {steps: 3e7}}

  ac-pan: &pan
    method: Pan's actor-critic
    runs: 10
    task: Acrobot-v1
    algorithm: actor-critic
    budget: {episodes: 1000}
    hidden: [128, 64]
    initial_weights: normal
    optimizer: adam
    actor_lr: 1e-4
    critic_lr: 5e-3
    lr_schedule: constant
    actor_warmup: 0
    gamma: 0.9
    entropy: 0
    noise_steps: 1
    critic_norm: false
    normalize_observations: false
    normalize_rewards: false

  es-okada: &okada
    <<: *es
    method: Okada's evolution
    budget: {episodes: 5000}

  ac-pan-on-height: {<<: *pan, task: AcrobotHeight-v0, budget: {episodes: 500}}
  es-okada-on-swing: {<<: *okada, task: Acrobot-v1, starts: 1}

report:
  contests:
    - {name: At equal steps, between: [actor-critic, "evolution, equal steps"]}
    - {name: In about equal time, between: [actor-critic, "evolution, equal time"]}
  targets: {Acrobot-v1: -100}
  notes:
    - >-
      ac-pan has the settings of Henry Pan's post of 2019, but gives the goal a value of 0, where
      his code takes the critic's. The config pan-2019 compares the two.
    - >-
      es-okada is setting (b), with 8 hidden units, of Hidehiko Okada's preprint of 2023. The
      config okada-2023 reproduces the whole of it. The other evolution strategies differ from it
      only in their budgets and tasks.
