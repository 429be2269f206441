// swingup export
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "core/file.h"
#include "policy/export.h"
#include "policy/policy_file.h"

static const su_option options[] = {
    {"output", 'o', "FILE", "The file to write; required"},
    {"format", 'f', "c|onnx", "By default, c for a FILE.h and onnx for a FILE.onnx"},
    {"name", 0, "NAME", "The prefix of the C identifiers; by default, FILE's name"},
    {0},
};

static bool choose_format(su_export_format *format, const char *name, const char *extension,
                          su_error *error) {
    if (!name && strcmp(extension, ".h") == 0)
        name = "c";
    if (!name && strcmp(extension, ".onnx") == 0)
        name = "onnx";
    if (!name)
        return su_fail(error, SU_INVALID, "export needs --format c or --format onnx");
    const su_setting choice = {.type = SU_SETTING_CHOICE, .choices = su_export_format_names};
    return su_setting_parse(format, &choice, name, error) || su_fail_within(error, "--format");
}

static bool perform(const su_arguments *arguments, su_error *error) {
    const char *path = arguments->operands[0], *output = su_argument(arguments, "output");
    if (!output)
        return su_fail(error, SU_INVALID, "export needs -o FILE");
    if (!su_check_output(output, path, error))
        return false;
    const char *base = basename(output), *dot = strrchr(base, '.');
    su_word stem;
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)(dot ? (size_t)(dot - base) : strlen(base)),
             base);
    const char *name = su_argument(arguments, "name");
    su_export_format format;
    if (!choose_format(&format, su_argument(arguments, "format"), dot ? dot : "", error))
        return false;

    su_policy *policy = su_policy_load(path, error);
    su_text file = {0};
    const bool exported = policy &&
                          su_export(&file, policy, format, name ? name : stem.text, error) &&
                          su_file_write(output, &file, error);
    su_text_free(&file);
    su_policy_destroy(policy);
    return exported;
}

const su_command su_export_command = {
    .name = "export",
    .operands = "POLICY",
    .summary = "Write a policy as a C header or an ONNX model",
    .details = "Both map raw observations to controls, and run without swingup.",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .perform = perform,
};
