#include "config/report_settings.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_ITEMS = 1000 };

// Reads the values of one map. The first failure sticks, and all later reads give nothing.
typedef struct {
    su_arena *arena;
    su_error *error;
    bool failed;
} reader;

typedef enum { OPTIONAL, REQUIRED } presence;

static bool note(reader *r, bool succeeded) {
    r->failed |= !succeeded;
    return succeeded;
}

#define KNOWN_KEYS(r, map, ...)                                                                    \
    note(r, !(r)->failed &&                                                                        \
                su_node_check_keys(map, (const char *const[]){__VA_ARGS__, NULL}, (r)->error))

static const su_node *value(reader *r, const su_node *map, const char *key, presence need) {
    if (r->failed)
        return NULL;
    const su_node *node = need ? su_node_require(map, key, r->error) : su_node_get(map, key);
    note(r, node || !need);
    return node;
}

static const char *text(reader *r, const su_node *node) {
    return node && note(r, su_node_expect(node, SU_NODE_SCALAR, r->error)) ? node->text : NULL;
}

static double number(reader *r, const su_node *node) {
    double real = NAN;
    if (node)
        note(r, su_node_real(&real, node, r->error));
    return real;
}

typedef void item_reader(void *item, reader *r, const su_node *node);

// One item may stand without brackets. Unless it fails, even an empty list has an address.
static void *list(size_t *count, reader *r, const su_node *node, size_t most, size_t size,
                  item_reader *read_item) {
    static const su_node none = {.kind = SU_NODE_LIST};
    if (!node)
        node = &none;
    const su_node *nodes = node->kind == SU_NODE_LIST ? node->items : node;
    const size_t given = node->kind == SU_NODE_LIST ? node->count : 1;
    if (!note(r, given <= most || su_node_fail(r->error, node,
                                               "expected at most %zu items, got %zu", most, given)))
        return NULL;
    char *items = su_arena_scratch(r->arena, given, size);
    note(r, items || su_fail_memory(r->error));
    for (*count = 0; items && !r->failed && *count < given; ++*count)
        read_item(items + *count * size, r, &nodes[*count]);
    return items;
}

#define LIST(items, count, r, node, read_item)                                                     \
    ((items) = list(&(count), r, node, MAX_ITEMS, sizeof *(items), read_item))

static void read_text(void *item, reader *r, const su_node *node) {
    *(const char **)item = text(r, node);
}

static void read_number(void *item, reader *r, const su_node *node) {
    *(double *)item = number(r, node);
}

// Metrics are named as other choices are: in any case, and with '-' for '_'.
static const char *metric(reader *r, const su_node *node) {
    const char *typed = text(r, node);
    char *name = su_arena_string(r->arena, typed ? typed : "test_score");
    note(r, name || su_fail_memory(r->error));
    for (char *c = name; c && *c; c++)
        *c = (char)(*c == '-' ? '_' : tolower((unsigned char)*c));
    return name;
}

static void read_claim(void *item, reader *r, const su_node *node) {
    static const char *const tests[] = {"rank-sum", "signed-rank-on-summaries", NULL};
    su_claim *claim = item;
    KNOWN_KEYS(r, node, "claim", "better", "worse", "metric", "test", "reported");
    claim->node = node;
    claim->claim = text(r, value(r, node, "claim", REQUIRED));
    claim->better = text(r, value(r, node, "better", REQUIRED));
    claim->worse = text(r, value(r, node, "worse", REQUIRED));
    claim->metric = metric(r, value(r, node, "metric", OPTIONAL));
    claim->reported = text(r, value(r, node, "reported", OPTIONAL));
    const su_node *test = value(r, node, "test", OPTIONAL);
    int choice = 0;
    if (test)
        note(r, su_node_setting(&choice, &(su_setting){.type = SU_SETTING_CHOICE, .choices = tests},
                                test, r->error));
    claim->on_summaries = choice == 1;
}

static bool check_form(const su_published_figure *f, su_error *error) {
    const bool summarised =
        !isnan(f->best) || !isnan(f->worst) || !isnan(f->mean) || !isnan(f->median);
    if (summarised != (bool)isnan(f->value))
        return su_node_fail(error, f->node,
                            "expected either 'value', for a single run, or some of 'best', "
                            "'worst', 'mean' and 'median'");
    const bool is_milestone = strcmp(f->metric, "milestone") == 0;
    if ((is_milestone || strcmp(f->metric, "seconds") == 0) && summarised)
        return su_node_fail(error, f->node, "'metric: %s' takes a 'value'", f->metric);
    return is_milestone == !isnan(f->score) ||
           su_node_fail(error, f->node, "'metric: milestone' and 'score' go together");
}

static void read_figure(void *item, reader *r, const su_node *node) {
    su_published_figure *figure = item;
    KNOWN_KEYS(r, node, "experiment", "metric", "score", "best", "worst", "mean", "median", "value",
               "label");
    figure->node = node;
    figure->experiment = text(r, value(r, node, "experiment", REQUIRED));
    figure->metric = metric(r, value(r, node, "metric", REQUIRED));
    figure->label = text(r, value(r, node, "label", OPTIONAL));
    figure->score = number(r, value(r, node, "score", OPTIONAL));
    figure->best = number(r, value(r, node, "best", OPTIONAL));
    figure->worst = number(r, value(r, node, "worst", OPTIONAL));
    figure->mean = number(r, value(r, node, "mean", OPTIONAL));
    figure->median = number(r, value(r, node, "median", OPTIONAL));
    figure->value = number(r, value(r, node, "value", OPTIONAL));
    note(r, !r->failed && check_form(figure, r->error));
}

static void read_standing(void *item, reader *r, const su_node *node) {
    su_standing *standing = item;
    KNOWN_KEYS(r, node, "name", "score", "spread");
    standing->name = text(r, value(r, node, "name", REQUIRED));
    standing->score = number(r, value(r, node, "score", REQUIRED));
    standing->spread = number(r, value(r, node, "spread", OPTIONAL));
}

static void read_leaderboard(void *item, reader *r, const su_node *node) {
    su_leaderboard *board = item;
    KNOWN_KEYS(r, node, "title", "task", "cautions", "entries");
    board->node = node;
    board->title = text(r, value(r, node, "title", REQUIRED));
    board->task = text(r, value(r, node, "task", REQUIRED));
    LIST(board->cautions, board->caution_count, r, value(r, node, "cautions", OPTIONAL), read_text);
    LIST(board->entries, board->entry_count, r, value(r, node, "entries", REQUIRED), read_standing);
}

static const char *address(reader *r, const su_node *node) {
    const char *url = text(r, node);
    if (url && !su_after_prefix(url, "https://") && !su_after_prefix(url, "http://"))
        note(r, su_node_fail(r->error, node,
                             "expected an address that begins with https:// or http://"));
    return url;
}

static void read_publication(void *item, reader *r, const su_node *node) {
    su_publication *p = item;
    KNOWN_KEYS(r, node, "name", "citation", "url", "runs", "notes", "figures", "claims",
               "leaderboards");
    p->name = text(r, value(r, node, "name", REQUIRED));
    p->citation = text(r, value(r, node, "citation", REQUIRED));
    p->url = address(r, value(r, node, "url", OPTIONAL));
    p->runs = number(r, value(r, node, "runs", OPTIONAL));
    LIST(p->notes, p->note_count, r, value(r, node, "notes", OPTIONAL), read_text);
    LIST(p->figures, p->figure_count, r, value(r, node, "figures", OPTIONAL), read_figure);
    LIST(p->claims, p->claim_count, r, value(r, node, "claims", OPTIONAL), read_claim);
    LIST(p->leaderboards, p->leaderboard_count, r, value(r, node, "leaderboards", OPTIONAL),
         read_leaderboard);
}

static void read_contest(void *item, reader *r, const su_node *node) {
    su_contest *contest = item;
    KNOWN_KEYS(r, node, "name", "between");
    contest->node = node;
    contest->name = text(r, value(r, node, "name", REQUIRED));
    LIST(contest->between, contest->count, r, value(r, node, "between", REQUIRED), read_text);
}

static void read_target(void *item, reader *r, const su_node *node) {
    *(su_measure *)item = (su_measure){node->key, number(r, node)};
}

static void read_targets(su_report_settings *s, reader *r, const su_node *map) {
    if (map && !note(r, su_node_expect(map, SU_NODE_MAP, r->error)))
        return;
    su_node entries = map ? *map : (su_node){0};
    entries.kind = SU_NODE_LIST;
    LIST(s->targets, s->target_count, r, &entries, read_target);
}

static su_axis_choice axis(reader *r, const su_node *log_axis) {
    bool is_log = false;
    if (!log_axis)
        return SU_AXIS_AUTO;
    note(r, su_node_setting(&is_log, &(su_setting){.type = SU_SETTING_FLAG}, log_axis, r->error));
    return is_log ? SU_AXIS_LOG : SU_AXIS_LINEAR;
}

bool su_report_settings_read(su_report_settings *s, su_arena *arena, const su_node *node,
                             su_error *error) {
    *s = (su_report_settings){0};
    static const su_node empty = {.kind = SU_NODE_MAP};
    if (!node)
        node = &empty;
    reader *r = &(reader){.arena = arena, .error = error};
    KNOWN_KEYS(r, node, "notes", "baseline", "showcase", "log_axis", "milestones", "targets",
               "contests", "claims", "published");
    LIST(s->notes, s->note_count, r, value(r, node, "notes", OPTIONAL), read_text);
    s->baseline = text(r, value(r, node, "baseline", OPTIONAL));
    s->showcase = text(r, value(r, node, "showcase", OPTIONAL));
    s->axis = axis(r, value(r, node, "log_axis", OPTIONAL));
    s->milestones = list(&s->milestone_count, r, value(r, node, "milestones", OPTIONAL),
                         SU_MAX_MILESTONES, sizeof *s->milestones, read_number);
    read_targets(s, r, value(r, node, "targets", OPTIONAL));
    LIST(s->contests, s->contest_count, r, value(r, node, "contests", OPTIONAL), read_contest);
    LIST(s->claims, s->claim_count, r, value(r, node, "claims", OPTIONAL), read_claim);
    LIST(s->published, s->publication_count, r, value(r, node, "published", OPTIONAL),
         read_publication);
    return !r->failed;
}

bool su_report_settings_load(su_report_settings *settings, su_arena *arena, const json_t *section,
                             su_error *error) {
    const su_node *node = section ? su_node_from_json(arena, section, "report", error) : NULL;
    return (node || !section) && su_report_settings_read(settings, arena, node, error);
}
