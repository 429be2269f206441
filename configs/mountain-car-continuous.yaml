title: MountainCarContinuous-v0 with OpenAI's evolution strategy
runs: 3
experiments:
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
