#include "core/isa.h"

#include "core/settings.h"

static const char *const names[] = {"baseline", "avx2", "avx512", NULL};
static su_isa limit = SU_AVX512;

su_isa su_isa_current(void) {
#ifdef __x86_64__
    if (limit >= SU_AVX512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return SU_AVX512;
    if (limit >= SU_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return SU_AVX2;
#endif
    return SU_BASELINE;
}

const char *su_isa_name(su_isa isa) {
    return names[isa];
}

void su_isa_limit(su_isa isa) {
    limit = isa;
}

bool su_isa_limit_by_name(const char *name, su_error *error) {
    const su_setting choice = {.type = SU_SETTING_CHOICE, .choices = names};
    return su_setting_parse(&limit, &choice, name, error);
}
