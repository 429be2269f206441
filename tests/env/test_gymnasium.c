// Single steps against those that tests/record/transitions.py recorded from Gymnasium. An argument
// names another recording.
#include <stdlib.h>

#include "core/file.h"
#include "env/solo.h"

enum { MOST_VALUES = 6 };

typedef struct {
    double state[SU_MAX_STATE], control, after[MOST_VALUES], observation[MOST_VALUES], reward;
    double terminated;
    double wobble;   // how far Gymnasium's result moves when an input moves to an adjacent float64
    bool on_edge;    // of termination, by a margin that float32 cannot resolve
    bool powf_erred; // in Gymnasium's square of the Pendulum's torque
} transition;

// The transitions of one task with one choice of settings.
typedef struct {
    su_task *task;
    int state_size, angles; // the angles come first, and may differ by whole turns
} section;

static void read_numbers(double *values, int count, char **at) {
    for (int i = 0; i < count; i++) {
        const char *start = *at;
        values[i] = strtod(start, at);
        assert_ptr_not_equal(start, *at);
    }
}

static transition read_transition(const section *s, char *line) {
    transition t = {0};
    read_numbers(t.state, s->state_size, &line);
    read_numbers(&t.control, 1, &line);
    read_numbers(t.after, s->state_size, &line);
    read_numbers(t.observation, s->task->type->observation_size, &line);
    read_numbers(&t.reward, 1, &line);
    read_numbers(&t.terminated, 1, &line);
    const char *wobble = strstr(line, "wobble=");
    t.wobble = wobble ? strtod(strchr(wobble, '=') + 1, NULL) : 0;
    t.on_edge = strstr(line, "edge");
    t.powf_erred = strstr(line, "powf");
    return t;
}

// "NAME STATE_SIZE KEY=VALUE ..."
static section read_section(char *line) {
    su_error error;
    const char *name = strsep(&line, " ");
    section s = {.task = su_task_create(name, &error),
                 .angles = strstr(name, "Acrobot") ? 2 : strstr(name, "Pendulum") != NULL};
    assert_succeeds(s.task, error);
    assert_succeeds(su_task_set(s.task, "single_step", "true", &error), error);
    s.state_size = (int)strtol(strsep(&line, " "), NULL, 10);
    while (line) {
        const char *key = strsep(&line, "="), *value = strsep(&line, " ");
        assert_succeeds(su_task_set(s.task, key, value, &error), error);
    }
    return s;
}

// With both Acrobot joints near their top speeds, Runge-Kutta's stages reach hundreds of rad/s, and
// the last bit of an input moves Gymnasium's own result by more than 1e-12. Only there is float64
// allowed more: twice that movement. Float32's last bit is 2^29 times as large.
static double tolerance(const transition *t, su_precision precision) {
    if (precision == SU_FLOAT32)
        return 1e-5 + 0x1p31 * t->wobble;
    return t->wobble > 1e-12 ? 2 * t->wobble : 1e-12;
}

static void check_transition(const section *s, const transition *t, su_precision precision) {
    su_arena arena = {0};
    su_envs *envs = su_envs_create(&arena, s->task, precision, SU_HELD_OUT, 1);
    solo_begin_at(envs, t->state);
    su_envs_put(envs, envs->control, 0, 0, t->control);
    su_envs_step(envs);

    const double allowed = tolerance(t, precision);
    for (int i = 0; i < s->state_size; i++) {
        const double gap = su_envs_get(envs, envs->state, i, 0) - t->after[i];
        assert_near(i < s->angles ? remainder(gap, 2 * M_PI) : gap, 0, allowed);
        if (i < s->angles)
            assert_near(su_envs_get(envs, envs->state, i, 0), 0, M_PI + allowed);
    }
    for (int i = 0; i < s->task->type->observation_size; i++)
        assert_near(su_envs_get(envs, envs->observation, i, 0), (float)t->observation[i], allowed);
    if (precision == SU_FLOAT64 || !t->on_edge) {
        assert_near(su_envs_get(envs, envs->reward, 0, 0), t->reward,
                    fmax(allowed, t->powf_erred ? 1e-9 : 0));
        assert_int_equal(envs->terminated, t->terminated != 0);
    }
    su_arena_free(&arena);
}

static void replay(const char *path, su_precision precision) {
    su_error error;
    su_text recording = {0};
    assert_succeeds(su_file_read(&recording, path, 1 << 30, &error), error);
    section s = {0};
    int transitions = 0;
    char *rest;
    for (char *line = strtok_r(recording.bytes, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, "task ", 5) == 0) {
            su_task_destroy(s.task);
            s = read_section(line + 5);
        } else if (s.task) {
            const transition t = read_transition(&s, line);
            check_transition(&s, &t, precision);
            transitions++;
        }
    }
    assert_true(transitions > 400);
    su_task_destroy(s.task);
    su_text_free(&recording);
}

static void float64_steps_match(void **path) {
    replay(*path, SU_FLOAT64);
}

static void float32_steps_match(void **path) {
    replay(*path, SU_FLOAT32);
}

int main(int argc, char **argv) {
    char *path = argc > 1 ? argv[1] : SOURCE_ROOT "/tests/env/fixtures/gymnasium.txt";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(float64_steps_match, path),
        cmocka_unit_test_prestate(float32_steps_match, path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
