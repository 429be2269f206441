// A command declares its options once. Parsing and help both come from that table.
#pragma once

#include <stdint.h>

#include "core/arena.h"
#include "core/text.h"

// A table ends with a row that has no name.
typedef struct {
    const char *name;
    char letter;       // of the short form, or 0
    const char *value; // what it takes, such as "DIR"; NULL for a switch
    const char *help;
} su_option;

typedef struct {
    const char *const *operands;
    size_t operand_count;
    su_pair *options; // by long name, in the order given; a switch has the value ""
    size_t option_count;
    su_arena *arena; // lasts as long as the command
} su_arguments;

typedef struct {
    const char *name, *operands, *summary, *details;
    size_t min_operands, max_operands;
    const su_option *options;
    bool (*perform)(const su_arguments *arguments, su_error *error);
} su_command;

extern const su_command su_run_command, su_report_command, su_eval_command, su_export_command,
    su_list_command;

// `argv` begins with the command's name. Every command also takes "help".
bool su_arguments_parse(su_arguments *arguments, su_arena *arena, const su_command *command,
                        int argc, char **argv, su_error *error);

// The option's last value, or NULL.
const char *su_argument(const su_arguments *arguments, const char *name);

// Leaves `count` alone if the option was not given.
bool su_argument_count(int64_t *count, const su_arguments *arguments, const char *name, double min,
                       double max, su_error *error);

// All the values of an option that may be repeated. NULL if the arena fails.
const char **su_argument_list(size_t *count, const su_arguments *arguments, const char *name);

#define SU_JOBS_OPTION                                                                             \
    { "jobs", 'j', "N", "Threads; by default, every core that the process may use" }

#define SU_FORCE_OPTION                                                                            \
    { "force", 0, NULL, "Replace a file that is not swingup's own output of the same kind" }

// 0 if the option was not given.
bool su_argument_threads(int *threads, const su_arguments *arguments, su_error *error);

// Refuses to write over the file that the command reads.
bool su_check_output(const char *output, const char *input, su_error *error);

void su_print_command_help(const su_command *command);
