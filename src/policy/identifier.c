#include "policy/identifier.h"

#include <ctype.h>
#include <stdio.h>

// With the longest suffix, still within the 63 characters that C99 tells apart.
enum { LONGEST_PREFIX = 40 };

su_word su_identifier(const char *name) {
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
