# Nine algorithms with their defaults, for as many steps as Okada's evolution strategy gets.
title: Nine algorithms on both Acrobot tasks, at equal steps
runs: 10

templates:
  all: &all
    budget: {steps: 1e6}
    sweep:
      algorithm: [actor-critic, ppo, dqn, es, ga, de, pso, cma-es, openai-es]

experiments:
  swing:
    <<: *all
    task: Acrobot-v1
  height:
    <<: *all
    task: {name: AcrobotHeight-v0, start_noise: 0.1}

report:
  notes:
    - >-
      Equal steps are not equal time: evolution's steps are far cheaper, as the seconds show. Its
      default budgets are larger than this one.
    - >-
      On the height task, training starts within 0.1 of rest as the held-out episodes do, so that
      no algorithm fits itself to one start.
