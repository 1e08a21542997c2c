#include "core/cpu.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

static fw_cpu_level hardware_level(void)
{
#if FW_HAS_X86_KERNELS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2")) {
        return __builtin_cpu_supports("avx512vbmi2") ? FW_CPU_AVX512 : FW_CPU_AVX2;
    }
#endif
    return FW_CPU_PORTABLE;
}

fw_cpu_level fw_cpu_detect(void)
{
    fw_cpu_level level = hardware_level();
    const char *cap = getenv("FARROW_CPU");
    if (cap && strcmp(cap, "portable") == 0) {
        return FW_CPU_PORTABLE;
    }
    return cap && strcmp(cap, "avx2") == 0 && level > FW_CPU_AVX2 ? FW_CPU_AVX2 : level;
}

size_t fw_cpu_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}
