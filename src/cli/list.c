// swingup list, and the reference page, from the settings tables.
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/table.h"
#include "config/config.h"
#include "config/shipped.h"
#include "config/yaml.h"
#include "core/suggest.h"
#include "core/words.h"

static const su_option options[] = {
    {"plugin", 0, "PATH", "Show the task in this shared object, which runs its code"},
    {"markdown", 0, NULL, "Print markdown; without NAME, the whole reference"},
    {0},
};

static void append_range(su_text *text, const su_setting *setting) {
    if (setting->type == SU_SETTING_FLAG)
        su_text_printf(text, "true, false");
    else if (setting->type == SU_SETTING_TEXT)
        su_text_printf(text, "text");
    else if (setting->type == SU_SETTING_CHOICE)
        for (const char *const *choice = setting->choices; *choice; choice++)
            su_text_printf(text, "%s%s", choice == setting->choices ? "" : ", ", *choice);
    else if (setting->type == SU_SETTING_REAL)
        su_text_printf(text, "%g to %g", setting->min, setting->max);
    else
        su_text_printf(text, "%s to %s%s", su_real_text(setting->min).text,
                       su_real_text(setting->max).text,
                       setting->type == SU_SETTING_WIDTHS ? " each" : ", whole");
}

static void print_heading(const char *name, const char *summary, bool markdown) {
    printf(markdown ? "### %s\n\n%s.\n" : "%s: %s.\n", name, summary);
}

static void print_settings(const su_setting *settings, bool markdown) {
    const char *quote = markdown ? "`" : "";
    su_table table = {0};
    su_table_row(&table, "%s", "Setting\tDefault\tValues\tMeaning");
    for (const su_setting *setting = settings; setting->name; setting++) {
        su_text_printf(&table.rows, "%s%s%s\t%s\t", quote, setting->name, quote, setting->initial);
        append_range(&table.rows, setting);
        su_text_printf(&table.rows, "\t%s", setting->help);
        if (setting->applies)
            su_text_printf(&table.rows, ". Only %s", setting->applies->words);
        if (setting->role == SU_TRAINING_ONLY)
            su_text_printf(&table.rows, ". It changes no test");
        if (setting->search)
            su_text_printf(&table.rows, ". Tuned over %s%s%s", quote, setting->search, quote);
        su_table_row(&table, "%s", "");
    }
    putchar('\n');
    if (markdown)
        su_table_print_markdown(&table);
    else
        su_table_print(&table, "  ");
}

static void print_task(const su_task_type *task, bool markdown) {
    print_heading(task->name, task->summary, markdown);
    printf("It has %s", su_counted(task->observation_size, "observation").text);
    for (int i = 0; i < task->control_size; i++)
        printf(", %s from %g to %g", task->control_names[i], task->control_low[i],
               task->control_high[i]);
    if (task->control_levels)
        printf(" in %d levels", task->control_levels);
    printf(", and is scored by the %s.\n", task->score_name);
    print_settings(task->settings, markdown);
}

static void print_algorithm(const su_algorithm *algorithm, bool markdown) {
    print_heading(algorithm->name, algorithm->summary, markdown);
    printf("The default budget is %s %s%s.\n", su_grouped((double)algorithm->budget.amount).text,
           su_budget_keys[algorithm->budget.unit],
           algorithm->optimizer ? " for each of its starts" : "");
    print_settings(algorithm->settings, markdown);
}

static void print_reference(void) {
    puts("# Reference\n\n"
         "Every task and algorithm, with its settings. [Configs](config.md) shows where they go,\n"
         "and `swingup list NAME` prints one table. This page is generated:\n"
         "`build/swingup list --markdown > docs/reference.md`.\n\n## Tasks");
    for (const su_task_type *const *task = su_task_types(); *task; task++) {
        putchar('\n');
        print_task(*task, true);
    }
    puts("\n## Conditions\n\nThey apply to [any task](conditions.md).");
    print_settings(su_condition_settings, true);
    puts("\n## Algorithms");
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
        putchar('\n');
        print_algorithm(*algorithm, true);
    }
}

static const char *title_of(const su_shipped_config *config, su_arena *arena) {
    const su_node *root =
        su_yaml_parse(arena, config->text, strlen(config->text), config->file, NULL);
    const su_node *title = su_node_get(root, "title");
    return title && title->text ? title->text : "";
}

static void print_overview(su_arena *arena) {
    su_table table = {0};
    puts("Tasks:");
    for (const su_task_type *const *task = su_task_types(); *task; task++)
        su_table_row(&table, "%s\t%s", (*task)->name, (*task)->summary);
    su_table_print(&table, "  ");
    puts("\nAlgorithms:");
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++)
        su_table_row(&table, "%s\t%s", (*algorithm)->name, (*algorithm)->summary);
    su_table_print(&table, "  ");
    puts("\nConfigs:");
    for (const su_shipped_config *config = su_shipped_configs; config->name; config++)
        su_table_row(&table, "%s\t%s", config->name, title_of(config, arena));
    su_table_print(&table, "  ");
    puts("\n'swingup list NAME' shows the settings of a task or an algorithm, or a config's text.");
}

static bool print_named(const char *name, bool markdown, su_error *error) {
    su_suggestion suggestion = {.typed = name};
    for (const su_task_type *const *task = su_task_types(); *task; task++) {
        if (su_same_name(name, (*task)->name)) {
            print_task(*task, markdown);
            return true;
        }
        su_suggestion_offer(&suggestion, (*task)->name);
    }
    const su_algorithm *found = su_algorithm_find(name, NULL);
    const su_shipped_config *shipped = su_shipped_config_find(name);
    if (found)
        print_algorithm(found, markdown);
    else if (shipped)
        fputs(shipped->text, stdout);
    if (found || shipped)
        return true;
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++)
        su_suggestion_offer(&suggestion, (*algorithm)->name);
    for (const su_shipped_config *config = su_shipped_configs; config->name; config++)
        su_suggestion_offer(&suggestion, config->name);
    return su_fail(error, SU_INVALID, "no task, algorithm or config is called '%s'%s", name,
                   su_suggestion_hint(&suggestion).text);
}

static bool print_plugin(const char *path, bool markdown, su_error *error) {
    su_task *task = su_task_load_plugin(path, error);
    if (!task)
        return false;
    print_task(task->type, markdown);
    su_task_destroy(task);
    return true;
}

static bool perform(const su_arguments *arguments, su_error *error) {
    const bool markdown = su_argument(arguments, "markdown") != NULL;
    const char *plugin = su_argument(arguments, "plugin");
    if (plugin && arguments->operand_count)
        return su_fail(error, SU_INVALID, "give either NAME or --plugin, not both");
    if (plugin)
        return print_plugin(plugin, markdown, error);
    if (arguments->operand_count)
        return print_named(arguments->operands[0], markdown, error);
    if (markdown)
        print_reference();
    else
        print_overview(arguments->arena);
    return true;
}

const su_command su_list_command = {
    .name = "list",
    .operands = "[NAME]",
    .summary = "Show the tasks, algorithms and shipped configs",
    .details = "With NAME, it shows the settings of a task or an algorithm, or a config's text.",
    .max_operands = 1,
    .options = options,
    .perform = perform,
};
