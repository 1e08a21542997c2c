/* Four entries at a time, one in each 64-bit lane, where a lane holds eight bytes of text with the
 * first in its lowest byte. The shapes that are converted, up to 15 bytes after the colon:
 *
 *   1 to 8 digits  :  [-] up to 7 digits [. digits] [e+dd]  a space or the line's end */
#include "loaders/libsvm_entries.h"

#if FW_HAS_X86_KERNELS

#include "core/decimal.h"
#include "core/memory.h"
#include "loaders/lines.h"

#include <immintrin.h>

#define KERNEL FW_TARGET_AVX2 static inline __attribute__((always_inline))

enum { LANES = 4, INDEX_DIGITS = 8, TILE_GROUPS = 32, TILE = TILE_GROUPS * LANES };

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

/* Eight digits, of which only the low four bits count, as a number. */
KERNEL lanes join_digits(lanes digits)
{
    __m256i pairs =
        _mm256_maddubs_epi16((__m256i)(digits & each_byte(0x0f)), _mm256_set1_epi16(1 << 8 | 10));
    __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
    return (lanes)_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + ((lanes)fours >> 32);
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

/* Converts four indices, and takes their values to be 1. Returns whether they all are. */
KERNEL bool read_indices(const char *text, const fw_entries *entries, size_t at)
{
    lanes before, after;
    load(text - INDEX_DIGITS, entries->colons + at, &before, &after);
    lanes outside = non_digits(before);
    outside |= outside >> 8;
    outside |= outside >> 16;
    outside |= outside >> 32;
    _mm256_storeu_si256((__m256i *)(entries->indices + at),
                        (__m256i)join_digits(before & ~outside));

    __m128i colons = _mm_loadu_si128((const __m128i *)(entries->colons + at));
    __m128i sizes = low_halves(count_bytes(~outside));
    __m128i starts = _mm_sub_epi32(colons, sizes) | _mm_cmpeq_epi32(sizes, _mm_setzero_si128());
    __m128i values = low_halves(after >> 8) & _mm_set1_epi32(0xffff);
    __m128i last_ones = _mm_cmpeq_epi32(values, _mm_set1_epi32('1' | '\n' << 8));
    __m128i ones = _mm_cmpeq_epi32(values, _mm_set1_epi32('1' | ' ' << 8)) | last_ones;
    __m128i ends = _mm_add_epi32(colons, _mm_set1_epi32(2)) | _mm_slli_epi32(last_ones, 31);
    _mm_storeu_si128((__m128i *)(entries->starts + at), starts);
    _mm_storeu_si128((__m128i *)(entries->ends + at), ends);
    _mm_storeu_ps(entries->values + at, _mm_set1_ps(1));
    return _mm_movemask_epi8(ones) == 0xffff;
}

/* Four numbers being read. */
typedef struct {
    lanes first, second; /* sixteen digits, with zeros after those that were written */
    lanes power;         /* of ten, less FW_LEAST_POWER */
    lanes size;          /* in bytes */
    lanes rest;          /* the text after them */
    lanes minus;
    lanes bad;
} numbers;

KERNEL void read_mantissas(const char *text, const uint32_t *colons, numbers *read)
{
    lanes first, second;
    load(text + 1, colons, &first, &second);
    read->minus = bytes_equal(first, '-') & 0xff;
    lanes starts_badly = non_digits(first) & (read->minus << 8 | (read->minus ^ 0xff));
    first ^= read->minus & ('-' ^ '0');

    /* The whole part moves up over the point, or where that is missing, over the byte after it. */
    lanes others = non_digits(first);
    lanes whole = before_first(others);
    lanes point = bytes_equal(first, '.') & (whole << 8 | 0xff);
    others ^= point;
    lanes in_first = before_first(others);
    lanes in_second = before_first(non_digits(second)) & (lanes)(others == 0);
    read->first = (first & whole) << 8 | (first & in_first & ~(whole | point));
    read->second = second & in_second;
    read->power = count_bytes(whole) + (1 - 16 - FW_LEAST_POWER);
    read->size = sum_bytes((in_first & each_byte(1)) + (in_second & each_byte(1)));
    read->rest = bytes_from(first, second, read->size);
    read->bad = starts_badly | whole >> 56;
}

KERNEL void read_exponents(numbers *read)
{
    lanes rest = read->rest;
    lanes present = (lanes)((rest & 0xdf) == 'E');
    if (!any(present)) {
        return;
    }
    lanes negative = (lanes)((rest & 0xff00) == '-' << 8);
    lanes has_sign = negative | (lanes)((rest & 0xff00) == '+' << 8);
    lanes exponent =
        (lanes)_mm256_maddubs_epi16((__m256i)(rest >> 16 & 0x0f0f), _mm256_set1_epi16(1 << 8 | 10));
    /* Below 24, the table has the power and the result is zero or a normal float. */
    lanes usable = present & has_sign & (lanes)((non_digits(rest) & 0xffff0000) == 0) &
                   (lanes)_mm256_cmpgt_epi64(_mm256_set1_epi64x(24), (__m256i)exponent);
    read->power += ((exponent ^ negative) - negative) & usable;
    read->size += usable & 4;
    read->rest = (lanes)_mm256_srlv_epi64((__m256i)rest, (__m256i)(usable & 32));
}

/* Rounds as fw_decimal_to_float does. */
KERNEL void store_values(const numbers *read, const fw_entries *entries, size_t at)
{
    const volatile uint64_t *powers = (const uint64_t *)&read->power; /* faster than a gather */
    __m256d scales = _mm256_setr_pd(fw_powers_of_ten[powers[0]], fw_powers_of_ten[powers[1]],
                                    fw_powers_of_ten[powers[2]], fw_powers_of_ten[powers[3]]);
    __m256d digits = _mm256_fmadd_pd(to_double(join_digits(read->first)), _mm256_set1_pd(1e8),
                                     to_double(join_digits(read->second)));
    lanes near = (lanes)(digits * scales);
    _mm_storeu_ps(entries->values + at, _mm256_cvtpd_ps((__m256d)(near | read->minus << 63)));

    lanes from_tie = (near - (FW_TIE - FW_TIE_MARGIN)) & FW_SPARE_BITS;
    lanes near_tie =
        (lanes)_mm256_cmpgt_epi64(_mm256_set1_epi64x(2 * FW_TIE_MARGIN + 1), (__m256i)from_tie);
    lanes next = read->rest & 0xff;
    lanes ends_line = (lanes)(next == '\n') | (lanes)(next == '\r');
    lanes good = ((lanes)(next == ' ') | ends_line) & (lanes)(read->bad == 0) & ~near_tie;
    __m128i *starts = (__m128i *)(entries->starts + at);
    _mm_storeu_si128(starts, _mm_loadu_si128(starts) | low_halves(~good));
    _mm_storeu_si128((__m128i *)(entries->ends + at),
                     _mm_add_epi32(_mm_loadu_si128((const __m128i *)(entries->colons + at)),
                                   low_halves((read->size + 1) | (ends_line & FW_ENDS_LINE))));
}

/* Each step has a loop of its own. Together they make a chain too long for the processor to overlap
 * with the next four entries', and listing the groups that need them saves an erratic branch. */
KERNEL void convert_tile(const char *text, const fw_entries *entries, size_t start, size_t end)
{
    size_t groups[TILE_GROUPS];
    size_t count = 0;
    for (size_t at = start; at < end; at += LANES) {
        groups[count] = at;
        count += !read_indices(text, entries, at);
    }
    numbers read[TILE_GROUPS];
    for (size_t i = 0; i < count; i++) {
        read_mantissas(text, entries->colons + groups[i], &read[i]);
    }
    for (size_t i = 0; i < count; i++) {
        read_exponents(&read[i]);
    }
    for (size_t i = 0; i < count; i++) {
        store_values(&read[i], entries, groups[i]);
    }
}

FW_TARGET_AVX2 bool fw_entries_convert(fw_text window, fw_buffer *scratch, fw_entries *entries,
                                       fw_error *error)
{
    size_t room = (window.size + FW_MARK_SLACK + 7) / 8 * 8;
    char *memory =
        fw_buffer_scratch(scratch, room * (4 * sizeof(uint32_t) + sizeof(uint64_t)), error);
    if (!memory) {
        return false;
    }
    fw_entries found = {.colons = (uint32_t *)(void *)memory};
    found.count = fw_find_marks(window, ":::", FW_CPU_AVX2, found.colons);
    size_t stride = (found.count + FW_MARK_SLACK + 7) / 8 * 8;
    found.starts = found.colons + stride;
    found.ends = found.starts + stride;
    found.values = (float *)(void *)(found.ends + stride);
    found.indices = (uint64_t *)(void *)(found.values + stride);

    /* Looking back from the very first colons would leave the window. */
    size_t at = 0;
    for (; at < found.count && found.colons[at] < INDEX_DIGITS; at++) {
        found.starts[at] = UINT32_MAX;
    }
    for (size_t i = 0; i < LANES; i++) {
        found.colons[found.count + i] = INDEX_DIGITS;
    }
    for (; at < found.count; at += TILE) {
        convert_tile(window.data, &found, at, FW_MIN(at + TILE, found.count));
    }
    found.colons[found.count] = found.starts[found.count] = UINT32_MAX;
    *entries = found;
    return true;
}

FW_TARGET_AVX2 size_t fw_entries_copy_run(const fw_entries *entries, size_t first,
                                          uint64_t *indices, float *values)
{
    const fw_entries from = *entries;
    for (size_t copied = 0;; copied += 8) {
        size_t at = first + copied;
        memcpy(indices + copied, from.indices + at, 8 * sizeof *indices);
        memcpy(values + copied, from.values + at, 8 * sizeof *values);
        __m256i ends = _mm256_loadu_si256((const __m256i *)(from.ends + at));
        __m256i next_starts = _mm256_loadu_si256((const __m256i *)(from.starts + at + 1));
        __m256i adjoin =
            _mm256_cmpeq_epi32(_mm256_add_epi32(ends, _mm256_set1_epi32(1)), next_starts);
        unsigned breaks = (unsigned)_mm256_movemask_ps((__m256)adjoin) ^ 0xff;
        if (breaks) {
            return copied + _tzcnt_u32(breaks) + 1;
        }
    }
}

#endif
