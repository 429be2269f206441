# Advantage actor-critic (Mnih et al., 2016) is PPO with one update on each short rollout. The
# policy has not moved since it acted, so every probability ratio is 1 and nothing is clipped.
title: A2C beside PPO on Acrobot-v1
runs: 10
experiments:
  a2c:
    task: Acrobot-v1
    algorithm: ppo
    budget: {steps: 5e5}
    envs: 16
    rollout: 5
    epochs: 1
    minibatches: 1
    gae_lambda: 1
    normalize_advantages: false
    entropy: 0
    lr: 0.001
  ppo:
    task: Acrobot-v1
    algorithm: ppo
    budget: {steps: 5e5}
