// runs.csv, whose last columns depend on the study.
#pragma once

#include "store/results.h"

void su_print_runs_table(su_text *csv, const su_results *results);
