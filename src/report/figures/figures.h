// The figures of one task's section. Each shows itself on the page, if there is anything to show.
#pragma once

#include "report/output.h"

// Every run's final score, held out and in training.
void su_show_final_scores(su_report *report, const su_group *task);

// The median run's training score against steps, in a band over the runs.
void su_show_learning_curves(su_report *report, const su_group *task);

// The best, the median and the worst run of each experiment.
void su_show_single_runs(su_report *report, const su_group *task);

// One run's episode before and after training, and for the Acrobot an animation.
void su_show_episode(su_report *report, const su_group *task);
