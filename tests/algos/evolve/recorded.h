// From tests/record/optimizers.py: pycma 4.6.0, SciPy 1.17.1.
// clang-format off
static const recorded_search recorded[] = {
    {"cma-es", "sigma=0.5 covariance=full", sphere, 10, 1e-06, 15, 1020},
    {"cma-es", "sigma=0.5 covariance=full", ellipsoid, 10, 1e-06, 15, 3580},
    {"cma-es", "sigma=0.5 covariance=full", rosenbrock, 10, 1e-06, 15, 4920},
    {"cma-es", "sigma=0.5 covariance=diagonal", sphere, 10, 1e-06, 15, 880},
    {"cma-es", "sigma=0.5 covariance=diagonal", ellipsoid, 10, 1e-06, 15, 1960},
    {"cma-es", "sigma=0.5 covariance=full", tilted_ellipsoid, 10, 1e-06, 15, 3670},
    {"cma-es", "sigma=0.5 covariance=full population=101", tilted_ellipsoid, 10, 1e-06, 15, 10807},
    {"cma-es", "sigma=0.5 covariance=full", tilted_ellipsoid, 40, 1e-06, 3, 47445},
    {"cma-es", "sigma=0.5 covariance=diagonal", ellipsoid, 100, 1e-06, 3, 24259},
    {"de", "population=50 strategy=rand weight=0.5 crossover_rate=0.9", sphere, 10, 1e-06, 51, 9100},
    {"de", "population=50 strategy=rand weight=0.5 crossover_rate=0", sphere, 10, 1e-06, 51, 9600},
    {"de", "population=50 strategy=best weight=0.8 crossover_rate=0.9", sphere, 10, 1e-06, 51, 8550},
    {"de", "population=50 strategy=current-to-best weight=0.8 crossover_rate=0.9", sphere, 10, 1e-06, 51, 8200},
    {"es", "", sphere, 10, 1, 201, 2300},
    {"ga", "", sphere, 10, 0.001, 201, 3200},
    {"pso", "", sphere, 10, 1e-06, 201, 4620},
};
