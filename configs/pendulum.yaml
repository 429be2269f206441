title: Pendulum-v1 with PPO
runs: 3
experiments:
  pendulum:
    task: Pendulum-v1
    algorithm: ppo
    budget: {steps: 1e6}
    hidden: [32, 32]
    head: categorical
    control_levels: 5
    envs: 32
    lr: 0.01
    gamma: 0.98
    entropy: 0.1
    entropy_schedule: linear
