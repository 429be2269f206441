// The files of a report. It replaces and removes only its own.
#pragma once

#include "plot/plot.h"
#include "report/entries.h"

bool su_same_folder(const char *a, const char *b);

// Makes the folders. Outside a results folder, a report.md or comparisons.csv that no report wrote
// is refused.
bool su_prepare_output(su_report *report, su_error *error);

// Writes and frees the figure, and shows it on the page above the caption, which is markdown.
void su_show_figure(su_report *report, su_figure *figure, const char *caption);

// Writes the page and comparisons.csv, and removes the figures of an earlier report.
bool su_finish_output(su_report *report, su_error *error);
