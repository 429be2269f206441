# Pan's post, with at least 20 runs of everything that he ran once. It takes minutes.
title: "Pan (2019) reproduced: a TD actor-critic on Acrobot-v1"
seed: 0
runs: 20

experiments:
  pan: &pan
    task: Acrobot-v1
    algorithm: actor-critic
    runs: 100 # about one run in six collapses, and fewer runs give the goal's value a false effect
    budget: {episodes: 1000}
    hidden: [128, 64]
    activation: relu
    actor_lr: 1e-4
    critic_lr: 5e-3
    gamma: 0.9
    bootstrap_at_goal: true
    optimizer: adam
    lr_schedule: constant
    actor_warmup: 0
    initial_weights: normal
    critic_norm: false
    normalize_observations: false
    normalize_rewards: false
    entropy: 0
    noise_steps: 1
  pan-500: {<<: *pan, runs: 20, budget: {episodes: 500}}
  pan-250: {<<: *pan, runs: 20, budget: {episodes: 250}}
  narrow: {<<: *pan, runs: 20, hidden: [32, 16]}
  wide: {<<: *pan, runs: 20, hidden: [256, 128]}
  no-discount: {<<: *pan, runs: 20, gamma: 1}
  goal-is-terminal: {<<: *pan, bootstrap_at_goal: false}
  our-defaults:
    task: Acrobot-v1
    algorithm: actor-critic
    budget: {episodes: 1000}

report:
  milestones: [-200, -100]
  notes:
    - >-
      pan has his settings, and like his code it takes the critic's value of the goal state as the
      value of what follows. goal-is-terminal takes 0 there, as we do by default. The others each
      change one thing from pan, except our-defaults.
  claims:
    - {claim: Ending the return at the goal beats bootstrapping through it,
       better: goal-is-terminal, worse: pan, metric: train_score}
    - {claim: Our defaults beat his settings, better: our-defaults, worse: pan,
       metric: train_score}
  published:
    - name: Pan (2019)
      citation: Henry Pan, "OpenAI Gym - Acrobot-v1", blog post, 2019.
      url: https://www.henrypan.com/blog/2019-12-03-acrobot/
      runs: 1
      notes:
        - >-
          His -74.9 looks like a slip: the nine final returns that he lists sum to -749, which is
          a mean of -83.2.
        - >-
          He does not say what passing a score means, and may mean single episodes, which pass
          sooner than our mean of 100. Elsewhere he puts passing -100 at about 60 episodes.
        - His conclusions rest on one curve for each setting, with no test.
      figures:
        - {experiment: pan, metric: train_score, value: -74.9, label: "after 1,000 episodes"}
        - {experiment: pan-500, metric: train_score, value: -82.3, label: after 500}
        - {experiment: pan-250, metric: train_score, value: -90.5, label: after 250}
        - {experiment: pan, metric: seconds, value: 404}
        - {experiment: pan-500, metric: seconds, value: 256}
        - {experiment: pan-250, metric: seconds, value: 151}
        - {experiment: pan, metric: milestone, score: -200, value: 220}
        - {experiment: pan, metric: milestone, score: -100, value: 240}
      claims:
        - {claim: 128/64 units beat 32/16, better: pan, worse: narrow, metric: train_score}
        - {claim: 128/64 units beat 256/128, better: pan, worse: wide, metric: train_score}
        - {claim: A discount of 0.9 beats none, better: pan, worse: no-discount,
           metric: train_score}
        - {claim: 500 episodes beat 250, better: pan-500, worse: pan-250, metric: train_score}
        - {claim: "1,000 episodes beat 500", better: pan, worse: pan-500, metric: train_score,
           reported: a marginal gain}
      leaderboards:
        - title: The OpenAI Gym leaderboard, as Pan quotes it
          task: Acrobot-v1
          cautions:
            - The entries are self-reported.
            - >-
              Each is its author's best window of 100 episodes, which is higher than a last or a
              held-out average would be. Our last column is the like of that.
            - >-
              The top entry is not credible: our record controller, swing-up, never does better
              than -56 in a single episode. The second is plausible, but unverified.
          entries:
            - {name: mallochio, score: -42.37, spread: 4.83}
            - {name: marunowskia, score: -59.31, spread: 1.23}
            - {name: MontrealAI, score: -60.82, spread: 0.06}
            - {name: BS Haney, score: -61.8}
            - {name: Felix Nica, score: -63.13, spread: 2.65}
            - {name: Daniel Barbosa, score: -67.18}
            - {name: Mahmood Khordoo, score: -68.63}
            - {name: lirnli, score: -72.09, spread: 1.15}
            - {name: Tiger37, score: -74.49, spread: 10.87}
            - {name: tsdaemon, score: -77.87, spread: 1.54}
            - {name: a7b23, score: -80.68, spread: 1.18}
            - {name: DaveLeongSingapore, score: -84.02, spread: 1.46}
            - {name: Sanket Thakur, score: -89.29}
            - {name: loicmarie, score: -99.18, spread: 2.60}
            - {name: simonoso, score: -113.66, spread: 5.15}
            - {name: alebac, score: -427.26, spread: 15.02}
            - {name: mehdimerai, score: -500.00, spread: 0.00}
