/* Helpers for reading several numbers at a time, with AVX2 or AVX-512. Each has a 64-bit lane,
 * which holds eight bytes of text with the first in its lowest byte. A *flag* is a byte that is 0
 * or 1. */
#pragma once

#include "core/decimal.h"
#include "core/tiers.h"

#include <immintrin.h>

enum { LANES = FW_VECTOR_SIZE / 8 };

typedef uint64_t lanes __attribute__((vector_size(FW_VECTOR_SIZE), aligned(1), may_alias));
typedef double doubles __attribute__((vector_size(FW_VECTOR_SIZE), aligned(1), may_alias));
typedef uint32_t narrow_lanes
    __attribute__((vector_size(FW_VECTOR_SIZE / 2), aligned(1), may_alias));
typedef float floats __attribute__((vector_size(FW_VECTOR_SIZE / 2), aligned(1), may_alias));

/* ---- What differs between the two ---- */

#if FW_VECTOR_SIZE == 64
typedef __m512i native;
#define WIDE(operation) _mm512_##operation

/* A bit for each lane that is zero. */
FW_KERNEL unsigned zero_lanes(lanes x) { return _mm512_testn_epi64_mask((native)x, (native)x); }

FW_KERNEL lanes widen(const uint32_t *items)
{
    return (lanes)_mm512_cvtepu32_epi64(_mm256_loadu_si256((const __m256i *)items));
}

FW_KERNEL doubles to_double(lanes integers) { return _mm512_cvtepu64_pd((native)integers); }

FW_KERNEL native repeat_sixteen(const void *bytes)
{
    return _mm512_broadcast_i32x4(_mm_loadu_si128(bytes));
}

/* The 16 bytes at each of the offsets 0, 2, 4 and 6. */
FW_KERNEL native load_alternate(const char *text, const uint32_t *offsets)
{
    native all = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)(text + offsets[0])));
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const __m128i *)(text + offsets[2])), 1);
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const __m128i *)(text + offsets[4])), 2);
    return _mm512_inserti32x4(all, _mm_loadu_si128((const __m128i *)(text + offsets[6])), 3);
}

/* By each lane's low three bits. */
FW_KERNEL doubles pick_of_eight(const double *table, lanes which)
{
    return _mm512_permutexvar_pd((native)which, _mm512_loadu_pd(table));
}
#else
typedef __m256i native;
#define WIDE(operation) _mm256_##operation

FW_KERNEL unsigned zero_lanes(lanes x) { return (unsigned)_mm256_movemask_pd((__m256d)(x == 0)); }

FW_KERNEL lanes widen(const uint32_t *items)
{
    return (lanes)_mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)items));
}

/* Exact below 2^52. */
FW_KERNEL doubles to_double(lanes integers)
{
    doubles magic = (doubles){} + 0x1p52;
    return (doubles)(integers | (lanes)magic) - magic;
}

FW_KERNEL native repeat_sixteen(const void *bytes)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes));
}

FW_KERNEL native load_alternate(const char *text, const uint32_t *offsets)
{
    return _mm256_loadu2_m128i((const __m128i *)(text + offsets[2]),
                               (const __m128i *)(text + offsets[0]));
}

FW_KERNEL doubles pick_of_eight(const double *table, lanes which)
{
    native halves =
        (native)((lanes)_mm256_shuffle_epi32((native)(which + which), 0xa0) | 1ULL << 32);
    __m256 low = _mm256_permutevar8x32_ps((__m256)_mm256_loadu_pd(table), halves);
    __m256 high = _mm256_permutevar8x32_ps((__m256)_mm256_loadu_pd(table + 4), halves);
    return _mm256_blendv_pd((__m256d)low, (__m256d)high, (__m256d)(which << 61));
}
#endif

/* ---- What is the same ---- */

enum { EVERY_LANE = (1 << LANES) - 1 };

FW_KERNEL lanes each_byte(char byte) { return (lanes)WIDE(set1_epi8)(byte); }

FW_KERNEL lanes choose(lanes mask, lanes yes, lanes no) { return (yes & mask) | (no & ~mask); }

/* Turns the digits' characters to their values, and all else to more than 9. */
FW_KERNEL lanes as_digits(lanes text) { return text ^ each_byte('0'); }

FW_KERNEL lanes flag_non_digits(lanes digits)
{
    native excess = WIDE(subs_epu8)((native)digits, (native)each_byte(9));
    return (lanes)WIDE(min_epu8)(excess, (native)each_byte(1));
}

FW_KERNEL lanes flag_equal(lanes text, char byte)
{
    return (lanes)WIDE(subs_epu8)((native)each_byte(1), (native)(text ^ each_byte(byte)));
}

/* A mask of the bytes before the first flag. */
FW_KERNEL lanes before_first(lanes flags) { return (flags - 1) & ~flags; }

FW_KERNEL lanes count_flags(lanes flags)
{
    return (lanes)WIDE(sad_epu8)((native)flags, (native)(lanes){});
}

FW_KERNEL lanes flag_mask(lanes mask) { return mask & each_byte(1); }

/* A lane's first half, followed by the four digits of its second. */
FW_KERNEL lanes join_halves(native halves)
{
    return (lanes)WIDE(mul_epu32)(halves, (native)((lanes){} + 10000)) + ((lanes)halves >> 32);
}

FW_KERNEL native join_pairs(native digits)
{
    return WIDE(maddubs_epi16)(digits, WIDE(set1_epi16)(1 << 8 | 10));
}

/* Eight digits as a number. */
FW_KERNEL lanes join_digits(lanes digits)
{
    return join_halves(
        WIDE(madd_epi16)(join_pairs((native)digits), WIDE(set1_epi32)(1 << 16 | 100)));
}

/* The same, with the units first. */
FW_KERNEL lanes join_reversed_digits(lanes digits)
{
    native pairs = WIDE(maddubs_epi16)((native)digits, WIDE(set1_epi16)(10 << 8 | 1));
    native fours = WIDE(madd_epi16)(pairs, WIDE(set1_epi32)(100 << 16 | 1));
    return join_halves(WIDE(shuffle_epi32)(fours, 0xb1));
}

/* The 16 bytes at each offset, as their first and second eight. */
FW_KERNEL void load(const char *text, const uint32_t offsets[LANES], lanes *first, lanes *second)
{
    native even = load_alternate(text, offsets);
    native odd = load_alternate(text, offsets + 1);
    *first = (lanes)WIDE(unpacklo_epi64)(even, odd);
    *second = (lanes)WIDE(unpackhi_epi64)(even, odd);
}

FW_KERNEL lanes reverse_bytes(lanes text)
{
    static const char order[16] = {7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8};
    return (lanes)WIDE(shuffle_epi8)((native)text, repeat_sixteen(order));
}

FW_KERNEL void store_narrow(uint32_t *items, lanes values)
{
    *(narrow_lanes *)items = __builtin_convertvector(values, narrow_lanes);
}

FW_KERNEL void store_floats(float *items, lanes bits_of_doubles)
{
    *(floats *)items = __builtin_convertvector((doubles)bits_of_doubles, floats);
}

/* Not zero where numbers from `least` to `most`, each as far off as fw_decimal_to_float allows, do
 * not all round to one float. */
FW_KERNEL lanes rounding_doubt(doubles least, doubles most)
{
    lanes below = (lanes)least + (FW_TIE - FW_TIE_MARGIN - 1);
    lanes above = (lanes)most + (FW_TIE + FW_TIE_MARGIN);
    return (below ^ above) & ~(uint64_t)FW_SPARE_BITS;
}
