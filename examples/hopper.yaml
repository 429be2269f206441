# Build hopper.so beside this file first: hopper.c says how.
title: PPO on MuJoCo's hopper
runs: 5
experiments:
  hopper:
    task: hopper.so
    algorithm: ppo
    budget: {steps: 1e6}
