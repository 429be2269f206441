#include "store/platform.h"

#include <stdio.h>
#include <string.h>

#include "core/isa.h"
#include "core/system.h"
#include "nn/blas.h"

const char *const su_platform_names[] = {"version", "cpu", "instruction_set", "blas_core"};

su_platform su_platform_current(void) {
    const su_word cpu = su_cpu_name();
    const char *const facts[] = {SU_VERSION, cpu.text, su_isa_name(su_isa_current()),
                                 su_blas_core()};
    su_platform platform = {0};
    for (int i = 0; i < SU_PLATFORM_FACTS; i++)
        snprintf(platform.fact[i], sizeof platform.fact[i], "%s", facts[i]);
    return platform;
}
