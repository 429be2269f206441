title: Pendulum-v1 with PPO
runs: 3
experiments:
  pendulum:
    task: Pendulum-v1
    algorithm: ppo
    budget: {steps: 3e6}
    hidden: [32, 32]
    head: categorical
    control_levels: 3
    envs: 128
    epochs: 2
    minibatches: 4
    optimizer: soap
    lr: 0.01
    entropy: 0.2
    entropy_schedule: linear
