#include "algos/learn/tally.h"

#include "core/numeric.h"

// An episode that begins while this many wait is not scored, however it turns out.
enum { MOST_WAITING = 1024, UNSCORED = -1 };

// Episodes are numbered as they begin, and wait in a ring.
struct su_tally {
    int64_t scored, finished, begun; // all below `finished` have ended
    int quorum;                      // fewer at first would be there for having been short
    bool ended[MOST_WAITING];
    double score[MOST_WAITING];
    int place[]; // of each environment's episode in the ring
};

su_tally *su_tally_create(su_arena *arena, int envs) {
    su_tally *tally = su_arena_state(arena, 1, sizeof *tally + (size_t)envs * sizeof(int));
    if (!tally)
        return NULL;
    tally->quorum = SU_MIN(envs, SU_RECENT_EPISODES);
    for (int env = 0; env < envs; env++)
        tally->place[env] = UNSCORED;
    return tally;
}

void su_tally_begin(su_tally *tally, int env) {
    const bool has_room = tally->begun - tally->scored < MOST_WAITING;
    tally->place[env] = has_room ? (int)(tally->begun++ % MOST_WAITING) : UNSCORED;
    if (has_room)
        tally->ended[tally->place[env]] = false;
}

void su_tally_end(su_tally *tally, su_progress *progress, int env, double score) {
    if (tally->place[env] != UNSCORED) {
        tally->ended[tally->place[env]] = true;
        tally->score[tally->place[env]] = score;
    }
    while (tally->finished < tally->begun && tally->ended[tally->finished % MOST_WAITING])
        tally->finished++;
    // Only the last of them counts the episode, so that the curve's point has them all.
    int uncounted = 1;
    while (tally->finished >= tally->quorum && tally->scored < tally->finished) {
        const double next = tally->score[tally->scored++ % MOST_WAITING];
        uncounted = tally->scored < tally->finished;
        su_progress_record(progress, next, !uncounted);
    }
    progress->episodes += uncounted;
    su_tally_begin(tally, env);
}
