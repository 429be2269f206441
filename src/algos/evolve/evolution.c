#include "algos/evolve/evolution.h"

#include <string.h>

#include "algos/evolve/ranking.h"
#include "algos/task_policy.h"
#include "core/numeric.h"
#include "eval/episodes.h"

const char *const su_precision_names[] = {"auto", "float32", "float64", NULL};

// A pack is large enough with this many episodes a generation, or this many floats of genes.
enum { FULL_PACK_EPISODES = 512, FULL_PACK_FLOATS = 1 << 18 };

// One advance does at most about this many multiply-adds a run, so that a stop is prompt.
static const double WORK_PER_ADVANCE = 5e8, WORK_PER_PHYSICS_STEP = 200;

typedef struct {
    su_random starts;
    int64_t generation;
    int scored; // candidates of this generation
} evolution_state;

struct su_evolution {
    su_training training;
    const su_optimizer_methods *methods;
    void *optimizer;
    size_t genes;
    int population, starts;
    int batch; // the most candidates that one advance scores
    evolution_state *state;
    float *candidates; // [population][genes]
    double *fitness;   // [population]
    float *fittest;    // [genes]
    su_policy *policy;
};

struct su_evolution_pack {
    su_evolution *const *runs;
    int count;
    int *taken; // [count]: candidates in the present advance
    su_player *player;
    su_episode *episodes;
};

int su_evolution_starts(const void *settings, const su_task *task) {
    return su_task_is_deterministic(task) ? 1 : ((const su_evolution_settings *)settings)->starts;
}

bool su_evolution_accepts(const su_plan *plan, int population, su_error *error) {
    const char *blamed = plan->task ? "hidden" : "genes";
    su_error cause;
    return su_check_floats(blamed, population * (double)plan->genes, &cause) ||
           su_fail_setting(error, blamed, "%d candidates of %zu genes: %s", population, plan->genes,
                           su_error_cause(&cause));
}

static su_precision precision_on(const su_task *task, const su_evolution_settings *settings) {
    if (settings->precision == SU_PRECISION_AUTO)
        return su_task_is_deterministic(task) ? SU_FLOAT64 : SU_FLOAT32;
    return settings->precision == SU_PRECISION_FLOAT32 ? SU_FLOAT32 : SU_FLOAT64;
}

int su_evolution_pack_size(const su_algorithm *algorithm, const void *settings,
                           const su_task *task) {
    const su_shape shape = su_task_shape(task, settings, task->type->control_size);
    const size_t genes = su_shape_parameters(&shape);
    const size_t population = (size_t)algorithm->optimizer->population(settings, genes);
    const size_t episodes = population * (size_t)su_evolution_starts(settings, task);
    return (int)SU_MIN(SU_DIVIDE_UP(FULL_PACK_EPISODES, episodes),
                       SU_DIVIDE_UP(FULL_PACK_FLOATS, population * genes));
}

su_evolution *su_evolution_create(const su_algorithm *algorithm, const su_training *training) {
    const su_evolution_settings *settings = training->settings;
    const su_task *task = training->task;
    su_arena *arena = training->arena;
    su_evolution run = {.training = *training, .methods = algorithm->optimizer};
    run.policy = su_continuous_policy(arena, task, &settings->network, SU_HEAD_TANH);
    if (!run.policy)
        return NULL;
    su_scale_inputs(run.policy, task, settings->input_gain);
    run.genes = su_shape_parameters(&run.policy->shape);
    run.population = run.methods->population(settings, run.genes);
    run.starts = su_evolution_starts(settings, task);
    const double work = ((double)run.genes + WORK_PER_PHYSICS_STEP) * su_task_max_steps(task);
    const double episodes = fmax(WORK_PER_ADVANCE / work, SU_LANES);
    run.batch = (int)SU_CLAMP(episodes / run.starts, 1, run.population);

    const size_t floats = (size_t)run.population * run.genes;
    run.state = SU_STATE(arena, evolution_state, 1);
    run.candidates = SU_STATE(arena, float, floats);
    run.fitness = SU_STATE(arena, double, (size_t)run.population);
    run.fittest = SU_STATE(arena, float, run.genes);
    run.optimizer = run.methods->create(arena, settings, run.genes,
                                        su_random_split_by_name(&training->random, "search"));
    if (arena->failed)
        return NULL;
    training->progress->keeps_best = true;
    run.state->starts = su_random_split_by_name(&training->random, "starts");
    run.methods->ask(run.optimizer, run.candidates);
    memcpy(run.fittest, run.candidates, run.genes * sizeof *run.fittest);
    return su_arena_copy(arena, &run, sizeof run);
}

su_evolution_pack *su_evolution_pack_create(su_arena *arena, su_evolution *const *runs, int count) {
    const su_evolution *first = runs[0];
    const su_training *training = &first->training;
    su_evolution_pack pack = {.runs = runs, .count = count};
    pack.taken = SU_SCRATCH(arena, int, (size_t)count);
    pack.episodes =
        SU_SCRATCH(arena, su_episode, (size_t)count * (size_t)first->batch * (size_t)first->starts);
    pack.player = su_player_create(arena, first->policy, true, training->task,
                                   precision_on(training->task, training->settings), SU_TRAINING,
                                   training->worker);
    return arena->failed ? NULL : su_arena_copy(arena, &pack, sizeof pack);
}

// How many candidates come next: no more than the budget is sure to cover, but one at the least.
static int affordable_candidates(const su_evolution *run) {
    const su_progress *progress = run->training.progress;
    const int64_t episode_cost =
        progress->budget.unit == SU_STEPS ? su_task_max_steps(run->training.task) : 1;
    const int64_t covered = su_progress_left(progress) / (episode_cost * run->starts);
    return (int)SU_CLAMP(covered, progress->scored == 0,
                         SU_MIN(run->batch, run->population - run->state->scored));
}

static su_episode *list_episodes(su_episode *episodes, const su_evolution *run, int candidates) {
    const su_random starts = su_random_split(&run->state->starts, (uint64_t)run->state->generation);
    const float *genes = run->candidates + (size_t)run->state->scored * run->genes;
    su_episode *episode = episodes;
    for (int i = 0; i < candidates; i++, genes += run->genes)
        for (int start = 0; start < run->starts; start++, episode++) {
            episode->genes = genes;
            episode->random =
                i == 0 ? su_random_split(&starts, (uint64_t)start) : episodes[start].random;
        }
    return episode;
}

static const su_episode *collect_scores(su_evolution *run, const su_episode *episode,
                                        int candidates) {
    su_progress *progress = run->training.progress;
    for (int i = 0; i < candidates; i++) {
        const float *genes = episode->genes;
        double sum = 0;
        int64_t steps = 0;
        for (int start = 0; start < run->starts; start++, episode++) {
            sum += episode->score;
            steps += episode->steps;
        }
        su_before_steps(&run->training, steps);
        progress->steps += steps;
        const double fitness = run->fitness[run->state->scored++] = sum / run->starts;
        if (su_is_fitter(fitness, su_progress_score(progress)))
            memcpy(run->fittest, genes, run->genes * sizeof *genes);
        su_progress_record(progress, fitness, run->starts);
    }
    return episode;
}

static void begin_next_generation(su_evolution *run) {
    run->methods->tell(run->optimizer, run->candidates, run->fitness);
    run->methods->ask(run->optimizer, run->candidates);
    run->state->generation++;
    run->state->scored = 0;
}

bool su_evolution_advance(su_evolution_pack *pack) {
    su_episode *end = pack->episodes;
    for (int i = 0; i < pack->count; i++) {
        pack->taken[i] = affordable_candidates(pack->runs[i]);
        end = list_episodes(end, pack->runs[i], pack->taken[i]);
    }
    su_play(pack->player, pack->episodes, (size_t)(end - pack->episodes));

    const su_episode *played = pack->episodes;
    for (int i = 0; i < pack->count; i++) {
        su_evolution *run = pack->runs[i];
        played = collect_scores(run, played, pack->taken[i]);
        if (run->state->scored == run->population)
            begin_next_generation(run);
    }
    return end > pack->episodes;
}

const su_policy *su_evolution_policy(su_evolution *run) {
    if (run->state->generation > 0 && !su_task_is_deterministic(run->training.task))
        run->methods->recommend(run->optimizer, run->policy->parameters);
    else
        memcpy(run->policy->parameters, run->fittest, run->genes * sizeof *run->fittest);
    return run->policy;
}
