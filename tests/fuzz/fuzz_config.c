// A config is refused with a message, or else is written back as the same study. Whatever follows
// a form feed, which YAML forbids, is an override. Without a path, no plug-in is ever loaded.
#include <stdio.h>
#include <stdlib.h>

#include "../support/same_study.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    su_text input = {0};
    su_text_append(&input, data, size);
    const char *feed = memchr(input.bytes, '\f', size), *override = feed ? feed + 1 : NULL;
    su_error error = {0};
    su_study *study = su_study_parse(input.bytes, feed ? (size_t)(feed - input.bytes) : size, NULL,
                                     &override, feed ? 1 : 0, &error);
    if (study ? !survives_writing(study, &error) : error.status != SU_INVALID) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    su_study_destroy(study);
    su_text_free(&input);
    return 0;
}
