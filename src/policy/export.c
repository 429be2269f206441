#include "policy/export.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/checksum.h"
#include "core/file.h"
#include "policy/formats.h"
#include "policy/origin.h"

static const char *const FORMAT_NAMES[] = {"c", "onnx", NULL};

typedef struct {
    const char *extension, *kind;
    void (*seal)(su_text *file, const char *checksum);
} file_kind;

static const file_kind KINDS[] = {
    [SU_EXPORT_C] = {".h", "an unedited header", su_seal_c_header},
    [SU_EXPORT_ONNX] = {".onnx", "an unedited ONNX model", su_seal_onnx},
};

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *extension(const char *path) {
    const char *dot = strrchr(file_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool su_export_format_of(su_export_format *format, const char *name, const char *path,
                         su_error *error) {
    for (size_t i = 0; !name && i < SU_COUNT_OF(KINDS); i++)
        if (strcmp(extension(path), KINDS[i].extension) == 0)
            name = FORMAT_NAMES[i];
    if (!name)
        return su_fail(error, SU_INVALID, "export needs --format c or --format onnx");
    const su_setting choice = {.type = SU_SETTING_CHOICE, .choices = FORMAT_NAMES};
    return su_setting_parse(format, &choice, name, error) || su_fail_within(error, "--format");
}

static su_word checksum_of(const char *bytes, size_t size) {
    su_word word;
    snprintf(word.text, sizeof word.text, "%016" PRIx64, su_checksum(bytes, size, 0));
    return word;
}

// A file without a checksum, as 0.1.0 wrote them, may have been edited.
static bool is_unedited(const char *bytes, size_t size, const void *context) {
    const file_kind *kind = context;
    su_text seal = {0};
    kind->seal(&seal, checksum_of("", 0).text); // all seals have one length
    bool matches = !seal.failed && size > seal.length;
    if (matches) {
        const size_t sealed = size - seal.length;
        seal.length = 0;
        kind->seal(&seal, checksum_of(bytes, sealed).text);
        matches = memcmp(bytes + sealed, seal.bytes, seal.length) == 0;
    }
    su_text_free(&seal);
    return matches;
}

bool su_export(su_text *out, const su_policy *policy, su_export_format format, const char *name,
               su_error *error) {
    const locale_t host = su_use_c_locale();
    const size_t start = out->length;
    su_arena arena = {0};
    const su_policy named = su_policy_with_names(policy, &arena);
    bool written = true;
    if (format == SU_EXPORT_C)
        written = su_write_c_header(out, &named, name, error);
    else
        su_write_onnx(out, &named, name);
    if (written && !out->failed)
        KINDS[format].seal(out, checksum_of(out->bytes + start, out->length - start).text);
    written = written && (!(out->failed || arena.failed) || su_fail_memory(error));
    su_arena_free(&arena);
    uselocale(host);
    return written;
}

bool su_policy_export(const su_policy *policy, const char *path, const char *format_name,
                      const char *name, bool force, su_error *error) {
    su_export_format format;
    if (!su_export_format_of(&format, format_name, path, error))
        return false;
    su_word stem;
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)(extension(path) - file_name(path)),
             file_name(path));
    const su_guard guard = {.kind = KINDS[format].kind,
                            .is_ours = is_unedited,
                            .context = &KINDS[format],
                            .if_foreign = force ? SU_FORCE : SU_REFUSE};
    su_text file = {0};
    const bool exported = su_export(&file, policy, format, name ? name : stem.text, error) &&
                          su_file_save(path, &file, &guard, error);
    su_text_free(&file);
    return exported;
}
