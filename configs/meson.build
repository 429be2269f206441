# Built into the library, in the order of `swingup list`. One a line.
shipped_configs = [
  'compare.yaml',
  'tuned.yaml',
  'okada-2023.yaml',
  'okada-2023-200.yaml',
  'pan-2019.yaml',
  'okada-follow-ups.yaml',
  'nine.yaml',
  'a2c.yaml',
  'swing-up.yaml',
  'balance.yaml',
  'quick-solve.yaml',
  'cartpole.yaml',
  'pendulum.yaml',
  'mountain-car.yaml',
  'mountain-car-continuous.yaml',
  'all-tasks.yaml',
]
