// The evolutionary algorithms, on an objective of your own: ask, evaluate, tell.
#ifndef SWINGUP_OPTIMIZER_H
#define SWINGUP_OPTIMIZER_H

#include "common.h"

SU_BEGIN_DECLARATIONS

typedef struct su_optimizer su_optimizer;

// Searches among vectors of `genes` numbers, starting around 0. Each setting is "name=value";
// `swingup list ALGORITHM` shows them.
SU_API su_optimizer *su_optimizer_create(const char *algorithm, size_t genes,
                                         const char *const *settings, size_t setting_count,
                                         uint64_t seed, su_error *error);
SU_API void su_optimizer_destroy(su_optimizer *optimizer);

// Moves the start from 0 to `genes`, before the first tell. The setting `sigma` or `gene_range`
// says how far around it the search reaches.
SU_API bool su_optimizer_start_at(su_optimizer *optimizer, const float *genes, su_error *error);

// Candidates in each generation.
SU_API size_t su_optimizer_population(const su_optimizer *optimizer);

// This generation's candidates, [population][genes]. They stay the same until you tell.
SU_API const float *su_optimizer_ask(const su_optimizer *optimizer);

// `fitness` is [population]. Higher is better, and NaN ranks last.
SU_API void su_optimizer_tell(su_optimizer *optimizer, const double *fitness);

// Copies the fittest candidate so far to `genes`, and returns its fitness: NaN before there is one.
SU_API double su_optimizer_best(const su_optimizer *optimizer, float *genes);

// For a noisy objective, whose fittest candidate is often just the luckiest: writes the search's
// own best guess to `genes`.
SU_API void su_optimizer_recommend(su_optimizer *optimizer, float *genes);

SU_END_DECLARATIONS

#endif
