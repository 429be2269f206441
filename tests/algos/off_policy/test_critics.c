// SAC's and TD3's updates against a reference: their losses as the papers give them, in float64,
// and finite differences. It repeats the learner's random draws, and shares nothing else with it.
#include "algos/learn/spied.h"
#include "core/numeric.h"

enum { MOST_SAMPLES = 70, CONTROLS = SPY_CONTROLS, WARMUP = 6, DELAY = 3 };

// A step moves a weight by about the rate, and a wrong one would leave it that far off.
static const double RATE = 0.02, TOLERANCE = 2e-4;
static const double GAMMA = 0.9, TAU = 0.3, REWARD_SCALE = 2;
static const double TEMPERATURE = 0.3, TARGET_ENTROPY = 0.5, TARGET_NOISE = 0.4, NOISE_CLIP = 0.5;

typedef struct {
    const double *before, *after;
    double action[CONTROLS], reward, discount, normal[CONTROLS], target;
} sample;

typedef struct {
    bool is_sac;
    su_shape actor_shape, critic_shape;
    plain_learner actor, critics[2], log_temperature;
    double target_actor[PLAIN_SIZE], target_critics[2][PLAIN_SIZE];
    su_random drawing, noise;
    int count;
    sample samples[MOST_SAMPLES];
} reference;

static double value(const reference *r, const double *critic, const double *observation,
                    const double *action) {
    double input[SPY_OBSERVATIONS + CONTROLS], q = NAN;
    memcpy(input, observation, SPY_OBSERVATIONS * sizeof *input);
    memcpy(input + SPY_OBSERVATIONS, action, CONTROLS * sizeof *input);
    plain_forward(&q, &r->critic_shape, critic, input);
    return q;
}

// Returns the log density of SAC's action.
static double act(double *action, const reference *r, const double *actor,
                  const double *observation, const double *normal) {
    double output[2 * CONTROLS] = {0}, log_density = 0;
    plain_forward(output, &r->actor_shape, actor, observation);
    for (int d = 0; d < CONTROLS; d++) {
        const double deviation = r->is_sac ? exp(output[CONTROLS + d]) : 0;
        action[d] = tanh(output[d] + deviation * normal[d]);
        if (r->is_sac)
            log_density += log(exp(-normal[d] * normal[d] / 2) / (deviation * sqrt(2 * M_PI)) /
                               (1 - action[d] * action[d] + 1e-6));
    }
    return log_density;
}

static double temperature(const reference *r) {
    return r->is_sac ? exp(r->log_temperature.parameters[0]) : 0;
}

static double critic_loss(const void *context, const double *critic) {
    const reference *r = context;
    double loss = 0;
    for (const sample *s = r->samples; s < r->samples + r->count; s++)
        loss += pow(value(r, critic, s->before, s->action) - s->target, 2) / 2;
    return loss / r->count;
}

static double actor_loss(const void *context, const double *actor) {
    const reference *r = context;
    double loss = 0, action[CONTROLS];
    for (const sample *s = r->samples; s < r->samples + r->count; s++) {
        loss += temperature(r) * act(action, r, actor, s->before, s->normal);
        const double first = value(r, r->critics[0].parameters, s->before, action);
        loss -=
            r->is_sac ? fmin(first, value(r, r->critics[1].parameters, s->before, action)) : first;
    }
    return loss / r->count;
}

// Two-step returns, from the log's first `steps`.
static void draw_samples(reference *r, const spy_log *log, int steps) {
    for (sample *s = r->samples; s < r->samples + r->count; s++) {
        const spy_step *newest = log->steps + steps - 1;
        const spy_step *first = newest - su_random_below(&r->drawing, (uint32_t)steps);
        *s = (sample){.before = first->before,
                      .action = {(first->control[0] - 1) / 2, first->control[1] - 1},
                      .discount = 1};
        for (const spy_step *step = first;
             step <= newest && step < first + 2 && step->episode == first->episode; step++) {
            s->reward += s->discount * REWARD_SCALE * step->reward;
            s->discount *= step->terminated ? 0 : GAMMA;
            s->after = step->after;
        }
    }
}

static void draw_normals(reference *r) {
    const int stride = r->count <= 16 ? 16 : 80; // of the learner's rows
    float normals[CONTROLS * 80];
    su_random_fill_normal(&r->noise, normals, CONTROLS * (size_t)stride);
    for (int i = 0; i < r->count; i++)
        for (int d = 0; d < CONTROLS; d++)
            r->samples[i].normal[d] = normals[d * stride + i];
}

static void train_critics(reference *r) {
    draw_normals(r);
    for (sample *s = r->samples; s < r->samples + r->count; s++) {
        double action[CONTROLS];
        const double log_density =
            act(action, r, r->is_sac ? r->actor.parameters : r->target_actor, s->after, s->normal);
        for (int d = 0; !r->is_sac && d < CONTROLS; d++) {
            const double noisy =
                action[d] + SU_CLAMP(TARGET_NOISE * s->normal[d], -NOISE_CLIP, NOISE_CLIP);
            action[d] = SU_CLAMP(noisy, -1, 1);
        }
        const double next = fmin(value(r, r->target_critics[0], s->after, action),
                                 value(r, r->target_critics[1], s->after, action));
        s->target = s->reward + s->discount * (next - temperature(r) * log_density);
    }
    for (int k = 0; k < 2; k++)
        plain_descend(&r->critics[k], critic_loss, r, RATE, INFINITY);
}

static void follow(double *target, const plain_learner *learner) {
    for (size_t i = 0; i < learner->size; i++)
        target[i] = TAU * learner->parameters[i] + (1 - TAU) * target[i];
}

static void train_actor(reference *r) {
    double slope = 0, action[CONTROLS]; // of −log α·(log π + the target entropy)
    if (r->is_sac)
        draw_normals(r);
    for (const sample *s = r->samples; s < r->samples + r->count; s++)
        slope -= (act(action, r, r->actor.parameters, s->before, s->normal) +
                  TARGET_ENTROPY * CONTROLS) /
                 r->count;
    plain_descend(&r->actor, actor_loss, r, RATE, INFINITY);
    plain_adam_step(&r->log_temperature, &slope, RATE);
    follow(r->target_actor, &r->actor);
    for (int k = 0; k < 2; k++)
        follow(r->target_critics[k], &r->critics[k]);
}

static void initialise(plain_learner *learner, double *target, const su_shape *shape,
                       su_random *random) {
    float parameters[PLAIN_SIZE];
    su_init_orthogonal(parameters, shape, random, 0.01);
    learner->size = su_shape_parameters(shape);
    widen(learner->parameters, parameters, learner->size);
    widen(target, parameters, learner->size);
}

static void begin_reference(reference *r, const su_random *random) {
    const su_widths hidden = {1, {7}}; // a second layer could sit exactly on the kink of a ReLU
    r->actor_shape = su_shape_make(SPY_OBSERVATIONS, &hidden, (1 + r->is_sac) * CONTROLS, SU_TANH);
    r->critic_shape = su_shape_make(SPY_OBSERVATIONS + CONTROLS, &hidden, 1, SU_RELU);
    su_random weights = su_random_split_by_name(random, "weights");
    initialise(&r->actor, r->target_actor, &r->actor_shape, &weights);
    weights = su_random_split_by_name(random, "critics");
    for (int k = 0; k < 2; k++)
        initialise(&r->critics[k], r->target_critics[k], &r->critic_shape, &weights);
    r->log_temperature.size = 1;
    r->log_temperature.parameters[0] = log(TEMPERATURE);
    r->drawing = su_random_split_by_name(random, "drawing");
    r->noise = su_random_split_by_name(random, "noise");
}

// The saved policy has the actor's hidden layers, and the outputs for its means.
static void assert_same_actor(const su_policy *policy, const reference *r) {
    const su_layer saved = su_shape_layer(&policy->shape, 1),
                   whole = su_shape_layer(&r->actor_shape, 1);
    assert_near(widest_gap(policy->parameters, r->actor.parameters, saved.biases), 0, TOLERANCE);
    assert_near(
        widest_gap(policy->parameters + saved.biases, r->actor.parameters + whole.biases, CONTROLS),
        0, TOLERANCE);
    assert_int_equal(policy->head, SU_HEAD_TANH);
}

static void check(const char *name, int batch, int updates, const char *more) {
    su_task *task = spy_task("");
    reference *r = SU_SCRATCH(&task->arena, reference, 1);
    r->is_sac = strcmp(name, "sac") == 0;
    r->count = batch;
    su_text text = {0};
    su_text_printf(
        &text,
        "hidden=[7] activation=tanh envs=1 n_step=2 batch=%d warmup=%d train_every=1 lr=%g "
        "lr_schedule=constant gamma=%g tau=%g reward_scale=%g scale_inputs=false %s ",
        batch, WARMUP, RATE, GAMMA, TAU, REWARD_SCALE, more);
    if (r->is_sac)
        su_text_printf(&text, "temperature=%g target_entropy=%g", TEMPERATURE, TARGET_ENTROPY);
    else
        su_text_printf(&text, "policy_delay=%d target_noise=%g target_noise_clip=%g", DELAY,
                       TARGET_NOISE, NOISE_CLIP);
    const su_experiment experiment = experiment_on(task, name, text.bytes);
    su_arena arena = {0};
    const su_training training = {.arena = &arena,
                                  .settings = experiment.settings,
                                  .task = task,
                                  .random = su_random_seed(0),
                                  .progress = SU_SCRATCH(&arena, su_progress, 1)};
    training.progress->budget = (su_budget){SU_STEPS, WARMUP + updates + 1};
    const su_learner *methods = experiment.algorithm->learner;
    void *learner = methods->create(&training);
    while (methods->advance(learner))
        continue;
    assert_int_equal(training.progress->updates, updates);

    begin_reference(r, &training.random);
    for (int update = 1; update <= updates; update++) {
        draw_samples(r, log_of(task), WARMUP + update);
        train_critics(r);
        if (r->is_sac || update % DELAY == 0)
            train_actor(r);
    }
    assert_same_actor(methods->policy(learner), r);
    su_text_free(&text);
    su_arena_free(&arena);
    su_task_destroy(task);
}

// The larger batch takes two passes.
static void sac_follows_the_reference(void **state) {
    (void)state;
    check("sac", 5, 40, "");
    check("sac", MOST_SAMPLES, 6, "");
    check("sac", MOST_SAMPLES, 6, "engine=blas");
}

static void td3_follows_the_reference(void **state) {
    (void)state;
    check("td3", 5, 60, "");
    check("td3", MOST_SAMPLES, 9, "");
    check("td3", MOST_SAMPLES, 9, "engine=blas");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sac_follows_the_reference),
        cmocka_unit_test(td3_follows_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
