// Finds a config, and reads its top level.
#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

#include "config/config_parts.h"
#include "config/shipped.h"
#include "core/file.h"
#include "core/suggest.h"

enum {
    DEFAULT_RUNS = 10,
    DEFAULT_TEST_EPISODES = 100,
    MOST_EPISODES = 1000000,
    MOST_POINTS = 1000
};

const char *const su_top_level_keys[] = {"title",      "seed",        "runs",   "templates", "test",
                                         "validation", "experiments", "report", NULL};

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

// Leaves `count` as it is if the key is absent.
static bool read_count(int *count, const su_node *map, const char *key, int min, int max,
                       su_error *error) {
    const su_node *node = su_node_get(map, key);
    int64_t value = *count;
    if (node && !su_node_count(&value, node, min, max, error))
        return false;
    *count = (int)value;
    return true;
}

static bool read_seed(int64_t *seed, const su_node *map, su_error *error) {
    const su_node *node = su_node_get(map, "seed");
    return !node || su_node_count(seed, node, 0, SU_MAX_SEED, error);
}

static bool read_test(su_test_settings *test, const su_node *map, su_error *error) {
    static const char *const keys[] = {"seed", "episodes", "conditions", NULL};
    test->episodes = DEFAULT_TEST_EPISODES;
    if (map && !su_node_check_keys(map, keys, error))
        return false;
    const su_node *conditions = su_node_get(map, "conditions");
    test->as_written = conditions ? su_node_json(conditions) : NULL;
    return (!conditions || test->as_written || su_fail_memory(error)) &&
           read_seed(&test->seed, map, error) &&
           read_count(&test->episodes, map, "episodes", 1, MOST_EPISODES, error);
}

static bool read_validation(su_validation_settings *validation, const su_node *map,
                            su_error *error) {
    static const char *const keys[] = {"points", "episodes", NULL};
    *validation = (su_validation_settings){SU_AUTO, SU_AUTO};
    if (map && map->kind == SU_NODE_SCALAR)
        return su_node_fail(error, map, "expected a map; {points: 0} turns validation off");
    return !map || (su_node_check_keys(map, keys, error) &&
                    read_count(&validation->points, map, "points", 0, MOST_POINTS, error) &&
                    read_count(&validation->episodes, map, "episodes", 1, MOST_EPISODES, error));
}

static bool keep_notices(su_study *study, const su_text *notices, su_error *error) {
    if (notices->length)
        study->notices = su_arena_copy(&study->arena, notices->bytes, notices->length);
    study->notice_count = notices->length / sizeof *study->notices;
    return (!notices->failed && !study->arena.failed) || su_fail_memory(error);
}

static bool read_study(su_study_builder builder, su_arena *scratch, const su_node *root,
                       su_error *error) {
    su_study *study = builder.study;
    const su_node *test = su_node_get(root, "test");
    builder.test_conditions = su_node_get(test, "conditions");
    builder.default_runs = DEFAULT_RUNS;
    int64_t seed = 0;
    if (!check_top_level(root, error) || !read_title(study, su_node_get(root, "title"), error) ||
        !read_seed(&seed, root, error) ||
        !read_count(&builder.default_runs, root, "runs", 1, SU_MAX_STUDY_RUNS, error) ||
        !read_test(&study->test, test, error) ||
        !read_validation(&study->validation, su_node_get(root, "validation"), error))
        return false;
    study->seed = (uint64_t)seed;
    if (builder.predates_test && !su_node_get(test, "seed"))
        study->test.seed = seed;
    builder.names = json_object();
    const bool read =
        su_config_read_experiments(&builder, su_node_get(root, "experiments"), error) &&
        keep_notices(study, &builder.notices, error);
    json_decref(builder.names);
    su_text_free(&builder.notices);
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
    su_error unwanted; // the readers go by what they are told
    if (!error)
        error = &unwanted;
    const locale_t host_locale = su_use_c_locale();
    su_arena tree = {0};
    const su_node *parsed = su_yaml_parse(&tree, text, length, file, error);
    su_node root = parsed ? *parsed : (su_node){0};
    su_override *changes = SU_SCRATCH(&tree, su_override, override_count);
    bool changed = parsed && (changes || su_fail_memory(error));
    for (size_t i = 0; changed && i < override_count; i++)
        changed = su_override_read(&changes[i], &tree, overrides[i], error) &&
                  su_override_apply(&changes[i], &tree, &root, error);
    su_study *study = changed ? create_study(file, error) : NULL;
    const bool is_resolved = length >= strlen(SU_CONFIG_STAMP) &&
                             memcmp(text, SU_CONFIG_STAMP, strlen(SU_CONFIG_STAMP)) == 0;
    const su_study_builder builder = {.study = study,
                                      .path = path,
                                      .is_resolved = is_resolved,
                                      .predates_test = is_resolved && !su_node_get(parsed, "test"),
                                      .overrides = changes,
                                      .override_count = override_count};
    if (study && !read_study(builder, &tree, &root, error)) {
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
        su_cell_destroy(&study->experiments[i]);
    json_decref(study->test.as_written);
    json_decref(study->report);
    su_arena_free(&study->arena);
}
