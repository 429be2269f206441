#include "algos/learn/off_policy.h"

#include <string.h>

#include "core/numeric.h"

// A saved policy comes with no critic, and a new one misleads at first. So updates are drawn to the
// saved policy's actions, by a weight that halves in this many of them. Until it first has, that
// policy is also the one that would be saved.
enum { ANCHOR_HALF_LIFE = 4000 };

// A step's record holds the observations before and after it, its action, and any teacher's.
static int record_size(const su_task *task, int action_size, bool is_taught) {
    return 2 * task->type->observation_size + (1 + is_taught) * action_size;
}

static int64_t replay_capacity(const su_off_policy_settings *settings, su_budget budget) {
    return budget.unit == SU_STEPS ? SU_MIN(settings->buffer, budget.amount) : settings->buffer;
}

bool su_off_policy_accepts(const su_plan *plan, int action_size, su_error *error) {
    const su_off_policy_settings *s = plan->settings;
    const double record = record_size(plan->task, action_size, plan->start_from);
    if (!su_check_floats("buffer", (double)replay_capacity(s, plan->budget) * record, error) ||
        !su_check_floats("batch", s->batch * record, error))
        return false;
    // An update is made only while the budget covers another step of every environment.
    const int64_t least = SU_ROUND_UP((int64_t)s->warmup + s->train_every, s->envs) + s->envs;
    const bool in_steps = plan->budget.unit == SU_STEPS;
    const double amount = (double)plan->budget.amount;
    const int64_t episodes = SU_ROUND_UP(plan->budget.amount, s->envs); // ended, or under way
    const double most = in_steps ? amount : (double)episodes * su_task_max_steps(plan->task);
    return most >= (double)least ||
           su_fail_setting(error, "budget",
                           "%.0f %s would train nothing, as a warmup of %d and the first update "
                           "need %.0f steps",
                           amount, in_steps ? "steps" : "episodes", s->warmup, (double)least);
}

// Between the policy's network and the learner's, which may have more outputs after the policy's.
static void copy_network(float *to, const su_shape *to_shape, const float *from,
                         const su_shape *from_shape) {
    const su_layer a = su_shape_layer(to_shape, to_shape->depth - 1),
                   b = su_shape_layer(from_shape, from_shape->depth - 1);
    const size_t outputs = (size_t)SU_MIN(a.outputs, b.outputs);
    memcpy(to, from, (a.weights + outputs * (size_t)a.inputs) * sizeof *to);
    memcpy(to + a.biases, from + b.biases, outputs * sizeof *to);
}

float *su_sample_rows(const su_off_policy *learner, int count) {
    return SU_SCRATCH(learner->training.arena, float,
                      (size_t)count *(size_t)learner->sample.stride);
}

static void create_sample(su_off_policy *self) {
    su_sample *sample = &self->sample;
    sample->count = self->settings->batch;
    // An odd number of cache lines, so that a column does not crowd into a few of the cache's sets.
    sample->stride = (SU_DIVIDE_UP(sample->count, SU_WIDEST_VECTOR) | 1) * SU_WIDEST_VECTOR;
    sample->before = su_sample_rows(self, self->shape.width[0]);
    sample->after = su_sample_rows(self, self->shape.width[0]);
    sample->action = su_sample_rows(self, self->action_size);
    sample->taught = su_sample_rows(self, self->action_size);
    sample->reward = su_sample_rows(self, 1);
    sample->discount = su_sample_rows(self, 1);
    sample->value = su_sample_rows(self, 1);
    sample->loss = su_sample_rows(self, 1);
}

static void allocate(su_off_policy *self, su_descent descent) {
    const su_training *training = &self->training;
    const su_off_policy_settings *s = self->settings;
    su_arena *arena = training->arena;
    const size_t actions = (size_t)self->action_size * (size_t)s->envs;
    self->state = SU_STATE(arena, struct su_off_policy_state, 1);
    self->parameters = SU_STATE(arena, float, su_shape_parameters(&self->shape));
    self->batches = su_thread_batches(training, &self->shape, s->engine);
    self->minibatcher =
        su_minibatcher_create(training, descent, &(su_term){&self->shape, 0}, 1, s->batch);
    self->envs = su_training_envs(training, 0, s->envs);
    self->tally = su_tally_create(arena, s->envs);
    self->scaling = su_scaling_create(arena, self->shape.width[0]);
    self->replay =
        su_replay_create(arena, replay_capacity(s, training->progress->budget), s->envs,
                         record_size(training->task, self->action_size, training->start_from));
    self->actions = SU_STATE(arena, float, actions);
    self->greedy = SU_SCRATCH(arena, float, actions);
    create_sample(self);
    if (training->start_from) {
        self->teacher = SU_SCRATCH(arena, float, su_shape_parameters(&self->policy->shape));
        self->teacher_batch = su_batch_create(arena, &self->policy->shape, s->engine);
    }
}

bool su_off_policy_init(su_off_policy *self, const su_training *training,
                        const su_off_policy_methods *methods, su_policy *policy, int outputs,
                        su_descent descent) {
    if (!policy)
        return false;
    *self =
        (su_off_policy){.training = *training,
                        .settings = training->settings,
                        .methods = methods,
                        .policy = policy,
                        .action_size = su_head_squashes(policy->head) ? policy->control_size : 1,
                        .shape = policy->shape};
    self->shape.width[self->shape.depth] = outputs;
    allocate(self, descent);
    if (training->arena->failed)
        return false;
    self->envs->worker = training->worker;
    self->state->exploring = su_random_split_by_name(&training->random, "exploring");
    self->state->drawing = su_random_split_by_name(&training->random, "drawing");
    self->state->noise = su_random_split_by_name(&training->random, "noise");
    su_random weights = su_random_split_by_name(&training->random, "weights");
    su_init_orthogonal(self->parameters, &self->shape, &weights, 0.01);
    if (training->start_from) {
        su_take_over(policy, self->scaling, training->start_from);
        copy_network(self->teacher, &policy->shape, policy->parameters, &policy->shape);
        copy_network(self->parameters, &self->shape, policy->parameters, &policy->shape);
    }
    for (int steps = 1; steps <= self->settings->hold; steps++)
        self->mean_hold += 1.0 / steps;
    for (int env = 0; env < self->envs->count; env++)
        su_tally_begin(self->tally, env);
    su_progress_declare(training->progress,
                        (const char *const[]){"value", "value_loss", methods->diagnostics[0],
                                              methods->diagnostics[1], NULL});
    return true;
}

const su_policy *su_off_policy_policy(void *learner) {
    const su_off_policy *self = learner;
    su_policy *policy = self->policy;
    const bool is_teachers = self->teacher && self->training.progress->updates < ANCHOR_HALF_LIFE;
    if (is_teachers)
        copy_network(policy->parameters, &policy->shape, self->teacher, &policy->shape);
    else
        copy_network(policy->parameters, &policy->shape, self->parameters, &self->shape);
    if (su_head_squashes(policy->head))
        policy->head = is_teachers ? self->training.start_from->head : SU_HEAD_TANH;
    return policy;
}

static double random_share(const su_off_policy *self) {
    const su_off_policy_settings *s = self->settings;
    const su_progress *progress = self->training.progress;
    if (self->teacher)
        return s->epsilon;
    if (progress->steps < s->warmup)
        return 1;
    const double spent = su_progress_fraction(progress);
    const double early = spent < s->epsilon_fraction ? 1 - spent / s->epsilon_fraction : 0;
    return s->epsilon + (1 - s->epsilon) * early;
}

// Random actions that change on every step cancel out, and never rock a car up a hill. So they are
// held for times with a long tail, as in Dabney et al. (2021), arXiv:2006.01782.
static void choose_actions(su_off_policy *self) {
    const int envs = self->envs->count;
    su_random *random = &self->state->exploring;
    const double share = random_share(self);
    if (share < 1) {
        su_batch *batch = self->batches[0];
        su_observe_into(batch, self->envs, self->policy);
        self->methods->act(self, self->greedy, su_forward(batch, self->parameters, envs),
                           batch->stride);
    }
    const double chance = share / (share + (1 - share) * self->mean_hold);
    const bool is_index = !su_head_squashes(self->policy->head);
    for (int env = 0; env < envs; env++) {
        int *held = &self->state->held[env];
        const bool begins = *held == 0 && su_random_uniform(random) < chance;
        if (begins)
            *held = (int)fmin(1 / su_random_uniform(random), self->settings->hold);
        for (int at = env; at < self->action_size * envs; at += envs)
            if (*held == 0)
                self->actions[at] = self->greedy[at];
            else if (begins)
                self->actions[at] =
                    is_index
                        ? (float)su_random_below(random, (uint32_t)su_shape_outputs(&self->shape))
                        : (float)su_random_between(random, -1, 1);
        *held -= *held > 0;
    }
}

static void take_action(const su_off_policy *self, float *record, int env) {
    const su_policy *policy = self->policy;
    for (int i = 0; i < self->action_size; i++)
        record[i] = self->actions[i * self->envs->count + env];
    if (!su_head_squashes(policy->head)) {
        su_take_action(self->envs, env, policy, (int)record[0]);
        return;
    }
    for (int i = 0; i < self->action_size; i++) {
        const double low = policy->control_low[i], high = policy->control_high[i];
        su_envs_put(self->envs, self->envs->control, i, env,
                    (high + low + record[i] * (high - low)) / 2);
    }
}

static void record_teachers_actions(const su_off_policy *self) {
    su_batch *batch = self->teacher_batch;
    const su_head head = self->training.start_from->head;
    su_observe_into(batch, self->envs, self->policy);
    const float *outputs = su_forward(batch, self->teacher, self->envs->count);
    for (int env = 0; env < self->envs->count; env++, outputs++) {
        float *taught =
            su_replay_record(self->replay, env) + self->replay->record_size - self->action_size;
        if (!su_head_squashes(head))
            *taught =
                (float)su_best_action(outputs, su_shape_outputs(&batch->shape), batch->stride);
        for (int i = 0; su_head_squashes(head) && i < self->action_size; i++) {
            const float output = outputs[i * batch->stride];
            taught[i] = head == SU_HEAD_TANH ? tanhf(output) : su_clip(output, -1, 1);
        }
    }
}

// `side` is 0 before the step, and 1 after it.
static void record_observations(const su_off_policy *self, int side) {
    const int inputs = self->shape.width[0];
    const float *observation = self->envs->observation;
    for (int env = 0; env < self->envs->count; env++) {
        float *kept = su_replay_record(self->replay, env) + side * inputs;
        for (int i = 0; i < inputs; i++)
            kept[i] = observation[i * SU_LANES + env];
    }
}

static void step(su_off_policy *self) {
    su_envs *envs = self->envs;
    su_progress *progress = self->training.progress;
    su_before_steps(&self->training, envs->count);
    if (self->settings->scale_inputs) {
        su_scaling_observe(self->scaling, envs);
        su_scaling_apply(self->scaling, self->policy);
    }
    record_observations(self, 0);
    if (self->teacher)
        record_teachers_actions(self);
    choose_actions(self);
    for (int env = 0; env < envs->count; env++)
        take_action(self, su_replay_record(self->replay, env) + 2 * self->shape.width[0], env);

    su_progress_diverge(progress, su_step_checked(envs));
    progress->steps += envs->count;
    record_observations(self, 1);
    su_scaling_reward(self->scaling, envs, self->settings->gamma);
    const uint64_t ended = envs->terminated | envs->truncated;
    for (int env = 0; env < envs->count; env++) {
        *su_replay_outcome(self->replay, env) = (su_outcome){
            ((const float *)envs->reward)[env], envs->terminated >> env & 1, ended >> env & 1};
        if (ended >> env & 1) {
            su_tally_end(self->tally, progress, env, su_envs_score(envs, env));
            self->state->held[env] = 0;
        }
    }
    su_replay_finish_row(self->replay);
    su_envs_reset(envs, ended);
}

static void draw_sample(su_off_policy *self) {
    const su_off_policy_settings *s = self->settings;
    su_sample *sample = &self->sample;
    const int inputs = self->shape.width[0], stride = sample->stride;
    const float *shift = self->policy->obs_shift, *scale = self->policy->obs_scale;
    sample->reward_factor = s->reward_scale > 0 ? s->reward_scale
                                                : self->methods->return_deviation *
                                                      su_scaling_reward_factor(self->scaling);
    for (int n = 0; n < sample->count; n++) {
        const su_transition drawn =
            su_replay_draw(self->replay, &self->state->drawing, s->n_step, (float)s->gamma);
        for (int i = 0; i < inputs; i++) {
            sample->before[i * stride + n] = (drawn.first[i] - shift[i]) * scale[i];
            sample->after[i * stride + n] = (drawn.last[inputs + i] - shift[i]) * scale[i];
        }
        const float *action = drawn.first + 2 * inputs;
        for (int i = 0; i < self->action_size; i++) {
            sample->action[i * stride + n] = action[i];
            sample->taught[i * stride + n] = action[self->teacher ? self->action_size + i : i];
        }
        sample->reward[n] = (float)(drawn.reward * sample->reward_factor);
        sample->discount[n] = drawn.discount;
    }
}

// Values are logged in the task's own units.
static void log_diagnostics(const su_off_policy *self) {
    const su_sample *sample = &self->sample;
    double value = 0, loss = 0;
    for (int n = 0; n < sample->count; n++) {
        value += sample->value[n];
        loss += sample->loss[n];
    }
    su_progress_log(self->training.progress,
                    (const double[]){value / sample->count / sample->reward_factor,
                                     loss / sample->count, self->diagnostics[0],
                                     self->diagnostics[1]});
}

static void update(su_off_policy *self) {
    su_progress *progress = self->training.progress;
    const double fall =
        su_schedule_factor(self->settings->lr_schedule, su_progress_fraction(progress));
    const double halvings = (double)progress->updates / ANCHOR_HALF_LIFE;
    self->anchor = self->teacher && halvings < 20 ? (float)exp2(-halvings) : 0;
    draw_sample(self);
    if (!self->methods->update(self, self->settings->lr * fall))
        su_progress_diverge(progress, SU_NETWORK_DIVERGED);
    progress->updates++;
    log_diagnostics(self);
}

bool su_off_policy_advance(void *learner) {
    su_off_policy *self = learner;
    const su_off_policy_settings *s = self->settings;
    const su_progress *progress = self->training.progress;
    if (su_progress_left(progress) < (progress->budget.unit == SU_STEPS ? s->envs : 1))
        return false;
    if (progress->updates < (progress->steps - s->warmup) / s->train_every)
        update(self);
    else
        step(self);
    return !progress->diverged;
}

void su_load_inputs(su_batch *batch, int first_input, const su_sample *sample, const float *rows,
                    int count, su_pass pass) {
    for (int i = 0; i < count; i++)
        memcpy(su_batch_input(batch) + (first_input + i) * batch->stride,
               rows + i * sample->stride + pass.first, (size_t)pass.count * sizeof *rows);
}

const float *su_off_policy_forward(const su_off_policy *learner, const float *parameters,
                                   const float *inputs, su_pass pass) {
    su_batch *batch = learner->batches[pass.thread];
    su_load_inputs(batch, 0, &learner->sample, inputs, learner->shape.width[0], pass);
    return su_forward(batch, parameters, pass.count);
}

typedef struct {
    su_add_gradient *add;
    void *context;
} loss_by_passes;

static void add_pass(void *context, float *gradient, int term, int first, int count, int thread) {
    (void)term;
    const loss_by_passes *loss = context;
    loss->add(loss->context, gradient, (su_pass){first, count, thread});
}

bool su_off_policy_descend(const su_off_policy *learner, su_minibatcher *minibatcher,
                           float *parameters, su_add_gradient *add, void *context, double rate,
                           double max_norm) {
    const su_loss loss = {add_pass, &(loss_by_passes){add, context}, 1,
                          learner->batches[0]->stride};
    return su_minibatch_step(minibatcher, parameters, &loss, learner->sample.count, rate, max_norm);
}
