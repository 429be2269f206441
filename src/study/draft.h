// A file that is written piece by piece under another name, and takes its place only when whole.
#pragma once

#include <stdio.h>

#include "study/folder.h"

#define SU_DRAFT_SUFFIX ".swingup-tmp"

typedef struct {
    FILE *file;
    su_path path, temporary;
} su_draft;

bool su_draft_open(su_draft *draft, const char *path, su_error *error);

// Fails if any write to `file` has. With `sync`, the bytes reach the disk before the name does.
bool su_draft_commit(su_draft *draft, bool sync, su_error *error);
void su_draft_discard(su_draft *draft);
