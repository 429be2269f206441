# The last four are the shipped configs of the same names.
title: A controller for each of the six tasks
runs: 5
experiments:
  acrobot:
    task: Acrobot-v1
    algorithm: ppo
    budget: {steps: 5e6}
    hidden: [32, 32]
    envs: 256
    epochs: 2
    lr: 0.008
    gamma: 0.995
    entropy: 0.03
  acrobot-height:
    task: {name: AcrobotHeight-v0, start_noise: 0.1}
    algorithm: cma-es
    budget: {steps: 5e7}
    starts: 8
    population: 32
  cartpole:
    task: CartPole-v1
    algorithm: cma-es
    budget: {steps: 4e6}
    hidden: []
    starts: 16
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
  mountain-car:
    task: MountainCar-v0
    algorithm: cma-es
    budget: {steps: 5e7}
    hidden: [8]
    population: 24
    starts: 16
  mountain-car-continuous:
    task: MountainCarContinuous-v0
    algorithm: openai-es
    budget: {steps: 2e8}
    hidden: [8]
    population: 256
    starts: 1
    sigma: 0.15 # with too little, the car may never reach the flag, and learn to stand still
    lr: 0.03
    input_gain: 3
