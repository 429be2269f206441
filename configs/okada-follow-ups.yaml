# Okada followed his evolution strategy with a genetic algorithm, differential evolution and a
# particle swarm (doi:10.20944/preprints202310.0852.v1, 202402.0145.v1 and 202403.0109.v1). By their
# abstracts, GA ties with ES, DE beats both, and PSO is worst.
#
# The task, network, gene range and 5,000 evaluations here are his, as are the two ES settings. His
# operator settings for the other three were not available, so ours are the standard ones, at the
# two population sizes of the ES. This asks his question again; it does not reproduce his runs.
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
