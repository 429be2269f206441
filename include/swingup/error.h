// How every fallible function of libswingup says what went wrong.
#ifndef SWINGUP_ERROR_H
#define SWINGUP_ERROR_H

// Marks what the shared library exports; everything else is hidden.
#define SU_API __attribute__((visibility("default")))

typedef enum {
    SU_OK,
    SU_FAILED,      // the system refused something, or a stored file is damaged
    SU_INVALID,     // the caller's config, setting or argument is wrong
    SU_INTERRUPTED, // the caller asked to stop
} su_status;

// A function that takes one of these returns false or NULL on failure, and only then fills it.
typedef struct {
    su_status status;
    char message[4096]; // with room for a traceback
    char setting[64];   // the one at fault, or empty
} su_error;

#endif
