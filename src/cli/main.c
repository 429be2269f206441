// Picks the command, and turns its failure into a message and an exit code.
#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/table.h"
#include "core/isa.h"
#include "core/suggest.h"
#include "core/system.h"

static const su_command *const commands[] = {&su_run_command, &su_report_command, &su_eval_command,
                                             &su_export_command, &su_list_command};

static const int exit_codes[] = {
    [SU_OK] = 1, [SU_FAILED] = 1, [SU_INVALID] = 2, [SU_INTERRUPTED] = SU_EXIT_INTERRUPTED};

static void print_help(void) {
    puts("Usage: swingup COMMAND [ARGUMENT]...\n\n"
         "Trains and compares reinforcement-learning and evolutionary controllers.\n\nCommands:");
    su_table table = {0};
    for (size_t i = 0; i < SU_COUNT_OF(commands); i++)
        su_table_row(&table, "%s %s\t%s", commands[i]->name, commands[i]->operands,
                     commands[i]->summary);
    su_table_print(&table, "  ");
    puts("\nStart with 'swingup run compare'. 'swingup COMMAND --help' shows a command's options,\n"
         "and 'swingup --version' the version.");
}

static const su_command *find_command(const char *name, su_error *error) {
    su_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < SU_COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
        su_suggestion_offer(&suggestion, commands[i]->name);
    }
    su_suggestion_offer(&suggestion, "--version");
    su_fail(error, SU_INVALID, "unknown command '%s'%s", name,
            suggestion.closest ? su_suggestion_hint(&suggestion).text : "; see 'swingup --help'");
    return NULL;
}

static bool help(const char *topic, su_error *error) {
    const su_command *command = topic ? find_command(topic, error) : NULL;
    if (command)
        su_print_command_help(command);
    else if (!topic)
        print_help();
    return command || !topic;
}

static bool limit_isa(su_error *error) {
    const char *name = getenv("SWINGUP_ISA");
    return !name || !name[0] || su_isa_limit_by_name(name, error) ||
           su_fail_within(error, "SWINGUP_ISA");
}

// `argv` begins after the program's name.
static bool dispatch(su_arena *arena, int argc, char **argv, su_error *error) {
    if (argc < 1) {
        print_help();
        return su_fail(error, SU_INVALID, "a command is needed");
    }
    if (strcmp(argv[0], "--version") == 0) {
        puts("swingup " SU_VERSION);
        return true;
    }
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 ||
        strcmp(argv[0], "help") == 0)
        return help(argv[1], error);
    const su_command *command = find_command(argv[0], error);
    su_arguments arguments;
    if (!command || !su_arguments_parse(&arguments, arena, command, argc, argv, error))
        return false;
    if (su_argument(&arguments, "help"))
        return help(command->name, error);
    return limit_isa(error) && command->perform(&arguments, error);
}

static bool flush_output(su_error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           su_fail_errno(error, "cannot write the output");
}

// A message may quote a file, which must not steer the terminal.
static void print_error(su_error *error) {
    for (char *c = error->message; *c; c++)
        if (iscntrl((unsigned char)*c) && *c != '\n')
            *c = '?';
    fflush(stdout);
    fprintf(stderr, "swingup: %s\n", error->message);
}

SU_LOAD_LIBRARIES_ON_ONE_CORE;

int main(int argc, char **argv) {
    su_libraries_loaded();
    signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then an error, like a full disk
    su_arena arena = {0};
    su_error error = {0};
    const bool succeeded = dispatch(&arena, argc - 1, argv + 1, &error) && flush_output(&error);
    su_arena_free(&arena);
    if (succeeded)
        return EXIT_SUCCESS;
    print_error(&error);
    return exit_codes[error.status];
}
