// Turns SIGINT and SIGTERM into a request to stop.
#pragma once

#include <stdbool.h>

// If the request goes unanswered, as when a plug-in hangs, a later signal ends the process.
void su_catch_interrupts(void);

bool su_interrupted(void);

// For when there is nothing left to save: from now on a signal ends the process at once.
void su_exit_on_interrupt(void);

#define SU_HOW_TO_CONTINUE "run the same command again to continue"
enum { SU_EXIT_INTERRUPTED = 130 };
