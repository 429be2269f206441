#include "algos/evolve/evolution.h"

#include <string.h>

#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "algos/evolve/survey.h"
#include "algos/task_policy.h"
#include "core/numeric.h"
#include "nn/descent.h"

// A pack is large enough with this many episodes a generation, or this many floats of genes.
enum { FULL_PACK_EPISODES = 512, FULL_PACK_FLOATS = 1 << 18 };

// One advance does at most about this many multiply-adds a run, so that a stop is prompt.
static const double WORK_PER_ADVANCE = 5e8, WORK_PER_NANOSECOND = 25;

// A measured input is given the deviation of one that fills a declared range.
static const double MEASURED_DEVIATION = 0.5;

// The champion is the policy that would be saved. Where fitness is noisy, a recommendation that may
// be worse has to challenge it on the next generation's starts. The candidates follow these two.
enum { CHALLENGER, CHAMPION, FIRST_CANDIDATE };

// A centre that has won so many playoffs in a row needs no more.
enum { WINS_FOR_TRUST = 3 };

// The run's diagnostics. The optimiser's own follow.
enum { MEAN_FITNESS, SPREAD, OWN_DIAGNOSTICS };

typedef struct {
    int row; // the next to be scored
    int wins;
    int longest;       // episode so far, in steps
    double mean_score; // of the generation's candidates
} evolution_state;

struct su_evolution {
    su_training training;
    const su_evolution_settings *settings;
    const su_optimizer_methods *methods;
    void *optimizer;
    size_t genes;
    int rows, starts;
    int batch;  // the most rows that one advance scores
    bool noisy; // the same genes may score otherwise in another generation
    su_random start_stream;
    evolution_state *state;
    float *entrants; // [rows][genes]
    double *fitness; // [rows]
    su_policy *policy;
    su_survey *survey; // NULL unless the inputs are measured

    // A candidate is origin + unit·offset. Without a policy to start from, it is its own offset.
    float *offsets; // [population][genes]
    float *origin;  // [genes], or NULL
    float unit;
};

struct su_evolution_pack {
    su_evolution *const *runs;
    int count;
    int *taken; // [count]: rows or probes in the present advance
    su_player *player;
    su_episode *episodes;
};

static su_precision precision_on(const su_task *task, const su_evolution_settings *settings) {
    if (settings->precision == SU_PRECISION_AUTO)
        return su_task_is_deterministic(task) ? SU_FLOAT64 : SU_FLOAT32;
    return settings->precision == SU_PRECISION_FLOAT32 ? SU_FLOAT32 : SU_FLOAT64;
}

int su_evolution_pack_size(const su_algorithm *algorithm, const void *settings,
                           const su_task *task) {
    if (su_evolution_measures(settings, task)) // the lanes of a pack share one scaling
        return 1;
    const su_shape shape = su_task_shape(task, settings, task->type->control_size);
    const size_t genes = su_shape_parameters(&shape);
    const size_t population = (size_t)algorithm->optimizer->population(settings, genes);
    const size_t episodes = population * (size_t)su_evolution_starts(settings, task);
    return (int)SU_MIN(SU_DIVIDE_UP(FULL_PACK_EPISODES, episodes),
                       SU_DIVIDE_UP(FULL_PACK_FLOATS, population * genes));
}

static float *entrant(const su_evolution *run, int row) {
    return run->entrants + (size_t)row * run->genes;
}

static void crown(su_evolution *run, int row) {
    memcpy(entrant(run, CHAMPION), entrant(run, row), run->genes * sizeof(float));
}

// In place, if `genes` is `offsets`.
static void add_origin(const su_evolution *run, float *genes, const float *offsets, int count) {
    for (size_t at = 0; run->origin && at < (size_t)count * run->genes; at += run->genes)
        for (size_t i = 0; i < run->genes; i++)
            genes[at + i] = run->origin[i] + run->unit * offsets[at + i];
}

static void recommend(const su_evolution *run, float *genes) {
    run->methods->recommend(run->optimizer, genes);
    add_origin(run, genes, genes, 1);
}

// Early on, the centre of a wide search may be far worse than its samples. An optimiser without
// one recommends a member that it has scored.
static bool trusts_recommendation(const su_evolution *run) {
    const bool is_proven = !run->methods->has_centre || run->state->wins >= WINS_FOR_TRUST;
    return run->noisy && run->training.progress->updates > 0 && !run->origin && is_proven;
}

static bool create_policy(su_evolution *run) {
    const su_training *training = &run->training;
    const su_evolution_settings *settings = run->settings;
    const su_policy *saved = training->start_from;
    run->policy = saved ? su_policy_create_in(training->arena, &saved->shape, saved->head,
                                              saved->control_size)
                        : su_continuous_policy(training->arena, training->task, &settings->network,
                                               SU_HEAD_TANH);
    if (!run->policy)
        return false;
    if (saved)
        su_policy_assign(run->policy, saved);
    else
        su_scale_inputs(run->policy, training->task, settings->input_gain);
    if (su_evolution_measures(settings, training->task))
        run->survey =
            su_survey_create(training, run->policy, MEASURED_DEVIATION * settings->input_gain,
                             settings->track_inputs);
    return !training->arena->failed;
}

// The first generation lies within about one unit of the saved policy, whose place it must win.
static void start_from_saved_policy(su_evolution *run) {
    const int population = run->rows - FIRST_CANDIDATE;
    const size_t floats = (size_t)population * run->genes;
    memcpy(run->origin, run->policy->parameters, run->genes * sizeof *run->origin);
    memcpy(entrant(run, CHAMPION), run->origin, run->genes * sizeof *run->origin);
    const double size = sqrt(su_sum_of_squares(run->origin, run->genes) / (double)run->genes);
    run->unit = (float)(run->settings->start_spread * (size > 0 ? size : 1));
    float widest = 1;
    for (size_t i = 0; !run->methods->has_centre && i < floats; i++)
        widest = fmaxf(widest, fabsf(run->offsets[i]));
    for (size_t i = 0; i < floats; i++)
        run->offsets[i] /= widest;
    add_origin(run, entrant(run, FIRST_CANDIDATE), run->offsets, population);
    run->state->row = run->noisy ? FIRST_CANDIDATE : CHAMPION;
}

// Where the budget may be overshot, by how much must not depend on the threads.
static int rows_an_advance(const su_evolution *run) {
    const su_task *task = run->training.task;
    const double work = ((double)run->genes + WORK_PER_NANOSECOND * task->type->step_cost) *
                        su_task_usual_steps(task);
    const int threads = su_limit_is_a_guard(task) ? 1 : su_worker_threads(run->training.worker);
    const double episodes = fmax(WORK_PER_ADVANCE / work, su_task_block_lanes(task) * threads);
    return (int)SU_CLAMP(episodes / run->starts, 1, run->rows);
}

su_evolution *su_evolution_create(const su_algorithm *algorithm, const su_training *training) {
    const su_evolution_settings *settings = training->settings;
    const su_optimizer_methods *methods = algorithm->optimizer;
    su_arena *arena = training->arena;
    su_evolution run = {.training = *training,
                        .settings = settings,
                        .methods = methods,
                        .starts = su_evolution_starts(settings, training->task),
                        .noisy =
                            !su_task_is_deterministic(training->task) || settings->track_inputs,
                        .start_stream = su_random_split_by_name(&training->random, "starts")};
    if (!create_policy(&run))
        return NULL;
    run.genes = su_shape_parameters(&run.policy->shape);
    const int population = methods->population(settings, run.genes);
    run.rows = FIRST_CANDIDATE + population;
    run.batch = rows_an_advance(&run);
    run.state = SU_STATE(arena, evolution_state, 1);
    run.entrants = SU_STATE(arena, float, (size_t)run.rows *run.genes);
    run.fitness = SU_STATE(arena, double, (size_t)run.rows);
    if (training->start_from) {
        run.offsets = SU_STATE(arena, float, (size_t)population *run.genes);
        run.origin = SU_SCRATCH(arena, float, run.genes);
    }
    run.optimizer = methods->create(arena, settings, run.genes,
                                    su_random_split_by_name(&training->random, "search"));
    if (arena->failed)
        return NULL;
    training->progress->keeps_best = true;
    su_progress_declare(training->progress,
                        (const char *const[]){"mean_fitness", "spread", methods->diagnostics[0],
                                              methods->diagnostics[1], NULL});
    if (!run.origin)
        run.offsets = entrant(&run, FIRST_CANDIDATE);
    methods->ask(run.optimizer, run.offsets);
    run.state->row = FIRST_CANDIDATE;
    if (run.origin)
        start_from_saved_policy(&run);
    else
        crown(&run, FIRST_CANDIDATE);
    return su_arena_copy(arena, &run, sizeof run);
}

su_evolution_pack *su_evolution_pack_create(su_arena *arena, su_evolution *const *runs, int count) {
    const su_evolution *first = runs[0];
    const su_training *training = &first->training;
    const size_t episodes = SU_MAX((size_t)first->batch * (size_t)first->starts, SU_PROBES);
    su_evolution_pack pack = {.runs = runs, .count = count};
    pack.taken = SU_SCRATCH(arena, int, (size_t)count);
    pack.episodes = SU_SCRATCH(arena, su_episode, (size_t)count * episodes);
    pack.player = su_player_create(arena, first->policy, true, training->task,
                                   precision_on(training->task, first->settings), SU_TRAINING,
                                   training->worker);
    if (arena->failed)
        return NULL;
    pack.player->after_step = first->survey ? su_survey_note : NULL;
    return su_arena_copy(arena, &pack, sizeof pack);
}

static int waiting_probes(const su_evolution *run) {
    return run->survey ? su_survey_waiting(run->survey) : 0;
}

// Those that the budget is sure to cover; or, where no episode comes near the time limit, those
// that it covers if none is longer than any before.
static int64_t affordable_episodes(const su_evolution *run) {
    const su_progress *progress = run->training.progress;
    const su_task *task = run->training.task;
    const int64_t left = SU_MAX(su_progress_left(progress), 0);
    if (progress->budget.unit == SU_EPISODES)
        return left;
    if (!su_limit_is_a_guard(task))
        return left / su_task_max_steps(task);
    return run->state->longest ? left / run->state->longest : run->starts;
}

// How many probes or rows come next.
static int affordable(const su_evolution *run) {
    const int64_t episodes = affordable_episodes(run);
    if (waiting_probes(run))
        return (int)SU_MIN(episodes, waiting_probes(run));
    return (int)SU_MIN(episodes / run->starts, SU_MIN(run->batch, run->rows - run->state->row));
}

static su_episode *list_episodes(su_episode *episodes, const su_evolution *run, int count) {
    su_episode *episode = episodes;
    if (waiting_probes(run)) {
        for (int i = 0; i < count; i++)
            *episode++ = su_survey_probe(run->survey, i);
        return episode;
    }
    const su_random starts =
        su_random_split(&run->start_stream, (uint64_t)run->training.progress->updates);
    const int64_t in_generation = (int64_t)(run->rows - FIRST_CANDIDATE) * run->starts;
    for (int i = 0, row = run->state->row; i < count; i++, row++)
        for (int start = 0; start < run->starts; start++, episode++) {
            const int64_t number = (int64_t)(row - FIRST_CANDIDATE) * run->starts + start;
            episode->genes = entrant(run, row);
            episode->random =
                i == 0 ? su_random_split(&starts, (uint64_t)start) : episodes[start].random;
            episode->notes = run->survey && number >= 0
                                 ? su_survey_notes(run->survey, number, in_generation)
                                 : NULL;
        }
    return episode;
}

// Charges their steps to the run, and returns their mean score.
static double spend(const su_evolution *run, const su_episode *episodes, int count) {
    double sum = 0;
    int64_t steps = 0;
    for (int i = 0; i < count; i++) {
        sum += episodes[i].score;
        steps += episodes[i].steps;
        run->state->longest = SU_MAX(run->state->longest, episodes[i].steps);
    }
    su_before_steps(&run->training, steps);
    run->training.progress->steps += steps;
    return sum / count;
}

static double survival_bonus(const su_evolution *run, const su_episode *episodes) {
    const double bonus = run->settings->survival_bonus;
    double sum = 0;
    for (int i = 0; bonus != 0 && i < run->starts; i++)
        sum += su_task_score(run->training.task, bonus * episodes[i].steps, episodes[i].steps);
    return sum / run->starts;
}

// A tie goes to the challenger, which has seen more generations, but earns it no trust.
static void decide_playoff(su_evolution *run) {
    if (su_is_fitter(run->fitness[CHAMPION], run->fitness[CHALLENGER])) {
        run->state->wins = 0;
        return;
    }
    run->state->wins += su_is_fitter(run->fitness[CHALLENGER], run->fitness[CHAMPION]);
    crown(run, CHALLENGER);
}

static void score_row(su_evolution *run, const su_episode *episodes) {
    su_progress *progress = run->training.progress;
    const double score = spend(run, episodes, run->starts);
    const int row = run->state->row++;
    run->fitness[row] = score;
    if (row < FIRST_CANDIDATE && run->noisy) {
        progress->episodes += run->starts;
        if (row == CHAMPION)
            decide_playoff(run);
        return;
    }
    // Under noise a record may be luck, and displaces no policy that has proved itself.
    const bool is_open = !run->noisy || (!run->origin && run->state->wins == 0);
    if (row >= FIRST_CANDIDATE && is_open && su_is_fitter(score, su_progress_score(progress)))
        crown(run, row);
    su_progress_record(progress, score, run->starts);
    if (row >= FIRST_CANDIDATE)
        run->state->mean_score += score / (run->rows - FIRST_CANDIDATE);
    run->fitness[row] -= survival_bonus(run, episodes);
}

// The standard deviation of a gene among the candidates, estimated from a few pairs.
static double spread(const su_evolution *run) {
    const int pairs = SU_MIN((run->rows - FIRST_CANDIDATE) / 2, 4);
    double squares = 0;
    for (int pair = 0; pair < pairs; pair++) {
        const float *a = entrant(run, FIRST_CANDIDATE + pair),
                    *b = entrant(run, run->rows - 1 - pair);
        for (size_t i = 0; i < run->genes; i++)
            squares += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sqrt(squares / (2 * pairs * (double)run->genes));
}

static void begin_next_generation(su_evolution *run) {
    su_progress *progress = run->training.progress;
    double diagnostics[SU_MAX_DIAGNOSTICS] = {
        [MEAN_FITNESS] = run->state->mean_score, [SPREAD] = spread(run)};
    run->methods->tell(run->optimizer, run->offsets, run->fitness + FIRST_CANDIDATE);
    if (run->methods->diagnose)
        run->methods->diagnose(run->optimizer, diagnostics + OWN_DIAGNOSTICS);
    su_progress_log(progress, diagnostics);
    progress->updates++;
    if (run->survey)
        su_survey_update(run->survey, entrant(run, CHAMPION));

    run->methods->ask(run->optimizer, run->offsets);
    add_origin(run, entrant(run, FIRST_CANDIDATE), run->offsets, run->rows - FIRST_CANDIDATE);
    const bool has_playoff = run->noisy && !trusts_recommendation(run);
    if (has_playoff)
        recommend(run, entrant(run, CHALLENGER));
    run->state->row = has_playoff ? CHALLENGER : FIRST_CANDIDATE;
    run->state->mean_score = 0;
}

static const su_episode *collect_scores(su_evolution *run, const su_episode *episode, int count) {
    if (waiting_probes(run)) {
        for (int i = 0; i < count; i++, episode++) {
            su_survey_score(run->survey, spend(run, episode, 1));
            run->training.progress->episodes++;
        }
        return episode;
    }
    for (int i = 0; i < count; i++, episode += run->starts)
        score_row(run, episode);
    if (run->state->row == run->rows)
        begin_next_generation(run);
    return episode;
}

bool su_evolution_advance(su_evolution_pack *pack) {
    su_episode *end = pack->episodes;
    for (int i = 0; i < pack->count; i++) {
        pack->taken[i] = affordable(pack->runs[i]);
        end = list_episodes(end, pack->runs[i], pack->taken[i]);
    }
    su_play(pack->player, pack->episodes, (size_t)(end - pack->episodes));

    const su_episode *played = pack->episodes;
    for (int i = 0; i < pack->count; i++)
        played = collect_scores(pack->runs[i], played, pack->taken[i]);
    return end > pack->episodes;
}

const su_policy *su_evolution_policy(su_evolution *run) {
    if (trusts_recommendation(run))
        recommend(run, run->policy->parameters);
    else
        memcpy(run->policy->parameters, entrant(run, CHAMPION), run->genes * sizeof(float));
    return run->policy;
}
