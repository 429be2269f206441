#include "algos/learn/ppo_settings.h"

#include "algos/task_policy.h"

static const char *const head_names[] = {"auto", "categorical", "gaussian", "each", NULL};

su_head su_ppo_head(const su_task *task, const su_ppo_settings *settings, const su_policy *saved) {
    su_ppo_head_choice choice = settings->head;
    if (saved &&
        (choice == SU_PPO_AUTO || (choice == SU_PPO_GAUSSIAN && su_head_squashes(saved->head))))
        return saved->head;
    if (choice == SU_PPO_AUTO)
        choice = su_on_continuous_controls.holds(NULL, task) ? SU_PPO_GAUSSIAN : SU_PPO_EACH;
    if (choice == SU_PPO_GAUSSIAN)
        return SU_HEAD_CLIP;
    return choice == SU_PPO_EACH && task->type->control_size > 1 ? SU_HEAD_CHOICES : SU_HEAD_ARGMAX;
}

static bool is_gaussian(const void *settings, const su_task *task) {
    return su_head_squashes(su_ppo_head(task, settings, NULL));
}

static bool has_levels(const void *settings, const su_task *task) {
    return !is_gaussian(settings, task) && su_on_continuous_controls.holds(NULL, task);
}

static bool has_entropy(const void *settings, const su_task *task) {
    (void)task;
    return ((const su_ppo_settings *)settings)->entropy > 0;
}

static bool reuses_samples(const void *values, const su_task *task) {
    (void)task;
    const su_ppo_settings *settings = values;
    return settings->epochs > 1 || settings->minibatches > 1;
}

static const su_proviso with_gaussian = {is_gaussian, "with a Gaussian head"},
                        with_levels = {has_levels,
                                       "with head: categorical or each, on continuous controls"},
                        with_entropy = {has_entropy, "with an entropy bonus"},
                        with_reuse = {reuses_samples, "with more than one update on a rollout"};

#define EXPERIENCE(kind, field, value, low, high, ...)                                             \
    {                                                                                              \
        .name = #field, .type = (kind), .offset = offsetof(su_ppo_settings, experience.field),     \
        .initial = (value), .min = (low), .max = (high), .help = __VA_ARGS__                       \
    }

const su_setting su_ppo_settings_table[] = {
    SU_NETWORK_SETTINGS("[64, 64]", "tanh"),
    EXPERIENCE(SU_SETTING_COUNT, envs, "64", 1, 1 << 16, "Environments stepped side by side",
               .search = "[16, 32, 64]", .known_as = "n_envs num_envs"),
    EXPERIENCE(SU_SETTING_COUNT, rollout, "32", 1, 1 << 14,
               "Steps in each environment between updates", .known_as = "n_steps num_steps"),
    SU_COUNT(su_ppo_settings, epochs, "4", 1, 1000, "Passes over each rollout",
             .search = "[2, 4, 8]", .known_as = "n_epochs update_epochs"),
    SU_COUNT(su_ppo_settings, minibatches, "8", 1, 1 << 20,
             "Steps in each pass, so a minibatch is envs * rollout / minibatches samples",
             .known_as = "num_minibatches nminibatches batch_size minibatch_size"),
    SU_REAL(su_ppo_settings, lr, "0.003", 0, 1e30, "Adam's rate", .search = "{log: [3e-4, 2e-2]}",
            .known_as = "learning_rate"),
    SU_SCHEDULE_SETTING(su_ppo_settings, "linear", ),
    EXPERIENCE(SU_SETTING_REAL, gamma, "0.99", 0, 1, "Discount a step", SU_GAMMA_EXTRAS),
    SU_REAL(su_ppo_settings, gae_lambda, "0.9", 0, 1, "Weight of later TD errors in an advantage",
            .search = "{uniform: [0.7, 0.99]}", .known_as = "lam lambda"),
    SU_REAL(su_ppo_settings, clip, "0.2", 0, 1e6,
            "How far a probability ratio may gain from leaving 1", .applies = &with_reuse,
            .known_as = "clip_range clip_coef clip_eps"),
    SU_REAL(su_ppo_settings, entropy, "0.01", 0, 100, "Weight of the entropy bonus",
            .search = "{log: [1e-3, 0.1]}", .known_as = "ent_coef entropy_coeff"),
    SU_CHOICE(su_ppo_settings, entropy_schedule, "constant", su_schedule_names,
              "How that weight falls to 0 over the budget", .applies = &with_entropy),
    SU_REAL(su_ppo_settings, value_weight, "0.5", 0, 1000, "Weight of the critic's squared error",
            .known_as = "vf_coef"),
    SU_REAL(su_ppo_settings, max_grad_norm, "0.5", 1e-9, 1e30,
            "A longer gradient is scaled down to this"),
    SU_FLAG(su_ppo_settings, normalize_advantages, "true",
            "Give each rollout's advantages mean 0 and deviation 1",
            .known_as = "normalize_advantage norm_adv"),
    EXPERIENCE(SU_SETTING_FLAG, normalize_observations, "true", 0, 1,
               SU_NORMALIZE_OBSERVATIONS_HELP),
    EXPERIENCE(SU_SETTING_FLAG, normalize_rewards, "true", 0, 1, SU_NORMALIZE_REWARDS_HELP),
    SU_REAL(su_ppo_settings, reward_scale, "1", 1e-9, 1e9, "A further factor on rewards"),
    SU_CHOICE(su_ppo_settings, head, "auto", head_names,
              "A softmax over all actions, a Gaussian, or a softmax for each control; auto is each "
              "on a discrete task"),
    SU_CONTROL_LEVELS_ROW(su_ppo_settings, "9", &with_levels),
    SU_REAL(su_ppo_settings, initial_std, "1", 1e-6, 100,
            "First deviation of a Gaussian head, whose controls span -1 to 1; a third of it with "
            "start_from",
            .applies = &with_gaussian, .known_as = "log_std_init"),
    SU_DESCENT_SETTING(su_ppo_settings, "adam"),
    SU_ENGINE_SETTING(su_ppo_settings),
    {0},
};

bool su_ppo_accepts(const su_plan *plan, su_error *error) {
    const su_ppo_settings *settings = plan->settings;
    const su_task_type *type = plan->task->type;
    const int envs = settings->experience.envs;
    const double samples = (double)envs * settings->experience.rollout;
    if (settings->minibatches > samples)
        return su_fail_setting(error, "minibatches",
                               "%d is more than the %.0f samples of envs times rollout",
                               settings->minibatches, samples);
    if (plan->budget.unit == SU_STEPS && plan->budget.amount < envs)
        return su_fail_setting(error, "budget",
                               "%d steps would train nothing, as each of the %d envs needs one",
                               (int)plan->budget.amount, envs);
    const int sample_size = SU_ACTION + type->control_size + type->observation_size;
    return su_check_floats("envs", samples * sample_size, error) &&
           su_check_head(plan, su_ppo_head(plan->task, settings, plan->start_from),
                         settings->control_levels, error);
}
