// From tests/record/optimizers.py: pycma 4.6.0, SciPy 1.17.1.
// clang-format off
static const recorded_search recorded[] = {
    {"cma-es", "sigma=0.5 covariance=full", sphere, 10, 1e-06, 15, 1020},
    {"cma-es", "sigma=0.5 covariance=full", ellipsoid, 10, 1e-06, 15, 3580},
    {"cma-es", "sigma=0.5 covariance=full", rosenbrock, 10, 1e-06, 15, 4920},
    {"cma-es", "sigma=0.5 covariance=diagonal", sphere, 10, 1e-06, 15, 880},
    {"cma-es", "sigma=0.5 covariance=diagonal", ellipsoid, 10, 1e-06, 15, 1960},
};
