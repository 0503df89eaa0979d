#include "kernels/isa.h"

#include <stdlib.h>
#include <string.h>

static tailor_isa widest_supported(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return TAILOR_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return TAILOR_ISA_AVX2;
#endif
    return TAILOR_ISA_PORTABLE;
}

tailor_isa tailor_isa_best(void)
{
    tailor_isa widest = widest_supported();
    const char *cap = getenv("TAILOR_ISA");
    for (tailor_isa isa = TAILOR_ISA_PORTABLE; cap && isa < widest; isa++)
        if (strcmp(cap, tailor_isa_name(isa)) == 0)
            return isa;
    return widest;
}

const char *tailor_isa_name(tailor_isa isa)
{
    static const char *const NAMES[] = {"portable", "avx2", "avx512"};
    return NAMES[isa];
}
