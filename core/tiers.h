/* Kernels that are written once and compiled for each level of processor.
 *
 * A file in the build's `tiered_sources` is compiled three times, with FW_TIER and the instruction
 * set changed. It names what it exports with FW_TIERED, its header declares the three with
 * FW_DECLARE_TIERS, and callers pick one with FW_TIER_FOR. */
#pragma once

#include "core/cpu.h"

#define FW_PASTE(name, tier) name##_##tier
#define FW_PASTE_EXPANDED(name, tier) FW_PASTE(name, tier)
#define FW_TIERED(name) FW_PASTE_EXPANDED(name, FW_TIER)

#define FW_DECLARE_TIERS(type, name) extern type name##_portable, name##_avx2, name##_avx512

#if FW_HAS_X86_KERNELS
#define FW_TIER_FOR(name, level)                                                                   \
    ((level) == FW_CPU_AVX512 ? &name##_avx512                                                     \
     : (level) == FW_CPU_AVX2 ? &name##_avx2                                                       \
                              : &name##_portable)
#else
#define FW_TIER_FOR(name, level) ((void)(level), &name##_portable)
#endif

#define FW_KERNEL [[gnu::always_inline]] static inline

/* The widest vector of the tier that is being compiled. */
#if defined(__AVX512F__)
#define FW_VECTOR_SIZE 64
#elif defined(__AVX2__)
#define FW_VECTOR_SIZE 32
#else
#define FW_VECTOR_SIZE 16
#endif
