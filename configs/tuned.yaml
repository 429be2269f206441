# Actor-critic against evolution once each has been tuned: the same number of trials for every
# method on every task, over each algorithm's usual ranges. As in compare, evolution gets one budget
# of equal steps, and one that takes about as long as the learners'.
title: Tuned actor-critics against tuned evolution
runs: 10

templates:
  tuned: &tuned
    tune: {trials: 24}
    budget: {steps: 3e5}
    sweep:
      task: [Acrobot-v1, AcrobotHeight-v0, CartPole-v1, Pendulum-v1, MountainCar-v0,
             MountainCarContinuous-v0]

experiments:
  actor-critic: {<<: *tuned, algorithm: actor-critic}
  ppo: {<<: *tuned, algorithm: ppo}
  es: {<<: *tuned, algorithm: es}
  cma-es: {<<: *tuned, algorithm: cma-es}
  es-equal-time: {<<: *tuned, algorithm: es, budget: {steps: 6e7}}
  cma-es-equal-time: {<<: *tuned, algorithm: cma-es, budget: {steps: 6e7}}

report:
  contests:
    - {name: At equal steps, between: [actor-critic, ppo, es, cma-es]}
    - {name: In about equal time, between: [actor-critic, ppo, es-equal-time, cma-es-equal-time]}
