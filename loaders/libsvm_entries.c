/* Groups of four entries pass through up to three stages, each dearer than the last, until all four
 * are settled. An index has 1 to 8 digits, and a value up to 15 bytes:
 *
 *   1. the indices, and values that are just "1"
 *   2. values spelt like the window's first, as a file that printf wrote has them
 *   3. [-] up to 7 digits [. digits] [e+dd], then a space or the line's end */
#include "loaders/libsvm_entries.h"

#if FW_HAS_X86_KERNELS

#include "core/memory.h"
#include "loaders/lanes.h"
#include "loaders/lines.h"

enum { INDEX_DIGITS = 8, TILE_GROUPS = 64, TILE = TILE_GROUPS * LANES };

/* Four entries whose values are not all settled. */
typedef struct {
    __m128i settled;
    __m128i minus;
    uint32_t digits[LANES]; /* the offset of what precedes each value's first digit */
} group;

/* Converts four indices, and takes their values to be 1. Returns whether they all are. */
KERNEL bool read_indices(const char *text, const fw_entries *entries, size_t at, group *rest)
{
    lanes before, after;
    load(text - INDEX_DIGITS, entries->colons + at, &before, &after);
    lanes outside = non_digits(before);
    outside |= outside >> 8;
    outside |= outside >> 16;
    outside |= outside >> 32;
    _mm256_storeu_si256((__m256i *)(entries->indices + at),
                        (__m256i)join_digits(before & ~outside));

    __m128i colons = load_four(entries->colons + at);
    __m128i sizes = low_halves(count_bytes(~outside));
    __m128i values = low_halves(after) & _mm_set1_epi32(0xffff00);
    __m128i last_ones = _mm_cmpeq_epi32(values, _mm_set1_epi32('1' << 8 | '\n' << 16));
    __m128i ones = _mm_cmpeq_epi32(values, _mm_set1_epi32('1' << 8 | ' ' << 16)) | last_ones;
    store_four(entries->starts + at,
               _mm_sub_epi32(colons, sizes) | _mm_cmpeq_epi32(sizes, _mm_setzero_si128()));
    store_four(entries->ends + at,
               _mm_add_epi32(colons, _mm_set1_epi32(2)) | _mm_slli_epi32(last_ones, 31));
    _mm_storeu_ps(entries->values + at, _mm_set1_ps(1));

    rest->settled = ones;
    rest->minus = _mm_cmpeq_epi32(values & _mm_set1_epi32(0xff00), _mm_set1_epi32('-' << 8));
    store_four(rest->digits, _mm_sub_epi32(colons, rest->minus));
    return _mm_movemask_epi8(ones) == 0xffff;
}

/* One spelling of a value, without its sign: each byte's least value and how far above it may be.
 */
typedef struct {
    char least[16], leeway[16];
    char order[16];        /* puts twelve digits first, and the exponent's one digit last */
    uint32_t scales[2][8]; /* by that digit: the low and the high half of a double */
    int size;              /* 0 until it is learnt, and -1 if it is of no use */
} pattern;

static void learn_pattern(const char *value, pattern *learnt)
{
    enum { MOST_DIGITS = 12, LONGEST = 15 };
    int whole = (int)strspn(value, "0123456789");
    int fraction = value[whole] == '.' ? (int)strspn(value + whole + 1, "0123456789") : -1;
    int mantissa = whole + 1 + fraction;
    const char *exponent = value + mantissa;
    int sign = fw_to_lower(exponent[0]) == 'e' ? (exponent[1] == '+') - (exponent[1] == '-') : 0;
    int size = mantissa + (sign ? 4 : 0);
    int digits = whole + FW_MAX(fraction, 0);
    learnt->size = whole && digits <= MOST_DIGITS && size <= LONGEST ? size : -1;
    if (learnt->size < 0) {
        return;
    }
    memset(learnt->order, -1, sizeof learnt->order);
    for (int i = 0, place = MOST_DIGITS - digits; i <= LONGEST; i++) {
        bool is_digit = i < mantissa ? i != whole : i == size - 1;
        learnt->least[i] = (char)(i == size ? ' ' : is_digit || i > mantissa + 1 ? '0' : value[i]);
        learnt->leeway[i] = (char)(i > size ? -1 : !is_digit ? 0 : i < mantissa ? 9 : 7);
        if (is_digit) {
            learnt->order[i < mantissa ? place++ : LONGEST] = (char)i;
        }
    }
    for (int i = 0; i < 8; i++) {
        uint32_t halves[2];
        memcpy(halves, &fw_powers_of_ten[whole - digits + sign * i - FW_LEAST_POWER],
               sizeof halves);
        learnt->scales[0][i] = halves[0];
        learnt->scales[1][i] = halves[1];
    }
}

KERNEL __m256i twice(const char bytes[16]) { return _mm256_broadcastsi128_si256(load_four(bytes)); }

/* Settles the values that match the pattern. Returns whether all four are settled now. */
KERNEL bool match_pattern(const char *text, const pattern *learnt, const fw_entries *entries,
                          size_t at, const group *four)
{
    __m256i fours[2], excess[2];
    for (size_t i = 0; i < 2; i++) {
        __m256i bytes =
            _mm256_sub_epi8(_mm256_loadu2_m128i((const __m128i *)(text + 1 + four->digits[i + 2]),
                                                (const __m128i *)(text + 1 + four->digits[i])),
                            twice(learnt->least));
        excess[i] = _mm256_subs_epu8(bytes, twice(learnt->leeway));
        fours[i] = join_fours(_mm256_shuffle_epi8(bytes, twice(learnt->order)));
    }
    lanes parts = (lanes)_mm256_packus_epi32(fours[0], fours[1]); /* 4, 4, 4 digits; exponent */
    __m256i halves =
        _mm256_madd_epi16((__m256i)parts, _mm256_set1_epi64x(INT64_C(1) << 32 | 1 << 16 | 10000));
    __m256i exponents = _mm256_shuffle_epi32((__m256i)(parts >> 48), 0xa0);
    __m256i scales =
        _mm256_blend_epi32(_mm256_permutevar8x32_epi32(
                               _mm256_loadu_si256((const __m256i *)learnt->scales[0]), exponents),
                           _mm256_permutevar8x32_epi32(
                               _mm256_loadu_si256((const __m256i *)learnt->scales[1]), exponents),
                           0xaa);
    __m256d product = to_double(join_halves(halves)) * (__m256d)scales;
    lanes faults = (lanes)_mm256_packs_epi16(excess[0], excess[1]) | near_a_tie(product);
    __m128i matches = low_halves((lanes)(faults == 0));

    __m128i values = (__m128i)_mm256_cvtpd_ps(product) | _mm_slli_epi32(four->minus, 31);
    __m128i ends = _mm_add_epi32(load_four(four->digits), _mm_set1_epi32(1 + learnt->size));
    store_four(entries->values + at, _mm_blendv_epi8((__m128i)_mm_set1_ps(1), values, matches));
    store_four(entries->ends + at, _mm_blendv_epi8(load_four(entries->ends + at), ends, matches));
    return _mm_movemask_epi8(matches | four->settled) == 0xffff;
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

KERNEL void store_values(const numbers *read, const fw_entries *entries, size_t at)
{
    const volatile uint64_t *powers = (const uint64_t *)&read->power; /* faster than a gather */
    __m256d scales = _mm256_setr_pd(fw_powers_of_ten[powers[0]], fw_powers_of_ten[powers[1]],
                                    fw_powers_of_ten[powers[2]], fw_powers_of_ten[powers[3]]);
    __m256d digits = _mm256_fmadd_pd(to_double(join_digits(read->first)), _mm256_set1_pd(1e8),
                                     to_double(join_digits(read->second)));
    lanes near = (lanes)(digits * scales);
    _mm_storeu_ps(entries->values + at, _mm256_cvtpd_ps((__m256d)(near | read->minus << 63)));

    lanes next = read->rest & 0xff;
    lanes ends_line = (lanes)(next == '\n') | (lanes)(next == '\r');
    lanes good =
        ((lanes)(next == ' ') | ends_line) & (lanes)(read->bad == 0) & ~near_a_tie((__m256d)near);
    __m128i *starts = (__m128i *)(entries->starts + at);
    _mm_storeu_si128(starts, _mm_loadu_si128(starts) | low_halves(~good));
    _mm_storeu_si128((__m128i *)(entries->ends + at),
                     _mm_add_epi32(_mm_loadu_si128((const __m128i *)(entries->colons + at)),
                                   low_halves((read->size + 1) | (ends_line & FW_ENDS_LINE))));
}

/* Each step has a loop of its own, as together they make a chain too long for the processor to
 * overlap with the next group's. The groups that need a stage are bits of a mask: a branch would be
 * erratic, and a list would make each store's address, and so every later load, wait for a result.
 */
KERNEL void convert_tile(const char *text, fw_entries entries, size_t start, size_t end,
                         pattern *learnt)
{
    group groups[TILE_GROUPS];
    uint64_t unsettled = 0;
    for (size_t i = 0; start + i * LANES < end; i++) {
        unsettled |= (uint64_t)!read_indices(text, &entries, start + i * LANES, &groups[i]) << i;
    }
    if (learnt->size == 0 && unsettled) {
        const group *first = &groups[_tzcnt_u64(unsettled)];
        size_t lane = _tzcnt_u32(~(unsigned)_mm_movemask_ps((__m128)first->settled));
        char value[2 * sizeof learnt->least] = "";
        learn_pattern(memcpy(value, text + 1 + first->digits[lane], sizeof learnt->least), learnt);
    }
    for (uint64_t left = learnt->size > 0 ? unsettled : 0; left; left = _blsr_u64(left)) {
        size_t i = _tzcnt_u64(left);
        unsettled ^= (uint64_t)match_pattern(text, learnt, &entries, start + i * LANES, &groups[i])
                     << i;
    }
    size_t count = (size_t)_mm_popcnt_u64(unsettled);
    learnt->size = count > TILE_GROUPS * 3 / 4 ? -1 : learnt->size;

    size_t places[TILE_GROUPS];
    numbers read[TILE_GROUPS];
    for (size_t i = 0; i < count; i++, unsettled = _blsr_u64(unsettled)) {
        places[i] = start + _tzcnt_u64(unsettled) * LANES;
        read_mantissas(text, entries.colons + places[i], &read[i]);
    }
    for (size_t i = 0; i < count; i++) {
        read_exponents(&read[i]);
    }
    for (size_t i = 0; i < count; i++) {
        store_values(&read[i], &entries, places[i]);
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
    for (pattern learnt = {0}; at < found.count; at += TILE) {
        convert_tile(window.data, found, at, FW_MIN(at + TILE, found.count), &learnt);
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
