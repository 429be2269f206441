// All that passes between the threads that train and the coordinator, which owns the folder. A
// thread sends a request and gets one reply, by a plain call or through MPI.
#pragma once

#include "run/schedule.h"

typedef enum {
    SU_ASK_PACK,       // reply: `pack`, `key`, `checkpointed`, `wait` and `restless`
    SU_ASK_CHECKPOINT, // of `member`; reply: its state, or nothing
    SU_ASK_POLICY,     // of `member`, which is stored; reply: the file
    SU_TELL_PROGRESS,  // `steps`, `trained` and `inherited`
    // These four have a body.
    SU_TELL_CHECKPOINT, // of `member`; body: its state
    SU_TELL_RUN,        // of `member`, with `outcome`; body: its record
    SU_TELL_SCORES,     // of `member`; body: a double for each value of `robustness`
    SU_TELL_FAILURE,    // body: a su_error
    // Between processes only.
    SU_ASK_STUDY,     // reply: the config, and in `key` a checksum of what it must come to
    SU_TELL_FAREWELL, // the process asks nothing more
} su_request;

// The reply repeats the request's head, except where a request says otherwise.
typedef struct {
    su_request request;
    bool stop; // from either side: everyone saves, and takes no more
    su_assignment pack;
    bool checkpointed[SU_MAX_PACK];
    int member;
    uint64_t key;
    bool wait;     // there is no pack just now, but a search will bring more
    bool restless; // see su_run_options
    struct {
        su_run_status status;
        bool inexact;
        su_trial_run as_trial;
    } outcome;
    // Since the last report. The last two count runs: trained now, and found in checkpoints.
    double steps, trained, inherited;
} su_message_head;

typedef struct {
    su_message_head head;
    su_text body;
} su_message;

// Replaces the request by its reply. Safe from several threads.
typedef struct {
    void (*exchange)(void *context, su_message *message);
    void *context;
    double report_seconds; // how often progress is worth an exchange
} su_channel;
