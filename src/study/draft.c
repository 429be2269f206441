#include "study/draft.h"

#include <unistd.h>

bool su_draft_open(su_draft *draft, const char *path, su_error *error) {
    snprintf(draft->path.text, sizeof draft->path.text, "%s", path);
    snprintf(draft->temporary.text, sizeof draft->temporary.text, "%s" SU_DRAFT_SUFFIX, path);
    draft->file = fopen(draft->temporary.text, "wbe");
    return draft->file || su_fail_errno(error, "cannot write %s", path);
}

bool su_draft_commit(su_draft *draft, bool sync, su_error *error) {
    const bool written = fflush(draft->file) == 0 && !ferror(draft->file) &&
                         (!sync || fdatasync(fileno(draft->file)) == 0);
    if (fclose(draft->file) == 0 && written && rename(draft->temporary.text, draft->path.text) == 0)
        return true;
    su_fail_errno(error, "cannot write %s", draft->path.text);
    unlink(draft->temporary.text);
    return false;
}

void su_draft_discard(su_draft *draft) {
    fclose(draft->file);
    unlink(draft->temporary.text);
}
