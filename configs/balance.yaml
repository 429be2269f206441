# Swings up and then holds the Acrobot upright. The settings were chosen on seeds of 1000 and above.
title: "A record: swing up and balance"
runs: 5
experiments:
  balance:
    # Balance is too rare to stumble on, so most training episodes are short and begin near it.
    task: {name: AcrobotHeight-v0, start_noise: 0.1, upright_starts: 0.6, upright_steps: 50}
    algorithm: ppo
    budget: {steps: 6e7}
    hidden: [64, 64, 64]
    optimizer: soap
    head: categorical
    control_levels: 9
    envs: 512
    epochs: 1
    lr: 0.006
