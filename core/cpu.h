/* What the processor offers, found at run time. */
#pragma once

#include <stddef.h>

typedef enum { FW_CPU_PORTABLE, FW_CPU_AVX2, FW_CPU_AVX512 } fw_cpu_level;

#if defined(__x86_64__)
#define FW_HAS_X86_KERNELS 1
/* Marks a function that may be called only at FW_CPU_AVX2 or above. */
#define FW_TARGET_AVX2 [[gnu::target("avx2,fma,bmi,bmi2,popcnt,lzcnt")]]
/* The same for FW_CPU_AVX512, which is that of Ice Lake and Zen 4, with byte permutes. */
#define FW_TARGET_AVX512                                                                           \
    [[gnu::target("avx2,fma,bmi,bmi2,popcnt,lzcnt,avx512f,avx512vl,avx512bw,avx512dq,"             \
                  "avx512cd,avx512vbmi,avx512vbmi2")]]
#else
#define FW_HAS_X86_KERNELS 0
#endif

/* The best level here, capped by the variable FARROW_CPU (portable or avx2). Ask once a job. */
fw_cpu_level fw_cpu_detect(void);

/* The cores that this process may run on. */
size_t fw_cpu_count(void);
