// A one-step TD actor-critic: separate networks, one update a step, and no replay. Settings give
// that of Pan (2019), https://www.henrypan.com/blog/2019-12-03-acrobot/. The defaults add the
// scaling, the critic's layer norm and the entropy bonus of Elsayed, Vasan and Mahmood (2024), with
// steps that are factored and exploration that lasts.
#include "algos/learn/learning.h"
#include "algos/scaling.h"
#include "algos/task_policy.h"
#include "core/numeric.h"
#include "nn/online.h"

typedef enum { FACTORED, ADAM } descent_choice;
static const char *const descent_names[] = {"factored", "adam", NULL};

typedef enum { UNIFORM, NORMAL } weights_choice;
static const char *const weights_names[] = {"uniform", "normal", NULL};

typedef enum { EACH_CONTROL, GRID } head_choice;
static const char *const head_names[] = {"each", "grid", NULL};

typedef struct {
    su_network_settings network;
    double actor_lr, critic_lr, actor_warmup, gamma, entropy, noise_steps;
    su_schedule lr_schedule;
    descent_choice optimizer;
    weights_choice initial_weights;
    head_choice head;
    bool critic_norm, normalize_observations, normalize_rewards, bootstrap_at_goal;
    int control_levels;
    su_engine engine;
} actor_critic_settings;

static bool can_use_blas(const void *values, const su_task *task) {
    (void)task;
    const actor_critic_settings *settings = values;
    return settings->optimizer == ADAM && !settings->critic_norm;
}

static bool has_several_controls(const void *values, const su_task *task) {
    (void)values;
    return task->type->control_size > 1;
}

static const su_proviso with_plain_adam = {can_use_blas,
                                           "with optimizer: adam and critic_norm: false"},
                        on_several_controls = {has_several_controls,
                                               "to a task with several controls"};

static const su_setting settings_table[] = {
    SU_NETWORK_SETTINGS("[64, 64]", "relu"),
    SU_REAL(actor_critic_settings, actor_lr, "7e-4", 0, 1e30, "The actor's rate",
            .search = "{log: [1e-4, 3e-3]}", .known_as = "learning_rate policy_lr"),
    SU_REAL(actor_critic_settings, critic_lr, "2e-3", 0, 1e30, "The critic's rate",
            .search = "{log: [3e-4, 1e-2]}", .known_as = "q_lr value_lr"),
    SU_SCHEDULE_SETTING(actor_critic_settings, "linear", .earlier = "constant"),
    SU_REAL(actor_critic_settings, actor_warmup, "0.1", 0, 1,
            "Share of the budget over which the actor's rate rises from 0", .earlier = "0"),
    SU_REAL(actor_critic_settings, gamma, "0.99", 0, 1, "Discount a step", SU_GAMMA_EXTRAS),
    SU_REAL(actor_critic_settings, entropy, "0.5", 0, 100,
            "Weight of the entropy bonus, in sizes of the TD error", .earlier = "0",
            .search = "{log: [0.05, 2]}", .known_as = "ent_coef entropy_coeff"),
    SU_REAL(actor_critic_settings, noise_steps, "16", 1, 1e6,
            "Steps that the random number behind an action lasts at first, on average",
            .earlier = "1", .search = "{log: [1, 64]}"),
    SU_CHOICE(actor_critic_settings, optimizer, "factored", descent_names,
              "Steps scaled for each unit and each input, or Adam's for each weight",
              .earlier = "adam"),
    SU_CHOICE(actor_critic_settings, initial_weights, "uniform", weights_names,
              "Uniform within 1/sqrt(inputs); or Pan's, normal with a deviation and biases of 0.1",
              .earlier = "normal"),
    SU_FLAG(actor_critic_settings, critic_norm, "true",
            "A layer norm before each of the critic's activations", .earlier = "false"),
    SU_FLAG(actor_critic_settings, normalize_observations, "true", SU_NORMALIZE_OBSERVATIONS_HELP,
            .earlier = "false"),
    SU_FLAG(actor_critic_settings, normalize_rewards, "true", SU_NORMALIZE_REWARDS_HELP,
            .earlier = "false"),
    SU_FLAG(actor_critic_settings, bootstrap_at_goal, "false",
            "Value a terminal state by the critic, as Pan's code does, and not as 0"),
    SU_CHOICE(actor_critic_settings, head, "each", head_names,
              "A softmax for each control, or one over all their combinations", .earlier = "grid",
              .applies = &on_several_controls),
    SU_CONTROL_LEVELS_SETTING(actor_critic_settings, "3"),
    SU_ENGINE_SETTING(actor_critic_settings, .applies = &with_plain_adam),
    {0},
};

static const double PANS_DEVIATION = 0.1, PANS_BIAS = 0.1;

// The scaling follows its statistics on each of the first steps, and then at intervals.
enum { FIRST_STEPS = 1024, STEPS_A_SCALING = 32 };

enum { SETTLING_STEPS = 100000 }; // see su_settling_factor

// One advance takes about this many nanoseconds, of which a parameter takes about one a step.
static const double ADVANCE_COST = 1e7;

typedef struct {
    su_random random;
    float reward_factor;
    float units[]; // [choices]: the random numbers behind the action
} learner_state;

// An action is one choice, or one for each control.
typedef struct {
    const actor_critic_settings *settings;
    su_training training;
    learner_state *state;
    su_envs *env;
    su_policy *policy; // holds the actor's parameters
    su_scaling *scaling;
    su_online *actor, *critic;
    int choices, most_options, stride;
    int *chosen;                                   // [choices]
    float *logits, *probability, *log_probability; // [most_options][stride]: a choice is a column
} actor_critic;

static su_head head_on(const su_task *task, const actor_critic_settings *settings) {
    return settings->head == EACH_CONTROL && task->type->control_size > 1 ? SU_HEAD_CHOICES
                                                                          : SU_HEAD_ARGMAX;
}

static bool accepts(const su_plan *plan, su_error *error) {
    const actor_critic_settings *settings = plan->settings;
    return su_check_head(plan, head_on(plan->task, settings), settings->control_levels, error);
}

static void create_head(actor_critic *self, su_arena *arena) {
    const su_policy *policy = self->policy;
    self->choices = su_action_size(policy);
    self->stride = SU_ROUND_UP(self->choices, SU_WIDEST_VECTOR);
    for (int i = 0; i < self->choices; i++)
        self->most_options = SU_MAX(self->most_options, su_options(self->policy, i));
    const size_t size = (size_t)self->most_options * (size_t)self->stride;
    self->chosen = SU_SCRATCH(arena, int, (size_t)self->choices);
    self->logits = SU_SCRATCH(arena, float, size);
    self->probability = SU_SCRATCH(arena, float, size);
    self->log_probability = SU_SCRATCH(arena, float, size);
    for (size_t i = 0; self->logits && i < size; i++)
        self->logits[i] = -1e30F; // for the options that a choice lacks
}

static su_online *create_network(const actor_critic *self, const su_shape *shape,
                                 float *parameters) {
    const actor_critic_settings *settings = self->settings;
    su_arena *arena = self->training.arena;
    if (settings->initial_weights == UNIFORM)
        su_init_uniform(parameters, shape, &self->state->random);
    else
        su_init_normal(parameters, shape, &self->state->random, PANS_DEVIATION, PANS_BIAS);
    if (settings->optimizer == FACTORED)
        return su_online_create_factored(arena, shape, parameters);
    return su_online_create(arena, shape, parameters,
                            settings->critic_norm ? SU_ENGINE_FUSED : settings->engine);
}

static void *create(const su_training *training) {
    const actor_critic_settings *settings = training->settings;
    const su_task *task = training->task;
    su_arena *arena = training->arena;
    actor_critic self = {.settings = settings, .training = *training};
    self.policy = su_task_policy(arena, task, &settings->network, head_on(task, settings),
                                 settings->control_levels);
    if (!self.policy)
        return NULL;
    create_head(&self, arena);
    const su_shape critic_shape = su_task_shape(task, &settings->network, 1);
    float *critic_parameters = SU_STATE(arena, float, su_shape_parameters(&critic_shape));
    self.state =
        su_arena_state(arena, 1, sizeof *self.state + (size_t)self.choices * sizeof(float));
    self.scaling = su_scaling_create(arena, task->type->observation_size);
    self.env = su_training_envs(training, 0, 1);
    if (arena->failed)
        return NULL;
    *self.state = (learner_state){su_random_split_by_name(&training->random, "learner"), 1};
    self.actor = create_network(&self, &self.policy->shape, self.policy->parameters);
    self.critic = create_network(&self, &critic_shape, critic_parameters);
    if (arena->failed)
        return NULL;
    self.critic->normalizes = settings->critic_norm;
    if (training->start_from)
        su_take_over(self.policy, self.scaling, training->start_from);
    su_progress_declare(training->progress,
                        (const char *const[]){"entropy", "value_loss", "value", NULL});
    return su_arena_copy(arena, &self, sizeof self);
}

static void observe(float *input, const actor_critic *self) {
    const float *observation = self->env->observation;
    const su_policy *policy = self->policy;
    for (int i = 0; i < policy->shape.width[0]; i++)
        input[i] = (observation[i * SU_LANES] - policy->obs_shift[i]) * policy->obs_scale[i];
}

// Noise that is new on every step averages out in a slow plant, so the random number behind an
// action is kept for a while, which shrinks to one step over the budget.
static float draw_unit(actor_critic *self, int choice, double spent) {
    learner_state *state = self->state;
    const double lasts = 1 + (self->settings->noise_steps - 1) * (1 - spent);
    const double unit = su_random_uniform(&state->random);
    if (su_envs_steps(self->env, 0) == 0)
        state->units[choice] = (float)unit;
    else if (unit * lasts < 1)
        state->units[choice] = (float)(unit * lasts);
    return state->units[choice];
}

static void act(actor_critic *self, double spent) {
    observe(su_online_input(self->actor), self);
    const float *logits = su_online_forward(self->actor);
    for (int choice = 0; choice < self->choices; choice++)
        for (int i = 0; i < su_options(self->policy, choice); i++)
            self->logits[i * self->stride + choice] = *logits++;
    su_softmax(self->probability, self->log_probability, self->logits, self->most_options,
               self->stride, self->choices);
    for (int choice = 0, first = 0; choice < self->choices; choice++) {
        const int options = su_options(self->policy, choice);
        self->chosen[choice] = su_draw_action(self->probability + choice, options, self->stride,
                                              draw_unit(self, choice, spent));
        su_take_option(self->env, 0, self->policy, choice, first + self->chosen[choice]);
        first += options;
    }
}

// δ = r + γV(s′) − V(s)
static float td_error(float *value, actor_critic *self) {
    const su_envs *env = self->env;
    for (int i = 0; i < self->policy->shape.width[0]; i++)
        su_online_input(self->critic)[i] = su_online_input(self->actor)[i];
    observe(su_online_second_input(self->critic), self);
    const float *next_value;
    *value = *su_online_forward_both(self->critic, &next_value);
    float target = self->state->reward_factor * *(const float *)env->reward;
    if (!env->terminated || self->settings->bootstrap_at_goal)
        target += (float)self->settings->gamma * *next_value;
    return target - *value;
}

// The actor descends −δ·log π(a|s) − entropy·|δ|·H(π). Returns H.
static float differentiate_actor(const actor_critic *self, float delta) {
    const float bonus = (float)self->settings->entropy * fabsf(delta);
    float *gradient = su_online_output_gradient(self->actor), total = 0;
    for (int choice = 0; choice < self->choices; choice++) {
        const float *p = self->probability + choice, *log_p = self->log_probability + choice;
        const int end = su_options(self->policy, choice) * self->stride,
                  chosen = self->chosen[choice] * self->stride;
        float entropy = 0;
        for (int i = 0; i < end; i += self->stride)
            entropy -= p[i] * log_p[i];
        for (int i = 0; i < end; i += self->stride)
            *gradient++ =
                delta * (p[i] - (float)(i == chosen)) + bonus * p[i] * (log_p[i] + entropy);
        total += entropy;
    }
    return total;
}

// Of its rate. An actor that moved before the critic knew anything would only drift.
static double actor_share(const actor_critic *self, double spent) {
    const double warmup = self->settings->actor_warmup;
    return (spent < warmup ? spent / warmup : 1) *
           su_settling_factor(&self->training, SETTLING_STEPS);
}

// The critic descends δ², with V(s′) held constant.
static void learn(actor_critic *self, double spent) {
    const actor_critic_settings *settings = self->settings;
    su_progress *progress = self->training.progress;
    float value;
    const float delta = td_error(&value, self), entropy = differentiate_actor(self, delta);
    *su_online_output_gradient(self->critic) = -2 * delta;
    if (!isfinite(delta * delta * entropy))
        su_progress_diverge(progress, SU_NETWORK_DIVERGED);
    const double factor = su_schedule_factor(settings->lr_schedule, spent);
    su_online_learn(self->critic, settings->critic_lr * factor);
    su_online_learn(self->actor, settings->actor_lr * factor * actor_share(self, spent));
    progress->updates++;
    su_progress_log(progress,
                    (const double[]){entropy, delta * delta, value / self->state->reward_factor});
}

static void step(actor_critic *self) {
    const actor_critic_settings *settings = self->settings;
    su_progress *progress = self->training.progress;
    su_envs *env = self->env;
    const double spent = su_progress_fraction(progress);
    su_before_steps(&self->training, 1);
    if (settings->normalize_observations) {
        su_scaling_observe(self->scaling, env);
        if (progress->steps < FIRST_STEPS || progress->steps % STEPS_A_SCALING == 0)
            su_scaling_apply(self->scaling, self->policy);
    }
    act(self, spent);
    su_progress_diverge(progress, su_step_checked(env));
    progress->steps++;
    if (settings->normalize_rewards) {
        su_scaling_reward(self->scaling, env, settings->gamma);
        self->state->reward_factor = (float)su_scaling_reward_factor(self->scaling);
    }
    learn(self, spent);
    if (env->terminated | env->truncated) {
        su_progress_record(progress, su_envs_score(env, 0), 1);
        su_envs_reset(env, 1);
    }
}

static bool advance(void *learner) {
    actor_critic *self = learner;
    const su_progress *progress = self->training.progress;
    const double step_cost = (double)su_shape_parameters(&self->policy->shape) + 1000 +
                             self->training.task->type->step_cost;
    for (int steps = 1 + (int)(ADVANCE_COST / step_cost); steps > 0; steps--) {
        if (su_progress_left(progress) <= 0 || progress->diverged)
            return false;
        step(self);
    }
    return true;
}

static const su_policy *policy(void *learner) {
    return ((actor_critic *)learner)->policy;
}

const su_algorithm su_actor_critic = {
    .name = "actor-critic",
    .summary = "A one-step TD actor-critic, with an update on every step and no replay",
    .settings = settings_table,
    .settings_size = sizeof(actor_critic_settings),
    .budget = {SU_STEPS, 200000},
    .accepts = accepts,
    .learner = &(const su_learner){create, advance, policy},
};
