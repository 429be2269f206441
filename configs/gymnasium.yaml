# Default settings, but ARS is told of the hopper's survival bonus, as its authors do. It needs a
# Python with gymnasium[box2d,mujoco], and takes about half an hour of one core.
title: Both families on Gymnasium's lander, hopper and swimmer
runs: 5
templates:
  ppo: &ppo {algorithm: ppo, method: ppo, budget: {steps: 1e6}}
  ars: &ars {algorithm: ars, method: ars, budget: {steps: 1e6}}
experiments:
  ppo-lander: {<<: *ppo, task: LunarLander-v3}
  ars-lander: {<<: *ars, task: LunarLander-v3, runs: 3}
  ppo-hopper: {<<: *ppo, task: Hopper-v5}
  ars-hopper: {<<: *ars, task: Hopper-v5, runs: 3, survival_bonus: 1}
  ppo-swimmer: {<<: *ppo, task: Swimmer-v5, runs: 3}
  ars-swimmer: {<<: *ars, task: Swimmer-v5, budget: {steps: 2e6}}
report:
  published:
    - name: RL Zoo
      citation: Antonin Raffin, "RL Baselines3 Zoo", benchmark.md.
      url: https://github.com/DLR-RM/rl-baselines3-zoo/blob/master/benchmark.md
      runs: 1
      notes:
        - Its settings are tuned for each task, and ours are not.
        - It uses LunarLander-v2, Hopper-v3 and Swimmer-v3, whose rewards differ a little.
      figures:
        - {experiment: ppo-lander, metric: test_score, value: 242.1}
        - {experiment: ppo-hopper, metric: test_score, value: 2410.4}
        - {experiment: ppo-swimmer, metric: test_score, value: 281.6}
        - {experiment: ars-hopper, metric: test_score, value: 3343.9,
           label: "after 7,000,000 steps"}
        - {experiment: ars-swimmer, metric: test_score, value: 355.3}
