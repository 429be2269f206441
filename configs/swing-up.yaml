# The fastest swing-up that we can train. The settings were chosen on seeds of 1000 and above.
title: "A record: the fastest swing-up"
runs: 5
experiments:
  swing-up:
    # Trained on the test's own range of starts, PPO can settle for a swing of 60 steps or more.
    task: {name: Acrobot-v1, start_noise: 0.14}
    algorithm: ppo
    budget: {steps: 8e7}
    hidden: [64, 64, 64]
    optimizer: soap
    envs: 512
    epochs: 1
    lr: 0.006
    gamma: 0.999
    gae_lambda: 0.95
    entropy: 0.03
    entropy_schedule: linear
