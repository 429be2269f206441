# Okada followed his evolution strategy with a genetic algorithm, differential evolution and a
# particle swarm (doi:10.20944/preprints202310.0852.v1, 202402.0145.v1 and 202403.0109.v1). This
# asks his question again with standard operators; it does not reproduce his runs.
title: ES, GA, DE and PSO at Okada's budget, with standard operators
seed: 0
runs: 100
experiments:
  es-10: &okada
    task: {name: AcrobotHeight-v0, start_noise: 0}
    algorithm: es
    budget: {episodes: 5000}
    hidden: [8]
    gene_range: 10
    offspring: 10
    parents: 5
  es-50:
    <<: *okada
    offspring: 50
    parents: 25
  ga-10: &follow-up
    task: {name: AcrobotHeight-v0, start_noise: 0}
    algorithm: ga
    budget: {episodes: 5000}
    hidden: [8]
    gene_range: 10
    population: 10
  ga-50: {<<: *follow-up, population: 50}
  de-10: {<<: *follow-up, algorithm: de}
  de-50: {<<: *follow-up, algorithm: de, population: 50}
  pso-10: {<<: *follow-up, algorithm: pso}
  pso-50: {<<: *follow-up, algorithm: pso, population: 50}

report:
  log_axis: true
  published:
    - name: Okada (2023, 2024)
      citation: >-
        Hidehiko Okada, "Evolutionary Reinforcement Learning of Neural Network Controller for
        Acrobot Task", Parts 2 to 4, preprints, 2023 and 2024.
      url: https://doi.org/10.20944/preprints202402.0145.v1
      notes:
        - >-
          By the abstracts, his genetic algorithm ties with his evolution strategy, differential
          evolution beats both, and the particle swarm is worst.
        - >-
          His operator settings were not available. Our GA, DE and PSO are standard ones, at the
          two population sizes of his evolution strategy, so a different outcome may lie in the
          settings. The task, network and gene range are those of Part 1, and the 5,000
          evaluations are his throughout.
        - >-
          His p < 0.01 is in the abstracts of Part 3 (DE over ES and GA) and Part 4 (DE over PSO).
          Each conclusion is stated once there, and is tested here at both population sizes.
      claims:
        - {claim: DE beats ES with a population of 10, better: de-10, worse: es-10,
           metric: train_score, reported: p < 0.01}
        - {claim: DE beats ES with a population of 50, better: de-50, worse: es-50,
           metric: train_score, reported: p < 0.01}
        - {claim: DE beats GA with a population of 10, better: de-10, worse: ga-10,
           metric: train_score, reported: p < 0.01}
        - {claim: DE beats GA with a population of 50, better: de-50, worse: ga-50,
           metric: train_score, reported: p < 0.01}
        - {claim: DE beats PSO with a population of 10, better: de-10, worse: pso-10,
           metric: train_score, reported: p < 0.01}
        - {claim: DE beats PSO with a population of 50, better: de-50, worse: pso-50,
           metric: train_score, reported: p < 0.01}
        - {claim: ES beats PSO with a population of 10, better: es-10, worse: pso-10,
           metric: train_score}
        - {claim: ES beats PSO with a population of 50, better: es-50, worse: pso-50,
           metric: train_score}
