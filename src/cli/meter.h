// Shows a study's progress on standard error: a bar on a terminal, and plain lines elsewhere.
#pragma once

#include "run/runner.h"

typedef struct {
    bool is_terminal;
    bool bar_is_drawn;
    double last_line_seconds, last_line_fraction;
} su_meter;

su_meter su_meter_start(void);
void su_meter_update(su_meter *meter, const su_study_progress *progress);

// Makes way for other output. The next update draws the bar again.
void su_meter_clear(su_meter *meter);

// One line on what was trained, and how fast.
void su_meter_finish(su_meter *meter, const su_study_progress *progress);
