// The one-step TD actor-critic of Pan (2019), https://www.henrypan.com/blog/2019-12-03-acrobot/.
// The defaults depart from his: a longer horizon, a slower critic, and no value past the goal.
#include "algos/learn/learning.h"
#include "algos/task_policy.h"
#include "core/numeric.h"
#include "nn/online.h"

typedef struct {
    su_network_settings network;
    double actor_lr, critic_lr, gamma;
    bool bootstrap_at_goal;
    int control_levels;
    su_engine engine;
} actor_critic_settings;

static const su_setting settings_table[] = {
    SU_NETWORK_SETTINGS("[128, 64]", "relu"),
    SU_REAL(actor_critic_settings, actor_lr, "1e-4", 0, 1e30, "Adam's rate for the actor"),
    SU_REAL(actor_critic_settings, critic_lr, "1e-3", 0, 1e30, "Adam's rate for the critic"),
    SU_REAL(actor_critic_settings, gamma, "0.99", 0, 1, "Discount a step"),
    SU_FLAG(actor_critic_settings, bootstrap_at_goal, "false",
            "Value a terminal state by the critic, as Pan's code does, and not as 0"),
    SU_CONTROL_LEVELS_SETTING(actor_critic_settings, "3"),
    SU_ENGINE_SETTING(actor_critic_settings),
    {0},
};

static const double INITIAL_DEVIATION = 0.1, INITIAL_BIAS = 0.1;

// One advance updates about this many parameters. The softmax wants its rows this far apart.
enum { UPDATES_PER_ADVANCE = 1 << 23, SOFTMAX_STRIDE = SU_WIDEST_VECTOR };

typedef struct {
    const actor_critic_settings *settings;
    su_training training;
    su_progress *progress;
    su_random *random;
    su_envs *env;
    su_policy *policy; // holds the actor's parameters
    su_online *actor, *critic;
    float *logits, *probability, *log_probability; // [actions][SOFTMAX_STRIDE]
} actor_critic;

static bool accepts(const su_plan *plan, su_error *error) {
    const actor_critic_settings *settings = plan->settings;
    const su_task *task = plan->task;
    return su_check_discrete_policy(task, &settings->network, settings->control_levels, error);
}

static void *create(const su_training *training) {
    const actor_critic_settings *settings = training->settings;
    su_arena *arena = training->arena;
    actor_critic self = {
        .settings = settings, .training = *training, .progress = training->progress};
    self.policy =
        su_discrete_policy(arena, training->task, &settings->network, settings->control_levels);
    if (!self.policy)
        return NULL;
    const su_shape critic_shape = su_task_shape(training->task, &settings->network, 1);
    float *critic_parameters = SU_STATE(arena, float, su_shape_parameters(&critic_shape));
    self.actor =
        su_online_create(arena, &self.policy->shape, self.policy->parameters, settings->engine);
    self.critic = su_online_create(arena, &critic_shape, critic_parameters, settings->engine);
    self.env = su_training_envs(training, 0, 1);
    self.random = SU_STATE(arena, su_random, 1);
    const size_t softmax_size = (size_t)su_shape_outputs(&self.policy->shape) * SOFTMAX_STRIDE;
    self.logits = SU_SCRATCH(arena, float, softmax_size);
    self.probability = SU_SCRATCH(arena, float, softmax_size);
    self.log_probability = SU_SCRATCH(arena, float, softmax_size);
    if (arena->failed)
        return NULL;
    *self.random = su_random_split_by_name(&training->random, "learner");
    su_init_normal(self.policy->parameters, &self.policy->shape, self.random, INITIAL_DEVIATION,
                   INITIAL_BIAS);
    su_init_normal(critic_parameters, &critic_shape, self.random, INITIAL_DEVIATION, INITIAL_BIAS);
    return su_arena_copy(arena, &self, sizeof self);
}

static const float *forward(su_online *network, const float *observation, int stride) {
    for (int i = 0; i < network->shape.width[0]; i++)
        su_online_input(network)[i] = observation[i * stride];
    return su_online_forward(network);
}

static int choose_action(actor_critic *self) {
    const int actions = su_shape_outputs(&self->policy->shape);
    const float *logits = forward(self->actor, self->env->observation, SU_LANES);
    for (int i = 0; i < actions; i++)
        self->logits[i * SOFTMAX_STRIDE] = logits[i];
    su_softmax(self->probability, self->log_probability, self->logits, actions, SOFTMAX_STRIDE, 1);
    return su_draw_action(self->probability, actions, SOFTMAX_STRIDE,
                          (float)su_random_uniform(self->random));
}

// δ = r + γV(s′) − V(s). V(s) comes last, as the critic learns from its latest pass.
static float td_error(actor_critic *self) {
    const su_envs *env = self->env;
    float target = *(const float *)env->reward;
    if (!env->terminated || self->settings->bootstrap_at_goal)
        target += (float)self->settings->gamma * *forward(self->critic, env->observation, SU_LANES);
    return target - *forward(self->critic, su_online_input(self->actor), 1);
}

// The critic descends δ², with V(s′) held constant, and the actor −δ·log π(a|s).
static void learn(actor_critic *self, int action, float delta) {
    *su_online_output_gradient(self->critic) = -2 * delta;
    su_online_learn(self->critic, self->settings->critic_lr);
    float *gradient = su_online_output_gradient(self->actor);
    for (int i = 0; i < su_shape_outputs(&self->policy->shape); i++)
        gradient[i] = delta * (self->probability[i * SOFTMAX_STRIDE] - (float)(i == action));
    su_online_learn(self->actor, self->settings->actor_lr);
}

static void step(actor_critic *self) {
    su_envs *env = self->env;
    const int action = choose_action(self);
    su_take_action(env, 0, self->policy, action);
    su_progress_diverge(self->progress, su_step_checked(env));
    self->progress->steps++;

    const float delta = td_error(self);
    if (!isfinite(delta * delta * self->probability[0]))
        su_progress_diverge(self->progress, SU_NETWORK_DIVERGED);
    learn(self, action, delta);
    self->progress->updates++;
    if (env->terminated | env->truncated) {
        su_progress_record(self->progress, su_envs_score(env, 0), 1);
        su_envs_reset(env, 1);
    }
}

static bool advance(void *learner) {
    actor_critic *self = learner;
    const size_t steps = SU_DIVIDE_UP(UPDATES_PER_ADVANCE, self->actor->adam->size + 1000);
    for (size_t i = 0; i < steps; i++) {
        if (su_progress_left(self->progress) <= 0 || self->progress->diverged)
            return false;
        su_before_steps(&self->training, 1);
        step(self);
    }
    return true;
}

static const su_policy *policy(void *learner) {
    return ((actor_critic *)learner)->policy;
}

const su_algorithm su_actor_critic = {
    .name = "actor-critic",
    .summary = "Pan's one-step TD actor-critic, with an Adam update on every step",
    .settings = settings_table,
    .settings_size = sizeof(actor_critic_settings),
    .budget = {SU_EPISODES, 1000},
    .accepts = accepts,
    .learner = &(const su_learner){create, advance, policy},
};
