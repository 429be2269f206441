// The actor-critic's updates against a reference: its losses in float64, finite differences, and
// each descent step as its description gives it.
#include "algos/learn/spied.h"

static const double RATE = 0.02, TOLERANCE = 2e-4, GAMMA = 0.9;
enum { STEPS = 60 };

static const char PAN[] = "optimizer=adam initial_weights=normal critic_norm=false entropy=0 "
                          "lr_schedule=constant actor_warmup=0 noise_steps=1 head=grid";

// What the reference is told of the settings.
typedef struct {
    bool is_pan, bootstraps, factored, normalizes;
} method;

typedef struct {
    const su_shape *shape;
    bool normalizes;
    plain_learner learner;
    double input_mean[SU_MAX_LAYERS][PLAIN_WIDTH], input_square[SU_MAX_LAYERS][PLAIN_WIDTH],
        delta_square[SU_MAX_LAYERS][PLAIN_WIDTH];
} network;

// Fills `units` with the input and each layer's output.
static double *pass(double units[][PLAIN_WIDTH], const network *n, const double *parameters,
                    const double *input) {
    memcpy(units[0], input, SPY_OBSERVATIONS * sizeof *input);
    for (int depth = 0; depth < n->shape->depth; depth++) {
        const su_layer layer = su_shape_layer(n->shape, depth);
        const su_shape alone = {.depth = 1, .width = {layer.inputs, layer.outputs}};
        double *z = units[depth + 1], mean = 0, variance = 0;
        plain_forward(z, &alone, parameters + layer.weights, units[depth]);
        for (int i = 0; i < layer.outputs; i++)
            mean += z[i] / layer.outputs;
        for (int i = 0; i < layer.outputs; i++)
            variance += pow(z[i] - mean, 2) / layer.outputs;
        for (int i = 0; i < layer.outputs && depth + 1 < n->shape->depth; i++)
            z[i] = fmax(n->normalizes ? (z[i] - mean) / sqrt(variance + 1e-5) : z[i], 0);
    }
    return units[n->shape->depth];
}

static double value_of(const network *critic, const double *parameters, const double *input) {
    double units[SU_MAX_LAYERS + 1][PLAIN_WIDTH];
    return *pass(units, critic, parameters, input);
}

typedef struct {
    const network *actor, *critic;
    const su_policy *policy;
    const spy_step *step;
    double target, delta, entropy_weight;
    double *entropy;
} sample;

static double critic_loss(const void *context, const double *parameters) {
    const sample *s = context;
    return pow(s->target - value_of(s->critic, parameters, s->step->before), 2);
}

static double actor_loss(const void *context, const double *parameters) {
    const sample *s = context;
    double units[SU_MAX_LAYERS + 1][PLAIN_WIDTH];
    double *logits = pass(units, s->actor, parameters, s->step->before);
    const double log_p = spied_log_probability(s->entropy, logits, s->policy, s->step->control);
    return -s->delta * log_p - s->entropy_weight * fabs(s->delta) * *s->entropy;
}

// A unit's delta is the loss's slope by its bias.
static void descend_factored(network *n, plain_loss *loss, const sample *s, double rate) {
    double units[SU_MAX_LAYERS + 1][PLAIN_WIDTH], change[PLAIN_SIZE] = {0};
    double *parameters = n->learner.parameters;
    pass(units, n, parameters, s->step->before);
    const double gain = 0.001 / (1 - pow(0.999, ++n->learner.steps));
    for (int depth = 0; depth < n->shape->depth; depth++) {
        const su_layer layer = su_shape_layer(n->shape, depth);
        double standard[PLAIN_WIDTH], *mean = n->input_mean[depth],
                                      *square = n->input_square[depth];
        for (int i = 0; i < layer.inputs; i++) {
            mean[i] += gain * (units[depth][i] - mean[i]);
            square[i] += gain * (pow(units[depth][i] - mean[i], 2) - square[i]);
            standard[i] = (units[depth][i] - mean[i]) / (sqrt(square[i]) + 0.03);
        }
        for (size_t unit = 0; unit < (size_t)layer.outputs; unit++) {
            const double delta = plain_slope(loss, s, parameters, layer.biases + unit);
            double *delta_square = &n->delta_square[depth][unit];
            *delta_square += gain * (delta * delta - *delta_square);
            const double step = -rate * delta / (sqrt(*delta_square) + 1e-8);
            change[layer.biases + unit] = step;
            for (size_t i = 0; i < (size_t)layer.inputs; i++) {
                change[layer.weights + unit * (size_t)layer.inputs + i] = step * standard[i];
                change[layer.biases + unit] -= step * standard[i] * mean[i];
            }
        }
    }
    for (size_t i = 0; i < n->learner.size; i++)
        parameters[i] += change[i];
}

static void descend(network *n, plain_loss *loss, const sample *s, double rate, method m) {
    if (m.factored)
        descend_factored(n, loss, s, rate);
    else
        plain_descend(&n->learner, loss, s, rate, INFINITY);
}

static network *network_of(const spied_run *run, const su_shape *shape, const float *parameters) {
    network *n = SU_SCRATCH(&run->task->arena, network, 1);
    n->shape = shape;
    n->learner.size = su_shape_parameters(shape);
    widen(n->learner.parameters, parameters, n->learner.size);
    return n;
}

static void check(const char *more, method m) {
    su_text settings = {0};
    su_text_printf(&settings,
                   "hidden=[16,5] actor_lr=%g critic_lr=%g gamma=%g control_levels=2 "
                   "normalize_observations=false normalize_rewards=false %s %s",
                   RATE / 2, RATE, GAMMA, m.is_pan ? PAN : "entropy=0.5 actor_warmup=0.1", more);
    const spied_run run = spy_on("actor-critic", settings.bytes, "", STEPS);
    assert_all_endings(run.log);
    network *actor = network_of(&run, &run.policy->shape, run.actor_before);
    network *critic = network_of(&run, &run.critic, run.critic_before);
    critic->normalizes = m.normalizes;
    double entropy = NAN;
    sample s = {actor, critic, run.policy, .entropy_weight = m.is_pan ? 0 : 0.5,
                .entropy = &entropy};
    for (int i = 0; i < STEPS; i++) {
        s.step = &run.log->steps[i];
        s.target = s.step->reward;
        if (!s.step->terminated || m.bootstraps)
            s.target += GAMMA * value_of(critic, critic->learner.parameters, s.step->after);
        s.delta = s.target - value_of(critic, critic->learner.parameters, s.step->before);
        const double spent = (double)i / STEPS, rate = m.is_pan ? RATE : RATE * (1 - spent);
        descend(critic, critic_loss, &s, rate, m);
        descend(actor, actor_loss, &s, rate / 2 * (m.is_pan ? 1 : fmin(spent / 0.1, 1)), m);
    }
    assert_near(widest_gap(run.policy->parameters, actor->learner.parameters, run.actor_size), 0,
                TOLERANCE);
    assert_near(widest_gap(run.critic_after, critic->learner.parameters, run.critic_size), 0,
                TOLERANCE);
    assert_int_equal(run.progress->updates, STEPS);
    assert_near(last_logged(&run, "entropy"), entropy, 1e-3);
    assert_near(last_logged(&run, "value_loss"), s.delta * s.delta, 1e-2);
    su_text_free(&settings);
    su_task_destroy(run.task);
}

static void pans_method_follows_the_reference(void **state) {
    (void)state;
    check("", (method){.is_pan = true});
    check("bootstrap_at_goal=true", (method){.is_pan = true, .bootstraps = true});
    check("engine=blas", (method){.is_pan = true});
}

static void the_default_method_follows_the_reference(void **state) {
    (void)state;
    check("", (method){.factored = true, .normalizes = true});
    check("head=grid hidden=[19,7]", (method){.factored = true, .normalizes = true});
    check("critic_norm=false hidden=[70,3]", (method){.factored = true});
    check("optimizer=adam", (method){.normalizes = true});
}

// With two equally likely levels, a new random number changes the control half of the time.
static void kept_noise_changes_how_often_but_not_how_likely(void **state) {
    (void)state;
    const spied_run run =
        spy_on("actor-critic", "hidden=[4] actor_lr=0 control_levels=2 noise_steps=9",
               "mode=1 max_steps=100000", SPY_ROOM);
    double high = 0, changes = 0, expected = 0;
    for (int i = 1; i < SPY_ROOM; i++) {
        const spy_step *step = &run.log->steps[i];
        high += (step->control[0] > 0) / (double)SPY_ROOM;
        changes += step->control[0] != step[-1].control[0];
        expected += 0.5 / (9 - 8.0 * i / SPY_ROOM);
    }
    assert_near(high, 0.5, 0.06);
    assert_near(changes, expected, 4 * sqrt(expected));
    su_task_destroy(run.task);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pans_method_follows_the_reference),
        cmocka_unit_test(the_default_method_follows_the_reference),
        cmocka_unit_test(kept_noise_changes_how_often_but_not_how_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
