#include "cli/command.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/table.h"
#include "core/settings.h"
#include "core/suggest.h"

enum { MAX_OPTIONS = 16, MAX_THREADS = 1024, OPERAND = 1, FIRST_LONG_CODE = 256 };

static const su_option help_option = {"help", 'h', NULL, "Show this help"};

// A command's options in getopt's terms.
typedef struct {
    const su_option *rows[MAX_OPTIONS];
    struct option long_forms[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    int count;
} grammar;

static void add_option(grammar *g, const su_option *option) {
    const int code = option->letter ? option->letter : FIRST_LONG_CODE + g->count;
    g->long_forms[g->count] =
        (struct option){option->name, option->value ? required_argument : no_argument, NULL, code};
    g->rows[g->count++] = option;
    const size_t length = strlen(g->letters);
    if (option->letter)
        snprintf(g->letters + length, sizeof g->letters - length, "%c%s", option->letter,
                 option->value ? ":" : "");
}

static grammar grammar_of(const su_command *command) {
    grammar g = {.letters = "-:"}; // operands come in their place, and errors are ours to print
    for (const su_option *option = command->options; option->name; option++)
        add_option(&g, option);
    add_option(&g, &help_option);
    return g;
}

static const su_option *option_with_code(const grammar *g, int code) {
    for (int i = 0; i < g->count; i++)
        if (g->long_forms[i].val == code)
            return g->rows[i];
    return NULL;
}

// After getopt has refused `word`.
static bool fail_option(const grammar *g, const char *word, su_error *error) {
    const su_option *option = option_with_code(g, optopt);
    if (option && option->value)
        return su_fail(error, SU_INVALID, "--%s needs a value: %s", option->name, option->value);
    if (option)
        return su_fail(error, SU_INVALID, "--%s takes no value", option->name);
    if (optopt)
        return su_fail(error, SU_INVALID, "unknown option '-%c'", optopt);
    su_word name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(word, "="), word);
    su_suggestion suggestion = {.typed = name.text + strspn(name.text, "-")};
    for (int i = 0; i < g->count; i++)
        su_suggestion_offer(&suggestion, g->rows[i]->name);
    if (suggestion.closest)
        return su_fail(error, SU_INVALID, "unknown option '%s'; did you mean '--%s'?", name.text,
                       suggestion.closest);
    return su_fail(error, SU_INVALID, "unknown option '%s'", name.text);
}

static bool check_operands(const su_arguments *arguments, const su_command *command,
                           su_error *error) {
    if (arguments->operand_count < command->min_operands)
        return su_fail(error, SU_INVALID, "%s needs %s", command->name, command->operands);
    return arguments->operand_count <= command->max_operands ||
           su_fail(error, SU_INVALID, "unexpected argument '%s'",
                   arguments->operands[command->max_operands]);
}

bool su_arguments_parse(su_arguments *arguments, su_arena *arena, const su_command *command,
                        int argc, char **argv, su_error *error) {
    size_t most_options = 0; // short ones may share a word
    for (int i = 0; i < argc; i++)
        most_options += strlen(argv[i]);
    const char **operands = SU_SCRATCH(arena, const char *, (size_t)argc);
    *arguments = (su_arguments){
        .operands = operands, .options = SU_SCRATCH(arena, su_pair, most_options), .arena = arena};
    if (arena->failed)
        return su_fail_memory(error);
    const grammar g = grammar_of(command);
    for (int code; (code = getopt_long(argc, argv, g.letters, g.long_forms, NULL)) != -1;) {
        const su_option *option = option_with_code(&g, code);
        if (code == OPERAND)
            operands[arguments->operand_count++] = optarg;
        else if (!option)
            return fail_option(&g, argv[optind - 1], error);
        else if (option->value && !optarg[0])
            return su_fail(error, SU_INVALID, "--%s needs a value: %s", option->name,
                           option->value);
        else
            arguments->options[arguments->option_count++] =
                (su_pair){option->name, option->value ? optarg : ""};
    }
    while (optind < argc) // those after "--"
        operands[arguments->operand_count++] = argv[optind++];
    return su_argument(arguments, "help") || check_operands(arguments, command, error);
}

const char *su_argument(const su_arguments *arguments, const char *name) {
    for (size_t i = arguments->option_count; i-- > 0;)
        if (strcmp(arguments->options[i].key, name) == 0)
            return arguments->options[i].value;
    return NULL;
}

bool su_argument_count(int64_t *count, const su_arguments *arguments, const char *name, double min,
                       double max, su_error *error) {
    const char *text = su_argument(arguments, name);
    return !text || su_parse_count(count, text, min, max, error) ||
           su_fail_within(error, "--%s", name);
}

const char **su_argument_list(size_t *count, const su_arguments *arguments, const char *name) {
    const char **values = SU_SCRATCH(arguments->arena, const char *, arguments->option_count);
    *count = 0;
    for (size_t i = 0; values && i < arguments->option_count; i++)
        if (strcmp(arguments->options[i].key, name) == 0)
            values[(*count)++] = arguments->options[i].value;
    return values;
}

bool su_argument_threads(int *threads, const su_arguments *arguments, su_error *error) {
    int64_t count = 0;
    if (!su_argument_count(&count, arguments, "jobs", 1, MAX_THREADS, error))
        return false;
    *threads = (int)count;
    return true;
}

bool su_check_output(const char *output, const char *input, su_error *error) {
    struct stat to, from;
    return stat(output, &to) != 0 || stat(input, &from) != 0 || to.st_dev != from.st_dev ||
           to.st_ino != from.st_ino ||
           su_fail(error, SU_INVALID, "%s is the input; choose another file to write", output);
}

void su_print_command_help(const su_command *command) {
    printf("Usage: swingup %s %s [OPTION]...\n\n%s.\n%s\n\nOptions:\n", command->name,
           command->operands, command->summary, command->details);
    const grammar g = grammar_of(command);
    su_table table = {0};
    for (int i = 0; i < g.count; i++) {
        const su_option *option = g.rows[i];
        const char short_form[] = {'-', option->letter, ',', '\0'};
        su_table_row(&table, "%3s --%s %s\t%s", option->letter ? short_form : "", option->name,
                     option->value ? option->value : "", option->help);
    }
    su_table_print(&table, "  ");
}
