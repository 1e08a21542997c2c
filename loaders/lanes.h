/* AVX2 helpers for reading four numbers at a time. Each has a 64-bit lane, which holds eight bytes
 * of text with the first in its lowest byte. Include this only where FW_HAS_X86_KERNELS. */
#pragma once

#include "core/cpu.h"
#include "core/decimal.h"

#include <immintrin.h>

#define KERNEL FW_TARGET_AVX2 static inline __attribute__((always_inline))

enum { LANES = 4 };

typedef uint64_t lanes __attribute__((vector_size(32)));

KERNEL lanes each_byte(char byte) { return (lanes)_mm256_set1_epi8(byte); }

KERNEL lanes bytes_equal(lanes text, char byte)
{
    return (lanes)_mm256_cmpeq_epi8((__m256i)text, _mm256_set1_epi8(byte));
}

KERNEL lanes non_digits(lanes text)
{
    __m256i shifted = _mm256_add_epi8((__m256i)text, _mm256_set1_epi8((char)(0x80 - '0')));
    return (lanes)_mm256_cmpgt_epi8(shifted, _mm256_set1_epi8(-0x80 + 9));
}

/* A mask of the bytes before the first that is set. */
KERNEL lanes before_first(lanes mask) { return (mask - 1) & ~mask; }

KERNEL lanes sum_bytes(lanes bytes)
{
    return (lanes)_mm256_sad_epu8((__m256i)bytes, _mm256_setzero_si256());
}

KERNEL lanes count_bytes(lanes mask) { return sum_bytes(mask & each_byte(1)); }

/* Each four bytes of 0 to 9 as a 32-bit number. */
KERNEL __m256i join_fours(__m256i digits)
{
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
                             _mm256_set1_epi32(1 << 16 | 100));
}

/* A lane's first half, followed by the four digits of its second. */
KERNEL lanes join_halves(__m256i halves)
{
    return (lanes)_mm256_mul_epu32(halves, _mm256_set1_epi64x(10000)) + ((lanes)halves >> 32);
}

/* Eight digits, of which only the low four bits count, as a number. */
KERNEL lanes join_digits(lanes digits)
{
    return join_halves(join_fours((__m256i)(digits & each_byte(0x0f))));
}

/* Exact below 2^52. */
KERNEL __m256d to_double(lanes integers)
{
    __m256d magic = _mm256_set1_pd(0x1p52);
    return (__m256d)(integers | (lanes)magic) - magic;
}

KERNEL __m128i low_halves(lanes wide)
{
    return _mm256_castsi256_si128(
        _mm256_permutevar8x32_epi32((__m256i)wide, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0)));
}

KERNEL bool any(lanes mask) { return !_mm256_testz_si256((__m256i)mask, (__m256i)mask); }

/* The 16 bytes at each of four places, as their first and second eight. */
KERNEL void load(const char *text, const uint32_t offsets[LANES], lanes *first, lanes *second)
{
    __m256i even = _mm256_loadu2_m128i((const __m128i *)(text + offsets[2]),
                                       (const __m128i *)(text + offsets[0]));
    __m256i odd = _mm256_loadu2_m128i((const __m128i *)(text + offsets[3]),
                                      (const __m128i *)(text + offsets[1]));
    *first = (lanes)_mm256_unpacklo_epi64(even, odd);
    *second = (lanes)_mm256_unpackhi_epi64(even, odd);
}

/* The eight bytes from byte `offset` of the sixteen on. Past their end come zeros. */
KERNEL lanes bytes_from(lanes first, lanes second, lanes offset)
{
    lanes bits = offset << 3;
    return (lanes)(_mm256_srlv_epi64((__m256i)first, (__m256i)bits) |
                   _mm256_sllv_epi64((__m256i)second, (__m256i)(64 - bits)) |
                   _mm256_srlv_epi64((__m256i)second, (__m256i)(bits - 64)));
}

/* Where rounding to a float is in doubt, as fw_decimal_to_float judges it. */
KERNEL lanes near_a_tie(__m256d product)
{
    lanes from_tie = ((lanes)product - (FW_TIE - FW_TIE_MARGIN)) & FW_SPARE_BITS;
    return (lanes)_mm256_cmpgt_epi64(_mm256_set1_epi64x(2 * FW_TIE_MARGIN + 1), (__m256i)from_tie);
}

KERNEL __m128i load_four(const void *items) { return _mm_loadu_si128(items); }
KERNEL void store_four(void *items, __m128i values) { _mm_storeu_si128(items, values); }
