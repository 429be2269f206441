#pragma once

#include "swingup/plugin.h"

#ifndef DIAL_ABI
#define DIAL_ABI SU_PLUGIN_ABI
#endif

enum { DIAL_FAULT, DIAL_INFINITE };

typedef enum {
    FAULT_IN_RESET = 1,
    FAULT_IN_STATE,
    FAULT_IN_REWARD,
    FAULT_IN_OBSERVATION,
} dial_fault;
