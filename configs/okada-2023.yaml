# Okada's study: two population sizes by four network sizes, with 11 runs a cell.
title: "Okada (2023) reproduced: an evolution strategy on the Acrobot"
seed: 0
runs: 11

experiments:
  a: &a
    task: {name: AcrobotHeight-v0, start_noise: 0}
    algorithm: es
    budget: {episodes: 5000}
    offspring: 10
    parents: 5
    step_size: 1.0
    gene_range: 10
    activation: tanh
    precision: float64
    sweep:
      hidden: [[4], [8], [16], [32]]
  b:
    <<: *a
    offspring: 50
    parents: 25

report:
  log_axis: true
  showcase: b[hidden=8]
  published:
    - name: Okada (2023)
      citation: >-
        Hidehiko Okada, "Evolutionary Reinforcement Learning of Neural Network Controller for
        Acrobot Task, Part 1: Evolution Strategy", preprint, 2023.
      url: https://doi.org/10.20944/preprints202308.0081.v1
      runs: 11
      notes:
        - >-
          His fitness is our training score: the mean height over one episode of 200 steps from
          rest. He has no held-out score.
        - >-
          The first table is his Table 2. Under "Learning", the best, median and worst runs of b
          are his Figure 7; under "The controller" is his Figure 8.
        - >-
          The paper gives no formula for the height. Ours is (2 - cos θ1 - cos(θ1 + θ2)) / 4.
        - >-
          The paper does not say what its signed-rank test pairs. The 16 pairs of cells in its
          Table 2 are the likely reading.
      figures:
        - {experiment: "a[hidden=4]", metric: train_score,
           best: 0.444, worst: 0.362, mean: 0.423, median: 0.430}
        - {experiment: "a[hidden=8]", metric: train_score,
           best: 0.455, worst: 0.386, mean: 0.431, median: 0.434}
        - {experiment: "a[hidden=16]", metric: train_score,
           best: 0.441, worst: 0.309, mean: 0.420, median: 0.432}
        - {experiment: "a[hidden=32]", metric: train_score,
           best: 0.437, worst: 0.349, mean: 0.413, median: 0.416}
        - {experiment: "b[hidden=4]", metric: train_score,
           best: 0.457, worst: 0.410, mean: 0.430, median: 0.433}
        - {experiment: "b[hidden=8]", metric: train_score,
           best: 0.462, worst: 0.431, mean: 0.448, median: 0.446}
        - {experiment: "b[hidden=16]", metric: train_score,
           best: 0.457, worst: 0.423, mean: 0.437, median: 0.436}
        - {experiment: "b[hidden=32]", metric: train_score,
           best: 0.459, worst: 0.417, mean: 0.438, median: 0.442}
        - {experiment: "b[hidden=8]", metric: peak_height, value: 0.9985}
      claims:
        - {claim: A larger population beats more generations, better: b, worse: a,
           metric: train_score, test: signed-rank-on-summaries, reported: p < 0.01}
        - {claim: 8 hidden units beat 4, better: "b[hidden=8]", worse: "b[hidden=4]",
           metric: train_score, reported: p < 0.01}
        - {claim: 8 hidden units beat 16, better: "b[hidden=8]", worse: "b[hidden=16]",
           metric: train_score, reported: p < 0.05}
        - {claim: 8 hidden units beat 32, better: "b[hidden=8]", worse: "b[hidden=32]",
           metric: train_score, reported: p < 0.05}
