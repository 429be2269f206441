#include <cblas.h>
#include <dlfcn.h>

#include "nn/blas.h"
#include "support/check.h"

static void the_program_gets_its_threads_back(void **state) {
    (void)state;
    void (*set_openmp_threads)(int);
    int (*get_openmp_threads)(void);
    *(void **)&set_openmp_threads = dlsym(RTLD_DEFAULT, "omp_set_num_threads");
    *(void **)&get_openmp_threads = dlsym(RTLD_DEFAULT, "omp_get_max_threads");
    openblas_set_num_threads(3);
    const int blas_threads = openblas_get_num_threads(); // still 1 in the serial build
    if (set_openmp_threads)
        set_openmp_threads(5);
    su_blas_enter();
    assert_int_equal(openblas_get_num_threads(), 1);
    su_blas_leave();
    if (get_openmp_threads)
        assert_int_equal(get_openmp_threads(), 5);
    assert_int_equal(openblas_get_num_threads(), blas_threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_program_gets_its_threads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
