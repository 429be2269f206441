// A lane source is compiled once for each instruction set and precision. This picks among the
// copies at run time.
#pragma once

#include "core/error.h"
#include "swingup/common.h"

// Environments or samples in one row of a block. A set of lanes is the bits of a uint64_t.
enum { SU_LANES = 64 };

typedef enum { SU_BASELINE, SU_AVX2, SU_AVX512 } su_isa;

// The sets from this one on fuse a multiply and an add, and all give the same bits.
#ifdef __x86_64__
#define SU_FIRST_FUSED_ISA SU_AVX2
#else
#define SU_FIRST_FUSED_ISA SU_BASELINE
#endif

// The widest set that both the CPU and the limit allow.
su_isa su_isa_current(void);
const char *su_isa_name(su_isa isa);

// Holds back the whole process, for tests and benchmarks. Call it while nothing runs.
void su_isa_limit(su_isa isa);
bool su_isa_limit_by_name(const char *name, su_error *error);

// The copies of a table that a lane source defines as SU_VARIANT(name); `bits` is f32 or f64.
#ifdef __x86_64__
#define SU_DECLARE_VARIANTS(type, name, bits)                                                      \
    extern const type name##_baseline_##bits, name##_avx2_##bits, name##_avx512_##bits
#define SU_PICK(name, bits)                                                                        \
    (su_isa_current() == SU_AVX512 ? &name##_avx512_##bits                                         \
     : su_isa_current() == SU_AVX2 ? &name##_avx2_##bits                                           \
                                   : &name##_baseline_##bits)
#else
#define SU_DECLARE_VARIANTS(type, name, bits) extern const type name##_baseline_##bits
#define SU_PICK(name, bits) (&name##_baseline_##bits)
#endif

#define SU_PICK_FOR(name, precision)                                                               \
    ((precision) == SU_FLOAT32 ? SU_PICK(name, f32) : SU_PICK(name, f64))
