title: MountainCar-v0 with CMA-ES
runs: 10
experiments:
  mountain-car:
    task: MountainCar-v0
    algorithm: cma-es
    budget: {steps: 5e7}
    hidden: [8]
    population: 24
    starts: 16
