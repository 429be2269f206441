// swingup export
#include "policy/export.h"
#include "cli/command.h"

static const su_option options[] = {
    {"output", 'o', "FILE", "The file to write; required"},
    {"format", 'f', "c|onnx", "By default, c for a FILE.h and onnx for a FILE.onnx"},
    {"name", 0, "NAME", "The prefix of the C identifiers; by default, FILE's name"},
    SU_FORCE_OPTION,
    {0},
};

static bool perform(const su_arguments *arguments, su_error *error) {
    const char *path = arguments->operands[0], *output = su_argument(arguments, "output");
    const char *format_name = su_argument(arguments, "format");
    su_export_format format;
    if (!output)
        return su_fail(error, SU_INVALID, "export needs -o FILE");
    if (!su_check_output(output, path, error) ||
        !su_export_format_of(&format, format_name, output, error))
        return false;
    su_policy *policy = su_policy_load(path, error);
    const bool exported =
        policy && su_policy_export(policy, output, format_name, su_argument(arguments, "name"),
                                   su_argument(arguments, "force"), error);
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
