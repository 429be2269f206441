#include "store/checkpoint.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/checksum.h"
#include "core/file.h"
#include "store/folder.h"

static su_word file_name(su_run_id id) {
    su_word name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "-%d.checkpoint", id.key, id.run);
    return name;
}

static su_path file_path(const char *folder, su_run_id id) {
    return su_path_in(su_path_in(folder, SU_CHECKPOINT_FOLDER).text, file_name(id).text);
}

// The file ends with this. State is raw memory, so the program's version is part of it.
static uint64_t seal(su_run_id id, const char *state, size_t size) {
    const uint64_t seed = su_checksum(SU_VERSION, sizeof SU_VERSION, id.key + (uint64_t)id.run);
    return su_checksum(state, size, seed);
}

// What follows a checkpoint's name in `name`, or NULL if that begins with none.
static const char *parse_name(su_run_id *id, const char *name) {
    char *end;
    id->key = strtoull(name, &end, 16);
    id->run = *end == '-' ? (int)strtol(end + 1, NULL, 10) : -1;
    const su_word expected = file_name(*id);
    const size_t length = strlen(expected.text);
    return id->run >= 0 && strncmp(name, expected.text, length) == 0 ? name + length : NULL;
}

void su_checkpoint_list(su_text *ids, const char *folder) {
    DIR *listing = opendir(su_path_in(folder, SU_CHECKPOINT_FOLDER).text);
    if (!listing)
        return;
    for (const struct dirent *file; (file = readdir(listing));) {
        su_run_id id;
        const char *suffix = parse_name(&id, file->d_name);
        if (suffix && !*suffix)
            su_text_append(ids, &id, sizeof id);
        if (suffix && strcmp(suffix, SU_DRAFT_SUFFIX) == 0)
            unlinkat(dirfd(listing), file->d_name, 0);
    }
    closedir(listing);
    rmdir(su_path_in(folder, SU_CHECKPOINT_FOLDER).text); // if it is empty
}

bool su_checkpoint_write(const char *folder, su_run_id id, const su_text *state, bool sync,
                         su_error *error) {
    su_draft draft;
    if (!su_make_folder(su_path_in(folder, SU_CHECKPOINT_FOLDER).text, error) ||
        !su_draft_open(&draft, file_path(folder, id).text, error))
        return false;
    const uint64_t checksum = seal(id, state->bytes, state->length);
    fwrite(state->bytes, 1, state->length, draft.file);
    fwrite(&checksum, sizeof checksum, 1, draft.file);
    return su_draft_commit(&draft, sync, error);
}

bool su_checkpoint_read(su_text *state, const char *folder, su_run_id id) {
    uint64_t checksum;
    state->length = 0;
    if (su_file_read(state, file_path(folder, id).text, SIZE_MAX, NULL) &&
        state->length > sizeof checksum) {
        state->length -= sizeof checksum;
        memcpy(&checksum, state->bytes + state->length, sizeof checksum);
        if (checksum == seal(id, state->bytes, state->length))
            return true;
    }
    su_text_free(state);
    return false;
}

void su_checkpoint_remove(const char *folder, su_run_id id) {
    unlink(file_path(folder, id).text);
    rmdir(su_path_in(folder, SU_CHECKPOINT_FOLDER).text);
}
