// libswingup. Include this, and link with `pkg-config --cflags --libs swingup`.
//
// A function that can fail takes an su_error, which may be NULL, and returns false or NULL. Nothing
// prints or exits, and numbers have decimal points whatever the program's locale. Each destroy
// function accepts NULL. Threads may share what they pass as const, and nothing else.
#ifndef SWINGUP_SWINGUP_H
#define SWINGUP_SWINGUP_H

#include "network.h"
#include "optimizer.h"
#include "policy.h"
#include "python.h"
#include "results.h"
#include "study.h"
#include "task.h"

#endif
