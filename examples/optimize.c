// Finds the bottom of Rosenbrock's valley, at (1, 1), with CMA-ES.
#include <math.h>
#include <stdio.h>

#include <swingup/swingup.h>

enum { GENES = 2, POPULATION = 16, GENERATIONS = 150 };

static double rosenbrock(const float *x) {
    return pow(1 - x[0], 2) + 100 * pow(x[1] - x[0] * x[0], 2);
}

int main(void) {
    su_error error;
    const char *settings[] = {"population=16"};
    su_optimizer *optimizer = su_optimizer_create("cma-es", GENES, settings, 1, 0, &error);
    if (!optimizer) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int generation = 0; generation < GENERATIONS; generation++) {
        const float *candidates = su_optimizer_ask(optimizer);
        double fitness[POPULATION];
        for (int i = 0; i < POPULATION; i++)
            fitness[i] = -rosenbrock(candidates + i * GENES); // higher is better
        su_optimizer_tell(optimizer, fitness);
    }
    float best[GENES];
    const double lowest = -su_optimizer_best(optimizer, best);
    printf("%.2g at (%.4f, %.4f)\n", lowest, best[0], best[1]);
    su_optimizer_destroy(optimizer);
    return lowest < 1e-6 ? 0 : 1;
}
