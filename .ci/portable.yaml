# Must give the same bits on every CPU: nothing in it passes through OpenBLAS.
runs: 2
experiments:
  from-rest:
    task: AcrobotHeight-v0
    algorithm: es
    budget: {episodes: 200}
  random-starts:
    task: Acrobot-v1
    algorithm: es
    starts: 2
    budget: {episodes: 300}
