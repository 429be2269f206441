# Every algorithm with its defaults, budget included, on the six tasks and two plants. Build the
# plants in the folder that you run this from:
#
#     cc -O2 -shared -fPIC $(pkg-config --cflags swingup) examples/crane.c -o crane.so -lm
#     cc -O2 -shared -fPIC $(pkg-config --cflags swingup) examples/tank.c -o tank.so -lm
#     swingup run defaults
#
# The defaults were chosen on seeds of 1000 and above, and never on the tank.
title: Every algorithm's defaults on eight tasks
seed: 0

templates:
  tasks: &tasks
    [Acrobot-v1, AcrobotHeight-v0, CartPole-v1, Pendulum-v1, MountainCar-v0,
     MountainCarContinuous-v0, crane.so, tank.so]

experiments:
  learn:
    - runs: 7
      sweep: {algorithm: [actor-critic, ppo, dqn], task: *tasks}
    - runs: 3 # they take the longest
      sweep: {algorithm: [sac, td3], task: *tasks}
  evolve:
    runs: 5
    sweep:
      algorithm: [es, ga, de, pso, cma-es, openai-es, ars]
      task: *tasks

report:
  notes:
    - The default budgets differ, so this shows what works out of the box, and is no ranking.
