# Pan's actor-critic and Okada's evolution strategy, with their published settings, each on its
# own task and on the other's; and the actor-critic with its steadier defaults.
title: Actor-critic against evolution on the Acrobot
seed: 0
runs: 8

experiments:
  ac-default:
    task: Acrobot-v1
    algorithm: actor-critic
    budget: {episodes: 1000}

  ac-pan: &pan
    task: Acrobot-v1
    algorithm: actor-critic
    budget: {episodes: 1000}
    hidden: [128, 64]
    actor_lr: 1e-4
    critic_lr: 5e-3
    gamma: 0.9

  es-okada: &okada
    task: AcrobotHeight-v0
    algorithm: es
    budget: {episodes: 5000}
    hidden: [8]
    offspring: 50
    parents: 25
    step_size: 1.0
    starts: 1

  ac-pan-on-height:
    <<: *pan
    task: AcrobotHeight-v0
    budget: {episodes: 500}

  es-okada-on-swing:
    <<: *okada
    task: Acrobot-v1

report:
  notes:
    - >-
      ac-pan has the settings of Henry Pan's post of 2019, but gives the goal a value of 0, where
      his code takes the critic's. The config pan-2019 compares the two.
    - >-
      es-okada is setting (b), with 8 hidden units, of Hidehiko Okada's preprint of 2023. The
      config okada-2023 reproduces the whole of it.
