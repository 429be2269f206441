// Worker processes, which run python/swingup/bridge. Whoever takes one has it alone, and gives it
// back for the next to use, since starting one takes most of a second.
#pragma once

#include <stdint.h>

#include "core/text.h"

// Numbers travel as native doubles. A reset of n environments is answered by their observations,
// [n][observation_size], and a step by [n][SU_OUTCOME_SIZE] and then the same.
typedef enum {
    SU_PYTHON_DESCRIBE,   // JSON; answered by a uint32_t size, and that much JSON
    SU_PYTHON_OPEN,       // JSON that names a batch of environments; no answer
    SU_PYTHON_RESET,      // [n][2 + drawn]: a slot, a seed, and any settings that the episode drew
    SU_PYTHON_STEP,       // [n][1 + control_size]: a slot and its controls
    SU_PYTHON_BRISK_STEP, // the same, after which the worker spins for a while
    SU_PYTHON_CLOSE,      // empty; no answer
} su_python_request;

enum { SU_OUTCOME_REWARD, SU_OUTCOME_TERMINATED, SU_OUTCOME_TRUNCATED, SU_OUTCOME_SIZE };

typedef struct su_process su_process;

// Idle processes are kept while anything holds them, and end when the last lets go.
void su_processes_hold(void);
void su_processes_release(void);

// An idle process, or a new one.
su_process *su_process_take(su_error *error);
void su_process_give_back(su_process *process);

// Ends it, and all that it has started. For one that has failed, or whose answer is not wanted.
void su_process_end(su_process *process);

// A failure shows in the next answer.
void su_process_send(su_process *process, su_python_request request, const void *body, size_t size);

// Waits a while for an answer without sleeping, as waking a core takes longer than a quick step.
void su_process_spin(const su_process *process);

// Reads an answer. If the worker has failed instead, the error holds its traceback.
bool su_process_receive(su_process *process, void *answer, size_t size, su_error *error);

// Appends the answer to SU_PYTHON_DESCRIBE.
bool su_process_receive_text(su_process *process, su_text *answer, su_error *error);

// What the host knows of an environment, as JSON, or NULL: see swingup/python.h.
const char *su_python_definition(const char *id);
