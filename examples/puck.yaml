# Build puck.so beside this file first: puck.c says how.
title: A light and a heavy puck
runs: 5
experiments:
  puck:
    task: {plugin: puck.so, gusts: 0.3}
    algorithm: cma-es
    budget: {episodes: 20000}
    sweep:
      task.mass: [1, 3]
