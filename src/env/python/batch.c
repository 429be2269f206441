// A lane's environment has a slot, which follows it when it moves, and the slot has a home in one
// of the block's processes. No result depends on either.
//
// A learner's block keeps its environments, and spreads them over as many processes as there are
// free threads. Any other block holds one process, and only while it has an open episode.
#include "env/python/batch.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "core/pool.h"
#include "env/python/process.h"

// Less work than this is not worth waking another process for.
static const double SHARE_SECONDS = 100e-6;

typedef struct {
    int slot[SU_LANES];                   // by lane
    int home[SU_LANES], played[SU_LANES]; // by slot: an index of `processes`, and its steps
    uint64_t homed, open;                 // sets of slots
    su_process *processes[SU_LANES];
    int process_count;
    char *opening;   // the body of SU_PYTHON_OPEN, once it has been needed
    double *numbers; // room for any request or answer
} batch;

static const su_python_type *type_of(const su_envs *envs) {
    return (const su_python_type *)envs->task->plant;
}

static bool is_learners(const su_envs *envs) {
    return envs->outer->worker;
}

static bool is_drawn(const su_envs *envs, const su_setting *setting) {
    return envs->lane_settings && setting->type == SU_SETTING_REAL;
}

static void create(su_envs *envs, su_arena *arena) {
    const su_task_type *type = envs->task->plant;
    size_t width = SU_OUTCOME_SIZE + (size_t)type->observation_size + (size_t)type->control_size;
    for (const su_setting *setting = type->settings; setting->name; setting++)
        width += is_drawn(envs, setting);
    batch made = {.numbers = SU_SCRATCH(arena, double, SU_LANES *width)};
    for (int lane = 0; lane < SU_LANES; lane++)
        made.slot[lane] = lane;
    envs->own = su_arena_copy(arena, &made, sizeof made);
}

static char *write_opening(const su_envs *envs) {
    const su_python_type *python = type_of(envs);
    const locale_t host = su_use_c_locale();
    json_t *settings = json_object(), *drawn = json_array();
    bool whole = true;
    for (const su_setting *s = python->type.settings + 1; s->name; s++) {
        const su_line_of_text value = su_setting_text(s, envs->task->settings);
        whole &= json_object_set_new(settings, s->name, json_string(value.text)) == 0;
        whole &= !is_drawn(envs, s) || json_array_append_new(drawn, json_string(s->name)) == 0;
    }
    json_t *request =
        json_pack("{so ss so so sb si}", "source", json_loads(python->source, 0, NULL), "spaces",
                  python->type.spaces, "settings", settings, "drawn", drawn, "lasting",
                  is_learners(envs), "phase", (int)envs->phase);
    char *text = whole && request ? json_dumps(request, JSON_COMPACT) : NULL;
    json_decref(request);
    uselocale(host);
    return text;
}

static void let_go(su_envs *envs) {
    batch *b = envs->own;
    while (b->process_count > 0) {
        su_process *process = b->processes[--b->process_count];
        if (su_envs_failed(envs)) {
            su_process_end(process);
        } else {
            su_process_send(process, SU_PYTHON_CLOSE, NULL, 0);
            su_process_give_back(process);
        }
    }
    b->homed = b->open = 0;
}

static void fail(su_envs *envs, const char *message) {
    su_envs_fail(envs, "%s", message);
    let_go(envs);
}

static bool take_processes(su_envs *envs, su_error *error) {
    batch *b = envs->own;
    const su_python_type *python = type_of(envs);
    if (!b->opening && !(b->opening = write_opening(envs)))
        return su_fail_memory(error);
    const int shares = (int)fmin(envs->count, envs->count * python->step_seconds / SHARE_SECONDS);
    const int threads = su_worker_free_threads(envs->outer->worker);
    const int wanted = python->seeded_once && b->homed ? 1 : SU_MAX(SU_MIN(shares, threads), 1);
    while (b->process_count < wanted) {
        su_process *process = su_process_take(error);
        if (!process)
            return false;
        su_process_send(process, SU_PYTHON_OPEN, b->opening, strlen(b->opening));
        b->processes[b->process_count++] = process;
    }
    return true;
}

static double *write_start(double *at, su_envs *envs, int lane) {
    *at++ = su_random_word(&envs->random[lane]);
    const char *values = su_envs_settings(envs, lane);
    for (const su_setting *s = envs->task->plant->settings; s->name; s++)
        if (is_drawn(envs, s))
            *at++ = *(const double *)(values + s->offset);
    return at;
}

static double *write_controls(double *at, const su_envs *envs, int lane) {
    for (int i = 0; i < envs->task->plant->control_size; i++)
        *at++ = su_envs_get(envs, envs->control, i, lane);
    return at;
}

static void ask(su_envs *envs, su_process *process, su_python_request request, uint64_t lane_set) {
    const batch *b = envs->own;
    double *at = b->numbers;
    while (lane_set) {
        const int lane = su_pop_lane(&lane_set);
        *at++ = b->slot[lane];
        at = request == SU_PYTHON_RESET ? write_start(at, envs, lane)
                                        : write_controls(at, envs, lane);
    }
    su_process_send(process, request, b->numbers, (size_t)(at - b->numbers) * sizeof *at);
}

static bool read_outcome(su_envs *envs, int lane, const double *outcome, su_error *error) {
    batch *b = envs->own;
    const bool terminated = outcome[SU_OUTCOME_TERMINATED] != 0;
    const bool truncated = outcome[SU_OUTCOME_TRUNCATED] != 0;
    su_envs_put(envs, envs->reward, 0, lane, outcome[SU_OUTCOME_REWARD]);
    envs->terminated |= (uint64_t)terminated << lane;
    envs->truncated |= (uint64_t)truncated << lane;
    const int slot = b->slot[lane], limit = su_task_max_steps(envs->task);
    const bool out_of_time = ++b->played[slot] >= limit;
    if (terminated || truncated || out_of_time)
        b->open &= ~(UINT64_C(1) << slot);
    if (terminated || truncated || !out_of_time || limit != type_of(envs)->endless_at)
        return true;
    return su_fail(error, SU_INVALID,
                   "an episode had not ended after %d steps; give the task 'max_steps'", limit);
}

static bool hear(su_envs *envs, su_process *process, su_python_request request, uint64_t lane_set,
                 su_error *error) {
    const batch *b = envs->own;
    const int count = __builtin_popcountll(lane_set), size = envs->task->plant->observation_size;
    const size_t outcomes = request == SU_PYTHON_RESET ? 0 : (size_t)count * SU_OUTCOME_SIZE;
    if (request == SU_PYTHON_BRISK_STEP)
        su_process_spin(process);
    if (!su_process_receive(process, b->numbers,
                            (outcomes + (size_t)(count * size)) * sizeof(double), error))
        return false;
    const double *outcome = b->numbers, *observation = b->numbers + outcomes;
    for (; lane_set; outcome += SU_OUTCOME_SIZE) {
        const int lane = su_pop_lane(&lane_set);
        for (int i = 0; i < size; i++)
            su_envs_put(envs, envs->observation, i, lane, (float)*observation++);
        if (outcomes && !read_outcome(envs, lane, outcome, error))
            return false;
    }
    return true;
}

// All processes are asked before any is heard, so that they work side by side.
static void exchange(su_envs *envs, su_python_request request, uint64_t lane_set) {
    const batch *b = envs->own;
    uint64_t shares[SU_LANES] = {0};
    while (lane_set) {
        const int lane = su_pop_lane(&lane_set);
        shares[b->home[b->slot[lane]]] |= UINT64_C(1) << lane;
    }
    for (int i = 0; i < b->process_count; i++)
        if (shares[i])
            ask(envs, b->processes[i], request, shares[i]);
    su_error error;
    for (int i = 0; i < b->process_count; i++)
        if (shares[i] && !hear(envs, b->processes[i], request, shares[i], &error))
            fail(envs, error.message);
}

static void reset(su_envs *envs, uint64_t lane_set) {
    batch *b = envs->own;
    su_error error;
    if (!lane_set)
        return;
    if (!take_processes(envs, &error)) {
        fail(envs, error.message);
        return;
    }
    for (uint64_t left = lane_set; left;) {
        const int slot = b->slot[su_pop_lane(&left)];
        if (!type_of(envs)->seeded_once || !(b->homed >> slot & 1))
            b->home[slot] = slot % b->process_count;
        b->played[slot] = 0;
        b->homed |= UINT64_C(1) << slot;
        b->open |= UINT64_C(1) << slot;
    }
    exchange(envs, SU_PYTHON_RESET, lane_set);
}

static void step(su_envs *envs, uint64_t lane_set) {
    const batch *b = envs->own;
    const bool has_spare_core = su_worker_free_threads(envs->outer->worker) > b->process_count;
    exchange(envs, has_spare_core ? SU_PYTHON_BRISK_STEP : SU_PYTHON_STEP, lane_set);
    if (!b->open && !is_learners(envs))
        let_go(envs);
}

static void move(su_envs *envs, int to, int from) {
    batch *b = envs->own;
    const int freed = b->slot[to];
    b->slot[to] = b->slot[from];
    b->slot[from] = freed;
    b->open &= ~(UINT64_C(1) << freed);
}

static void destroy(su_envs *envs) {
    batch *b = envs->own;
    if (!b)
        return;
    let_go(envs);
    free(b->opening);
}

const su_stepper su_python_stepper = {
    .create = create, .reset = reset, .step = step, .move = move, .destroy = destroy};
