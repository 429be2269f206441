#include "store/platform.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "core/isa.h"
#include "nn/blas.h"

const char *const su_platform_names[] = {"version", "cpu", "instruction_set", "blas_core"};

// The model where the kernel names it, as on x86, and otherwise the architecture.
static su_word cpu_name(void) {
    su_word name = {0};
    FILE *info = fopen("/proc/cpuinfo", "re");
    char line[256];
    while (info && !name.text[0] && fgets(line, sizeof line, info))
        sscanf(line, "model name : %63[ -~]", name.text);
    if (info)
        fclose(info);
    struct utsname system;
    if (!name.text[0] && uname(&system) == 0)
        snprintf(name.text, sizeof name.text, "%s", system.machine);
    return name;
}

su_platform su_platform_current(void) {
    const su_word cpu = cpu_name();
    const char *const facts[] = {SU_VERSION, cpu.text, su_isa_name(su_isa_current()),
                                 su_blas_core()};
    su_platform platform = {0};
    for (int i = 0; i < SU_PLATFORM_FACTS; i++)
        snprintf(platform.fact[i], sizeof platform.fact[i], "%s", facts[i]);
    return platform;
}
