// The figures that most reports have. Each covers all tasks, and shows nothing if it has no data.
#pragma once

#include "report/entries.h"

// Validation score against steps; for runs without validation, the training score. No heading.
void su_show_main_figure(su_report *report);

// Every run's held-out score. No heading.
void su_show_final_scores(su_report *report);

// A section: validation score against time, training curves, single runs and milestones.
void su_write_learning(su_report *report);

// A section: for each task, one run's episode in motion, and before and after training.
void su_write_episodes(su_report *report);
