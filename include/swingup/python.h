// For a Python program that has loaded the library. Other programs need none of this: their
// Gymnasium tasks run in the interpreter that SWINGUP_PYTHON names, or else in python3.
#ifndef SWINGUP_PYTHON_H
#define SWINGUP_PYTHON_H

#include "common.h"

SU_BEGIN_DECLARATIONS

typedef struct {
    const char *interpreter; // runs the environments; it must last
    // Optional. What the program knows of an environment, as a JSON object: "path", its sys.path,
    // and perhaps "pickle" or "error", as python/swingup/_config.py writes them. The text is
    // copied at once.
    const char *(*define)(const char *id);
} su_python_host;

// Call it once, before any task is created.
SU_API void su_python_set_host(const su_python_host *host);

// The JSON that outlines a Python environment's spaces; NULL for any other task.
SU_API const char *su_python_spaces(const su_task *task);

// The name of a built-in task, or NULL past the last.
SU_API const char *su_python_built_in_task(size_t index);

SU_API const char *su_python_package_version(void);

SU_END_DECLARATIONS

#endif
