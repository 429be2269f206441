// PPO's and DQN's updates against a reference: its loss as the paper gives it, in float64, and
// finite differences. The references are themselves checked against JAX and Optax.
#include "algos/learn/spied.h"
#include "core/numeric.h"
#include "support/recorded.h"

enum { MOST_SAMPLES = 350, MOST_INPUTS = 6, MOST_ACTIONS = 4, RECORDED_STEPS = 3 };

// A step moves a weight by about the rate, and a wrong one would leave it that far off.
static const double RATE = 0.02, TOLERANCE = 5e-5, GAMMA = 0.9;
static const double RECORDED_RATE = 0.05, RECORDED_TOLERANCE = 1e-6;

static su_shape recorded_shape(int outputs, su_activation activation) {
    return su_shape_make(MOST_INPUTS, &(su_widths){1, {5}}, outputs, activation);
}

static void assert_recorded_end(const plain_learner *plain, const char *name) {
    double after[PLAIN_SIZE];
    assert_int_equal(recorded(after, PLAIN_SIZE, name, "after"), plain->size);
    for (size_t i = 0; i < plain->size; i++)
        assert_near(plain->parameters[i], after[i], RECORDED_TOLERANCE);
}

static int action_of(const su_policy *policy, const spy_step *step) {
    int action = 0;
    while (policy->controls[2 * action] != step->control[0] ||
           policy->controls[2 * action + 1] != step->control[1])
        assert_in_range(++action, 1, su_shape_outputs(&policy->shape) - 1);
    return action;
}

static double value_of(const su_shape *critic, const double *parameters, const double *input) {
    double value = NAN;
    plain_forward(&value, critic, parameters, input);
    return value;
}

// PPO's parameters are the actor's, a log deviation for each control, and the critic's.
typedef struct {
    double log_probability, advantage, target, action[SPY_CONTROLS];
    const double *observation;
} ppo_sample;

typedef struct {
    su_shape actor, critic;
    bool gaussian;
    const su_policy *each; // where each control has a softmax, and an action is the controls
    int controls, count;
    double entropy, kl, clip_fraction, value_loss; // of the latest update
    ppo_sample samples[MOST_SAMPLES];
} ppo_batch;

static const double *critic_in(const ppo_batch *batch, const double *parameters) {
    return parameters + su_shape_parameters(&batch->actor) + batch->controls;
}

static double log_probability(double *entropy, const ppo_batch *batch, const double *parameters,
                              const ppo_sample *sample) {
    double out[MOST_ACTIONS], sum = 0;
    plain_forward(out, &batch->actor, parameters, sample->observation);
    *entropy = 0;
    if (batch->each)
        return spied_log_probability(entropy, out, batch->each, sample->action);
    if (!batch->gaussian) {
        plain_log_softmax(out, su_shape_outputs(&batch->actor));
        for (int i = 0; i < su_shape_outputs(&batch->actor); i++)
            *entropy -= exp(out[i]) * out[i];
        return out[(int)sample->action[0]];
    }
    for (int i = 0; i < batch->controls; i++) {
        const double deviation = exp(parameters[su_shape_parameters(&batch->actor) + i]);
        const double z = (sample->action[i] - out[i]) / deviation;
        sum -= z * z / 2 + log(deviation * sqrt(2 * M_PI));
        *entropy += log(deviation * sqrt(2 * M_PI * M_E));
    }
    return sum;
}

static double ratio_of(double *entropy, const ppo_batch *batch, const double *parameters,
                       const ppo_sample *s) {
    return exp(log_probability(entropy, batch, parameters, s) - s->log_probability);
}

static double ppo_loss(const void *context, const double *parameters) {
    const ppo_batch *batch = context;
    double loss = 0, entropy;
    for (const ppo_sample *s = batch->samples; s < batch->samples + batch->count; s++) {
        const double ratio = ratio_of(&entropy, batch, parameters, s);
        const double gain = fmin(ratio * s->advantage, SU_CLAMP(ratio, 0.8, 1.2) * s->advantage);
        const double miss =
            value_of(&batch->critic, critic_in(batch, parameters), s->observation) - s->target;
        loss += -gain - 0.1 * entropy + 0.5 * miss * miss;
    }
    return loss / batch->count;
}

// Returns how many ratios end up beyond the clip.
static int ppo_update(plain_learner *plain, ppo_batch *batch, int epochs, double rate) {
    const ppo_sample *end = batch->samples + batch->count;
    double mean = 0, variance = 0, entropy;
    for (const ppo_sample *s = batch->samples; s < end; s++)
        mean += s->advantage / batch->count;
    for (const ppo_sample *s = batch->samples; s < end; s++)
        variance += (s->advantage - mean) * (s->advantage - mean) / batch->count;
    batch->value_loss = variance + mean * mean;
    for (ppo_sample *s = batch->samples; s < end; s++)
        s->advantage = (s->advantage - mean) / sqrt(variance);
    int clipped = 0;
    for (int epoch = 0; epoch < epochs; epoch++) {
        batch->entropy = batch->kl = batch->clip_fraction = 0;
        for (const ppo_sample *s = batch->samples; s < end; s++) {
            const double ratio = ratio_of(&entropy, batch, plain->parameters, s);
            clipped += fabs(ratio - 1) > 0.2;
            batch->entropy += entropy / batch->count;
            batch->kl += (ratio - 1 - log(ratio)) / batch->count;
            batch->clip_fraction += (double)(fabs(ratio - 1) > 0.2) / batch->count;
        }
        plain_descend(plain, ppo_loss, batch, rate, 0.5);
    }
    return clipped;
}

static void the_ppo_reference_agrees_with_jax(void **state) {
    (void)state;
    for (int gaussian = 0; gaussian < 2; gaussian++) {
        const char *name = gaussian ? "gaussian" : "categorical";
        double rows[MOST_SAMPLES][4 + MOST_INPUTS];
        ppo_batch batch = {.actor = recorded_shape(gaussian ? 1 : 3, SU_TANH),
                           .critic = recorded_shape(1, SU_TANH),
                           .gaussian = gaussian,
                           .controls = 1};
        batch.count = (int)(recorded(*rows, MOST_SAMPLES, name, "samples") / SU_COUNT_OF(*rows));
        for (int i = 0; i < batch.count; i++)
            batch.samples[i] =
                (ppo_sample){rows[i][0], rows[i][1], rows[i][2], {rows[i][3]}, rows[i] + 4};
        plain_learner plain = {0};
        plain.size = recorded(plain.parameters, PLAIN_SIZE, name, "before");
        ppo_update(&plain, &batch, RECORDED_STEPS, RECORDED_RATE);
        assert_recorded_end(&plain, name);
    }
}

// An advantage takes nothing from the next episode. Only the goal makes the last observation
// worthless: a time limit and the rollout's end both leave it to the critic.
static void fill_ppo_batch(ppo_batch *batch, const spy_step *steps, const su_policy *policy,
                           const double *parameters) {
    const double *critic = critic_in(batch, parameters), lambda = 0.8, reward_scale = 0.5;
    for (int i = batch->count - 1; i >= 0; i--) {
        const spy_step *step = &steps[i];
        ppo_sample *s = &batch->samples[i];
        const double value = value_of(&batch->critic, critic, step->before);
        const double next = step->terminated ? 0 : value_of(&batch->critic, critic, step->after);
        *s = (ppo_sample){.advantage = reward_scale * step->reward + GAMMA * next - value,
                          .observation = step->before};
        for (int later = i + 1; later < batch->count; later++)
            if (steps[later].episode == step->episode && steps[later].step == step->step + 1)
                s->advantage += GAMMA * lambda * batch->samples[later].advantage;
        s->target = s->advantage + value;
        s->action[0] = policy->head == SU_HEAD_ARGMAX ? action_of(policy, step) : 0;
        if (batch->each)
            memcpy(s->action, step->control, sizeof s->action);
        for (int d = 0; batch->gaussian && d < SPY_CONTROLS; d++) {
            const double low = policy->control_low[d], high = policy->control_high[d];
            s->action[d] = 2 * (step->control[d] - low) / (high - low) - 1;
            assert_true(fabs(s->action[d]) < 1); // or the task has hidden the action by clipping
        }
        double entropy;
        s->log_probability = log_probability(&entropy, batch, parameters, s);
    }
}

static void check_ppo(const char *more, int samples) {
    enum { ROLLOUTS = 3, EPOCHS = 5 };
    su_text settings = {0};
    su_text_printf(&settings,
                   "hidden=[5] rollout=5 epochs=%d minibatches=1 lr=%g gamma=%g gae_lambda=0.8 "
                   "clip=0.2 entropy=0.1 value_weight=0.5 max_grad_norm=0.5 reward_scale=0.5 "
                   "normalize_observations=false normalize_rewards=false lr_schedule=linear "
                   "control_levels=2 initial_std=0.1 optimizer=adam activation=tanh %s",
                   EPOCHS, RATE, GAMMA, more);
    const spied_run run = spy_on("ppo", settings.bytes, "", ROLLOUTS * samples);
    assert_int_equal(run.log->count, ROLLOUTS * samples);
    assert_all_endings(run.log);

    ppo_batch batch = {.actor = run.policy->shape,
                       .critic = run.critic,
                       .gaussian = su_head_squashes(run.policy->head),
                       .each = run.policy->head == SU_HEAD_CHOICES ? run.policy : NULL,
                       .controls = SPY_CONTROLS,
                       .count = samples};
    plain_learner plain = {.size = run.actor_size + SPY_CONTROLS + run.critic_size};
    double *critic = plain.parameters + run.actor_size + SPY_CONTROLS;
    widen(plain.parameters, run.actor_before, run.actor_size);
    critic[-1] = critic[-2] = log(0.1);
    widen(critic, run.critic_before, run.critic_size);
    int clipped = 0;
    for (int rollout = 0; rollout < ROLLOUTS; rollout++) {
        fill_ppo_batch(&batch, run.log->steps + rollout * samples, run.policy, plain.parameters);
        clipped += ppo_update(&plain, &batch, EPOCHS, RATE * (ROLLOUTS - rollout) / ROLLOUTS);
    }
    assert_true(clipped > 0);
    assert_int_equal(run.progress->updates, ROLLOUTS * EPOCHS);
    assert_near(last_logged(&run, "entropy"), batch.entropy, 1e-4);
    assert_near(last_logged(&run, "kl"), batch.kl, 1e-4);
    assert_near(last_logged(&run, "clip_fraction"), batch.clip_fraction, 1e-6);
    assert_near(last_logged(&run, "value_loss"), batch.value_loss, 1e-3);
    assert_near(widest_gap(run.policy->parameters, plain.parameters, run.actor_size), 0, TOLERANCE);
    assert_near(widest_gap(run.critic_after, critic, run.critic_size), 0, TOLERANCE);
    su_text_free(&settings);
    su_task_destroy(run.task);
}

static void ppo_follows_the_reference(void **state) {
    (void)state;
    check_ppo("head=categorical envs=7", 35);
    check_ppo("head=each envs=7", 35);
    check_ppo("head=gaussian envs=7", 35);
    check_ppo("head=gaussian envs=7 engine=blas", 35);
    check_ppo("head=categorical envs=70", 350); // several blocks, shards and passes
}

typedef struct {
    int action;
    double reward, discount;
    const double *before, *after;
} dqn_sample;

typedef struct {
    su_shape shape;
    int count;
    dqn_sample samples[MOST_SAMPLES];
    double targets[MOST_SAMPLES];
} dqn_batch;

static double dqn_loss(const void *context, const double *parameters) {
    const dqn_batch *batch = context;
    double loss = 0, q[MOST_ACTIONS];
    for (int i = 0; i < batch->count; i++) {
        plain_forward(q, &batch->shape, parameters, batch->samples[i].before);
        const double miss = fabs(q[batch->samples[i].action] - batch->targets[i]);
        loss += miss < 1 ? miss * miss / 2 : miss - 0.5;
    }
    return loss / batch->count;
}

static void dqn_update(plain_learner *plain, dqn_batch *batch, const double *frozen, bool double_q,
                       double rate) {
    for (int i = 0; i < batch->count; i++) {
        const dqn_sample *s = &batch->samples[i];
        double chooser[MOST_ACTIONS], later[MOST_ACTIONS];
        plain_forward(chooser, &batch->shape, double_q ? plain->parameters : frozen, s->after);
        plain_forward(later, &batch->shape, frozen, s->after);
        int best = 0;
        for (int action = 1; action < su_shape_outputs(&batch->shape); action++)
            best = chooser[action] > chooser[best] ? action : best;
        batch->targets[i] = s->reward + s->discount * later[best];
    }
    plain_descend(plain, dqn_loss, batch, rate, 10);
}

static void the_dqn_reference_agrees_with_jax(void **state) {
    (void)state;
    for (int double_q = 0; double_q < 2; double_q++) {
        const char *name = double_q ? "double" : "plain";
        double rows[MOST_SAMPLES][3 + 2 * MOST_INPUTS], frozen[PLAIN_SIZE];
        dqn_batch batch = {.shape = recorded_shape(3, SU_RELU)};
        batch.count = (int)(recorded(*rows, MOST_SAMPLES, name, "samples") / SU_COUNT_OF(*rows));
        for (int i = 0; i < batch.count; i++)
            batch.samples[i] = (dqn_sample){(int)rows[i][0], rows[i][1], rows[i][2], rows[i] + 3,
                                            rows[i] + 3 + MOST_INPUTS};
        plain_learner plain = {0};
        plain.size = recorded(plain.parameters, PLAIN_SIZE, name, "before");
        recorded(frozen, PLAIN_SIZE, name, "target");
        for (int step = 0; step < RECORDED_STEPS; step++)
            dqn_update(&plain, &batch, frozen, double_q, RECORDED_RATE);
        assert_recorded_end(&plain, name);
    }
}

// The return from `first` to `last`, or to the end of its episode.
static dqn_sample n_step_sample(const su_policy *policy, const spy_step *first,
                                const spy_step *last) {
    dqn_sample s = {.action = action_of(policy, first), .discount = 1, .before = first->before};
    for (const spy_step *step = first; step <= last && step->episode == first->episode; step++) {
        s.reward += s.discount * 2 * step->reward;
        s.discount *= step->terminated ? 0 : GAMMA;
        s.after = step->after;
    }
    return s;
}

enum { DQN_BATCH = 3 };

// The replay holds two transitions, so a batch is one of a few mixtures of them. Takes the step
// that is closest to the learner's, and returns how often that drew the older one.
static int follow_dqn_update(plain_learner *plain, const spied_run *run, const double *frozen,
                             bool double_q) {
    const spy_step *newest = &run->log->steps[plain->steps];
    const plain_learner start = *plain;
    double least_gap = INFINITY;
    int closest = 0;
    for (int older = 0; older <= (start.steps ? DQN_BATCH : 0); older++) {
        dqn_batch batch = {.shape = run->policy->shape, .count = DQN_BATCH};
        for (int i = 0; i < DQN_BATCH; i++)
            batch.samples[i] = n_step_sample(run->policy, newest - (i < older), newest);
        plain_learner tried = start;
        dqn_update(&tried, &batch, frozen, double_q, RATE);
        const double gap = widest_gap(run->policy->parameters, tried.parameters, tried.size);
        if (gap < least_gap) {
            least_gap = gap;
            closest = older;
            *plain = tried;
        }
    }
    assert_near(least_gap, 0, TOLERANCE);
    return closest;
}

static void check_dqn(const char *more, bool double_q) {
    enum { UPDATES = 60, TARGET_EVERY = 7 };
    su_text settings = {0};
    su_text_printf(&settings,
                   "hidden=[5] envs=1 buffer=2 n_step=2 batch=%d warmup=0 train_every=1 "
                   "target_every=%d lr=%g lr_schedule=constant gamma=%g epsilon=1 reward_scale=2 "
                   "max_grad_norm=10 control_levels=2 scale_inputs=false optimizer=adam %s",
                   DQN_BATCH, TARGET_EVERY, RATE, GAMMA, more);
    plain_learner plain = {0};
    double frozen[PLAIN_SIZE];
    int mixtures[DQN_BATCH + 1] = {0};
    for (int update = 0; update < UPDATES; update++) {
        // An update follows every step but the last.
        const spied_run run = spy_on("dqn", settings.bytes, "", update + 2);
        plain.size = run.actor_size;
        if (update == 0)
            widen(plain.parameters, run.actor_before, plain.size);
        if (update % TARGET_EVERY == 0)
            memcpy(frozen, plain.parameters, sizeof frozen);
        mixtures[follow_dqn_update(&plain, &run, frozen, double_q)]++;
        if (update == UPDATES - 1)
            assert_all_endings(run.log);
        su_task_destroy(run.task);
    }
    assert_true(mixtures[1] > UPDATES / 8 && mixtures[2] > UPDATES / 8);
    su_text_free(&settings);
}

static void dqn_follows_the_reference(void **state) {
    (void)state;
    check_dqn("double_q=true", true);
    check_dqn("double_q=false", false);
    check_dqn("double_q=true engine=blas", true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ppo_reference_agrees_with_jax),
        cmocka_unit_test(ppo_follows_the_reference),
        cmocka_unit_test(the_dqn_reference_agrees_with_jax),
        cmocka_unit_test(dqn_follows_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
