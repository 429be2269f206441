// A plug-in for tests of the learners. It logs every step, so it is for one thread at a time.
#pragma once

#include <stdbool.h>

enum { SPY_OBSERVATIONS = 3, SPY_CONTROLS = 2, SPY_ROOM = 8192 };

// Values of the setting `mode`.
enum {
    SPY_WANDER, // a random walk that the controls push, and that may end on any step
    SPY_STILL,  // one state that never ends; a step costs 1, and `toll` times the first control
    SPY_UNEVEN, // 1 a step; half of the episodes end after 10 steps, and nothing is logged
};

typedef struct {
    int episode, step; // each from 0
    bool training, terminated;
    double before[SPY_OBSERVATIONS], after[SPY_OBSERVATIONS], control[SPY_CONTROLS], reward;
} spy_step;

typedef struct {
    int episodes, count;
    spy_step steps[SPY_ROOM]; // the first ones
} spy_log;
