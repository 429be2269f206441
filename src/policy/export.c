#include "policy/export.h"

#include <ctype.h>
#include <stdio.h>

#include "policy/formats.h"

const char *const su_export_format_names[] = {"c", "onnx", NULL};

// With the longest suffix, still within the 63 characters that C99 tells apart.
enum { LONGEST_PREFIX = 40 };

// The name's letters and digits, in lower case, with one underscore for whatever parted them.
static su_word identifier(const char *name) {
    char words[LONGEST_PREFIX + 1] = "";
    size_t length = 0;
    for (bool parted = false; *name && length + 2 < sizeof words; name++) {
        const bool kept = isalnum((unsigned char)*name);
        if (kept && parted && length)
            words[length++] = '_';
        if (kept)
            words[length++] = (char)tolower((unsigned char)*name);
        parted = !kept;
    }
    const char *lead = !length ? "policy" : isdigit((unsigned char)words[0]) ? "policy_" : "";
    su_word word;
    snprintf(word.text, sizeof word.text, "%s%s", lead, words);
    return word;
}

bool su_export(su_text *out, const su_policy *policy, su_export_format format, const char *name,
               su_error *error) {
    const locale_t host = su_use_c_locale();
    const su_word prefix = identifier(name);
    bool written = true;
    if (format == SU_EXPORT_C)
        written = su_write_c_header(out, policy, prefix.text, error);
    else
        su_write_onnx(out, policy, prefix.text);
    uselocale(host);
    return written && (!out->failed || su_fail_memory(error));
}
