sources += files(
  'curves.c',
  'figure_animation.c',
  'figure_curves.c',
  'figure_episode.c',
  'figure_runs.c',
  'figure_scores.c',
  'traces.c',
)
