// Finds a config, and reads its top level.
#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

#include "config/config_parts.h"
#include "config/shipped.h"
#include "core/file.h"
#include "core/suggest.h"

enum { DEFAULT_RUNS = 10 };

const char *const su_top_level_keys[] = {"title",       "seed",   "runs", "templates",
                                         "experiments", "report", NULL};

bool su_is_utf8(const char *text) {
    json_t *string = json_string(text);
    const bool valid = string != NULL;
    json_decref(string);
    return valid;
}

// It becomes a folder's name, so it begins with no dot.
static const char *name_from_path(su_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
    char *name = su_arena_string(arena, base + strspn(base, "."));
    char *extension = name ? strrchr(name, '.') : NULL;
    if (extension)
        *extension = '\0';
    return name && name[0] && su_is_utf8(name) ? name : "study";
}

// A title may be written over several lines, and becomes one.
static bool read_title(su_study *study, const su_node *node, su_error *error) {
    if (node && !su_node_expect(node, SU_NODE_SCALAR, error))
        return false;
    char *title = su_arena_string(&study->arena, node ? node->text : study->name);
    if (!title)
        return su_fail_memory(error);
    size_t length = 0;
    for (size_t i = 0; title[i]; i++)
        if (iscntrl((unsigned char)title[i]) || title[i] == ' ')
            title[i] = ' ';
        else
            length = i + 1;
    title[length] = '\0';
    study->title = title;
    return true;
}

static bool check_top_level(const su_node *root, su_error *error) {
    if (root->kind == SU_NODE_EMPTY)
        return su_node_fail(error, root, "the config is empty; it needs 'experiments'");
    return su_node_check_keys(root, su_top_level_keys, error) &&
           su_node_require(root, "experiments", error);
}

static bool read_study(su_study *study, su_arena *scratch, const su_node *root, const char *path,
                       su_error *error) {
    const su_node *seed_node = su_node_get(root, "seed"), *runs_node = su_node_get(root, "runs");
    int64_t seed = 0, runs = DEFAULT_RUNS;
    if (!check_top_level(root, error) || !read_title(study, su_node_get(root, "title"), error) ||
        (seed_node && !su_node_count(&seed, seed_node, 0, SU_MAX_SEED, error)) ||
        (runs_node && !su_node_count(&runs, runs_node, 1, SU_MAX_STUDY_RUNS, error)))
        return false;
    study->seed = (uint64_t)seed;
    study->test = (su_test_settings){.episodes = 100};
    study->validation = (su_validation_settings){SU_AUTO, SU_AUTO};
    su_study_builder builder = {
        .study = study, .path = path, .default_runs = (int)runs, .names = json_object()};
    const bool read = su_config_read_experiments(&builder, su_node_get(root, "experiments"), error);
    json_decref(builder.names);
    return read && su_config_read_report(study, scratch, su_node_get(root, "report"), error);
}

static su_study *create_study(const char *file, su_error *error) {
    su_arena arena = {0};
    su_study *study = SU_SCRATCH(&arena, su_study, 1);
    if (!study) {
        su_fail_memory(error);
        return NULL;
    }
    study->arena = arena;
    study->name = name_from_path(&study->arena, file);
    return study;
}

// `file` names the text in errors; `path` is NULL unless plug-ins may be loaded from beside it.
static su_study *parse(const char *text, size_t length, const char *file, const char *path,
                       const char *const *overrides, size_t override_count, su_error *error) {
    if (length > SU_MAX_CONFIG_BYTES) {
        su_fail(error, SU_INVALID, "%s is larger than the limit of %d bytes", file,
                SU_MAX_CONFIG_BYTES);
        return NULL;
    }
    const locale_t host_locale = su_use_c_locale();
    su_arena tree = {0};
    const su_node *root = su_yaml_parse(&tree, text, length, file, error);
    for (size_t i = 0; root && i < override_count; i++)
        root = su_config_override(&tree, root, overrides[i], error);
    su_study *study = root ? create_study(file, error) : NULL;
    if (study && !read_study(study, &tree, root, path, error)) {
        su_study_destroy(study);
        study = NULL;
    }
    su_arena_free(&tree);
    uselocale(host_locale);
    return study;
}

su_study *su_study_parse(const char *text, size_t length, const char *path,
                         const char *const *overrides, size_t override_count, su_error *error) {
    return parse(text, length, path ? path : "config", path, overrides, override_count, error);
}

static bool read_config(su_text *text, const char *path, su_error *error) {
    if (su_file_read(text, path, SU_MAX_CONFIG_BYTES, error))
        return true;
    struct stat status;
    if (!strchr(path, '/') && stat(path, &status) != 0 && errno == ENOENT) {
        su_suggestion suggestion = {.typed = path};
        for (const su_shipped_config *shipped = su_shipped_configs; shipped->name; shipped++)
            su_suggestion_offer(&suggestion, shipped->name);
        return su_fail(error, SU_INVALID, "no file or shipped config is called '%s'%s", path,
                       su_suggestion_hint(&suggestion).text);
    }
    if (error)
        error->status = SU_INVALID;
    return false;
}

su_study *su_study_load(const char *config, const char *const *overrides, size_t override_count,
                        su_error *error) {
    struct stat status;
    const bool is_file = stat(config, &status) == 0 && !S_ISDIR(status.st_mode);
    const su_shipped_config *shipped = is_file ? NULL : su_shipped_config_find(config);
    if (shipped)
        return parse(shipped->text, strlen(shipped->text), shipped->file, "", overrides,
                     override_count, error);
    su_text text = {0};
    su_study *study = NULL;
    if (read_config(&text, config, error))
        study = su_study_parse(text.bytes, text.length, config, overrides, override_count, error);
    su_text_free(&text);
    return study;
}

void su_study_destroy(su_study *study) {
    if (!study)
        return;
    for (size_t i = 0; i < study->experiment_count; i++)
        su_task_destroy(study->experiments[i].task);
    json_decref(study->report);
    su_arena_free(&study->arena);
}
