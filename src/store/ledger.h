// The checksums of the tables, pages and figures that swingup has written in a folder. They tell
// our own output, which may be replaced, from an edited file, which is set aside.
#pragma once

#include "core/file.h"

#define SU_LEDGER_FILE ".swingup-ledger"

typedef struct su_ledger su_ledger;

// Makes the folder if need be, and waits until no other ledger of it is open.
su_ledger *su_ledger_open(const char *folder, su_listener listener, su_error *error);
void su_ledger_close(su_ledger *ledger);

// In all that follow, a name is relative to the folder, and has no line break.
bool su_ledger_write(su_ledger *ledger, const char *name, const su_text *contents, su_error *error);

// The same for a draft of that file, which is committed or discarded.
bool su_ledger_commit(su_ledger *ledger, const char *name, su_draft *draft, su_error *error);

// Whether swingup has written a file of that name here, edited since or not.
bool su_ledger_lists(const su_ledger *ledger, const char *name);

// Removes the file if it is our own, unedited, and not written since the ledger was opened.
void su_ledger_retire(su_ledger *ledger, const char *name);

// The same for every file of a subfolder, such as "figures".
void su_ledger_sweep(su_ledger *ledger, const char *subfolder);
