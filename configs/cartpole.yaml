title: CartPole-v1 with a linear controller
runs: 10
experiments:
  cartpole:
    task: CartPole-v1
    algorithm: cma-es
    budget: {steps: 4e6}
    hidden: []
    starts: 16
