# Solves Acrobot-v1, a held-out mean above -100, in as little time a run as we could find.
# The policy is linear: seven genes. The settings were chosen on seeds of 1000 and above.
title: Acrobot-v1 in the least time
seed: 0
runs: 100
experiments:
  linear:
    task: Acrobot-v1
    algorithm: openai-es
    budget: {episodes: 600}
    hidden: []
    starts: 1
    population: 12
    sigma: 6
    lr: 2
