// Over each task's whole accepted range, a step is about as close to a fine integrator as it is at
// the default settings. The equations here are Gymnasium's, in their own form.
#include <stdlib.h>

#include "core/numeric.h"
#include "env/solo.h"

enum { SIZE = 4, DRAWS = 200, STATES = 16, DEFAULT_STATES = 400 };

typedef struct {
    const char *task;
    const char *settings[6]; // those that are drawn; `p` has their values, and dt last if any
    void (*rates)(double *rate, const double *x, const double *p, double control);
    double low[SIZE], high[SIZE]; // of the states that are drawn
    double top[SIZE];             // of a speed that is limited
    int angles[2], positions[2];  // the rows that are compared, each plus 1
} model;

static void acrobot(double *rate, const double *x, const double *p, double control) {
    const double m1 = p[0], m2 = p[1], l1 = p[2], c1 = l1 / 2, l2 = p[3], c2 = l2 / 2, g = 9.8;
    const double i1 = m1 * l1 * l1, i2 = m2 * l2 * l2, k = m2 * l1 * c2 * sin(x[1]);
    const double d1 = m1 * c1 * c1 + m2 * (l1 * l1 + c2 * c2 + 2 * l1 * c2 * cos(x[1])) + i1 + i2;
    const double d2 = m2 * (c2 * c2 + l1 * c2 * cos(x[1])) + i2;
    const double phi2 = m2 * c2 * g * sin(x[0] + x[1]);
    const double phi1 = -k * x[3] * (x[3] + 2 * x[2]) + (m1 * c1 + m2 * l1) * g * sin(x[0]) + phi2;
    rate[0] = x[2];
    rate[1] = x[3];
    rate[3] = (p[4] * control + d2 / d1 * phi1 - k * x[2] * x[2] - phi2) /
              (m2 * c2 * c2 + i2 - d2 * d2 / d1);
    rate[2] = -(d2 * rate[3] + phi1) / d1;
}

static void cartpole(double *rate, const double *x, const double *p, double control) {
    const double mass = p[0] + p[1], half = p[2] / 2, sine = sin(x[2]), cosine = cos(x[2]);
    const double push = (p[3] * control + p[1] * half * x[3] * x[3] * sine) / mass;
    rate[0] = x[1];
    rate[2] = x[3];
    rate[3] = (p[4] * sine - cosine * push) / (half * (4.0 / 3 - p[1] * cosine * cosine / mass));
    rate[1] = push - p[1] * half * rate[3] * cosine / mass;
}

static void pendulum(double *rate, const double *x, const double *p, double control) {
    rate[0] = x[1];
    rate[1] = 3 * p[2] / (2 * p[1]) * sin(x[0]) + 3 * control / (p[0] * p[1] * p[1]);
}

static void car(double *rate, const double *x, const double *p, double control) {
    rate[0] = x[1];
    rate[1] = p[0] * control - 0.0025 * cos(3 * x[0]);
}

static const model PLANTS[] = {
    {"AcrobotHeight-v0",
     {"mass1", "mass2", "length1", "length2", "torque_limit", "dt"},
     acrobot,
     {-M_PI, -M_PI, -3, -6},
     {M_PI, M_PI, 3, 6},
     {0, 0, 4 * M_PI, 9 * M_PI},
     {1, 2},
     {0}},
    {"CartPole-v1",
     {"cart_mass", "pole_mass", "pole_length", "force", "gravity", "dt"},
     cartpole,
     {-2, -2, -0.2, -2},
     {2, 2, 0.2, 2},
     {0},
     {3},
     {1}},
    {"Pendulum-v1",
     {"mass", "length", "gravity", "dt"},
     pendulum,
     {-M_PI, -8},
     {M_PI, 8},
     {0, 8},
     {1},
     {0}},
    {"MountainCar-v0", {"power"}, car, {-1.1, -0.07}, {0.5, 0.07}, {0, 0.07}, {0}, {1}},
    {"MountainCarContinuous-v0", {"power"}, car, {-1.1, -0.07}, {0.5, 0.07}, {0, 0.07}, {0}, {1}},
};

static void move(double *to, const model *plant, const double *from, const double *rate, double h) {
    for (int i = 0; i < SIZE; i++) {
        to[i] = from[i] + h * rate[i];
        if (plant->top[i])
            to[i] = SU_CLAMP(to[i], -plant->top[i], plant->top[i]);
    }
}

// The midpoint method.
static void integrate(double *x, const model *plant, const double *p, double control, double dt,
                      int steps) {
    for (int step = 0; step < steps; step++) {
        double rate[SIZE] = {0}, middle[SIZE];
        plant->rates(rate, x, p, control);
        move(middle, plant, x, rate, dt / steps / 2);
        plant->rates(rate, middle, p, control);
        move(x, plant, x, rate, dt / steps);
    }
}

static double distance(const model *plant, const double *a, const double *b) {
    double sum = 0;
    for (const int *row = plant->angles; row < plant->angles + 2 && *row; row++)
        sum += fabs(remainder(a[*row - 1] - b[*row - 1], 2 * M_PI));
    for (const int *row = plant->positions; row < plant->positions + 2 && *row; row++)
        sum += fabs(a[*row - 1] - b[*row - 1]);
    return sum;
}

// Doubles the number of steps until that no longer matters. Steps that leap from one speed limit to
// the other would agree with each other and still be wrong, so it begins with shorter ones.
static void integrate_finely(double *x, const model *plant, const double *p, double control,
                             double dt, double tolerance) {
    double start[SIZE], coarser[SIZE];
    memcpy(start, x, sizeof start);
    double rate[SIZE] = {0};
    int steps = 64;
    plant->rates(rate, x, p, control);
    for (int i = 0; i < SIZE; i++)
        while (plant->top[i] && fabs(rate[i]) * dt / steps > plant->top[i] / 2)
            steps *= 2;
    integrate(x, plant, p, control, dt, steps);
    for (steps *= 2; steps <= 1 << 22; steps *= 2) {
        memcpy(coarser, x, sizeof coarser);
        memcpy(x, start, sizeof start);
        integrate(x, plant, p, control, dt, steps);
        if (distance(plant, x, coarser) < tolerance)
            return;
    }
    fail_msg("the fine integrator has not converged");
}

// The mean over random states and controls. Ends the task.
static double step_error(su_task *task, const model *plant, int states, double tolerance,
                         su_random *random) {
    double p[SU_COUNT_OF(plant->settings)], dt = su_task_step_seconds(task), sum = 0;
    for (size_t i = 0; i < SU_COUNT_OF(p) && plant->settings[i]; i++) {
        const su_setting *setting = su_setting_find(task->type->settings, plant->settings[i], NULL);
        p[i] = *(double *)((char *)task->settings + setting->offset);
    }
    su_envs *envs = solo_begin(task, SU_HELD_OUT);
    for (int trial = 0; trial < states; trial++) {
        double x[SU_MAX_STATE] = {0}, stepped[SIZE] = {0};
        for (int i = 0; i < SIZE; i++)
            x[i] = su_random_between(random, plant->low[i], plant->high[i]);
        solo_begin_at(envs, x);
        solo_step(envs, su_random_between(random, -1.5, 1.5) * task->type->control_high[0]);
        for (int i = 0; i < SIZE && i < task->type->state_size; i++)
            stepped[i] = solo_state(envs, i);
        integrate_finely(x, plant, p, su_envs_get(envs, envs->control, 0, 0), dt ? dt : 1,
                         tolerance);
        sum += distance(plant, x, stepped);
    }
    solo_end(envs);
    return sum / states;
}

// A tenth of the values lie at each end, and the others are log-uniform.
static su_task *draw_task(su_text *described, const model *plant, su_random *random) {
    su_task *task = su_task_create(plant->task, NULL);
    for (size_t i = 0; i < SU_COUNT_OF(plant->settings) && plant->settings[i]; i++) {
        const su_setting *s = su_setting_find(task->type->settings, plant->settings[i], NULL);
        const double least = s->min > 0 ? s->min : 1e-3 * s->max;
        const double share = su_random_between(random, -0.125, 1.125);
        const su_word value = su_real_text(share < 0   ? s->min
                                           : share > 1 ? s->max
                                                       : least * pow(s->max / least, share));
        assert_true(su_task_set(task, s->name, value.text, NULL));
        su_text_printf(described, " %s=%.3g", s->name, strtod(value.text, NULL));
    }
    return task;
}

static void no_accepted_physics_is_integrated_much_worse_than_the_default(void **draws) {
    for (const model *plant = PLANTS; plant < PLANTS + SU_COUNT_OF(PLANTS); plant++) {
        su_random random = su_random_seed(0);
        const double usual =
            step_error(su_task_create(plant->task, NULL), plant, DEFAULT_STATES, 1e-5, &random);
        double worst = 0;
        for (int draw = 0; draw < *(int *)*draws; draw++) {
            su_text described = {0};
            su_task *task = draw_task(&described, plant, &random);
            const double ratio = step_error(task, plant, STATES, usual / 4, &random) / usual;
            if (!(ratio < 4))
                fail_msg("%s%s: %.3g times the default's error", plant->task, described.bytes,
                         ratio);
            worst = fmax(worst, ratio);
            su_text_free(&described);
        }
        print_message("# %s: %.3g by default, and at worst %.2f times that\n", plant->task, usual,
                      worst);
    }
}

// The highest that the tip gets in 200 steps with no motor.
static double peak_without_motor(const char *single_step) {
    const su_pair settings[] = {
        {"torque_limit", "0"}, {"length1", "0.1"}, {"dt", "0.5"}, {"single_step", single_step}};
    su_task *task = su_task_create("AcrobotHeight-v0", NULL);
    assert_true(su_task_adopt(task, settings, SU_COUNT_OF(settings), NULL));
    su_envs *envs = solo_begin(task, SU_HELD_OUT);
    double peak = 0;
    while (!envs->truncated)
        peak = fmax(peak, solo_step(envs, 1));
    solo_end(envs);
    return peak;
}

static void an_acrobot_gains_no_energy_unless_a_single_step_is_forced(void **state) {
    (void)state;
    assert_near(peak_without_motor("false"), 0, 0.015);
    assert_true(peak_without_motor("true") > 0.75);
}

static void stored_settings_keep_their_single_step_where_it_matters(void **state) {
    (void)state;
    for (int is_short = 0; is_short <= 1; is_short++) {
        su_task *task = su_task_create("Acrobot-v1", NULL);
        assert_true(su_task_recall(task, &(su_pair){"length1", is_short ? "0.25" : "1"}, 1, NULL));
        const su_setting *setting = su_setting_find(task->type->settings, "single_step", NULL);
        assert_string_equal(su_setting_text(setting, task->settings).text,
                            is_short ? "true" : "false");
        su_task_destroy(task);
    }
}

// An argument gives another number of draws.
int main(int argc, char **argv) {
    int draws = argc > 1 ? (int)strtol(argv[1], NULL, 10) : DRAWS;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(no_accepted_physics_is_integrated_much_worse_than_the_default,
                                  &draws),
        cmocka_unit_test(an_acrobot_gains_no_energy_unless_a_single_step_is_forced),
        cmocka_unit_test(stored_settings_keep_their_single_step_where_it_matters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
