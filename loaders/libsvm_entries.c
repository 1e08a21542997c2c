/* Groups of entries, one a lane, pass through up to three stages, each dearer than the last, until
 * all of the group are settled. An index has 1 to 8 digits.
 *
 *   1. the indices, and values that are just "1"
 *   2. values spelt like the window's first, as a file that printf wrote has them
 *   3. [-] up to 7 digits [. digits] [e+dd], with up to 31 bytes before the exponent */
#include "loaders/libsvm_entries.h"

#ifdef __AVX2__

#include "core/memory.h"
#include "loaders/lanes.h"

enum { INDEX_DIGITS = 8, TILE_GROUPS = 256 / LANES, TILE = TILE_GROUPS * LANES };

static constexpr uint64_t START_BITS = UINT32_MAX;

/* An extent's `next`, in its place in a lane, from the value's end and the byte that is there. */
FW_KERNEL lanes next_after(lanes end, lanes byte) { return (end + 1) << 32 | (byte ^ ' ') << 56; }

FW_KERNEL lanes *extents_at(const fw_entries *entries, size_t at)
{
    return (lanes *)(void *)(entries->extents + at);
}

/* What the first stage hands to the second. */
typedef struct {
    lanes is_one;
    lanes minus;
    uint32_t digits[LANES]; /* the offset of what precedes each value's first digit */
} group;

/* Converts the indices, and takes their values to be 1. Returns whether they all are. */
FW_KERNEL bool read_indices(const char *text, const fw_entries *entries, size_t at, group *rest)
{
    lanes before, after;
    load(text - INDEX_DIGITS, entries->colons + at, &before, &after);
    lanes digits = as_digits(reverse_bytes(before));
    lanes inside = before_first(flag_non_digits(digits));
    *(lanes *)(entries->indices + at) = join_reversed_digits(digits & inside);

    lanes colons = widen(entries->colons + at);
    lanes start = (colons - count_flags(flag_mask(inside))) | (~inside & 1) * FW_NOT_CONVERTED;
    *extents_at(entries, at) = start | next_after(colons + 2, after >> 16);
    *(floats *)(entries->values + at) = (floats){} + 1;

    /* A "1", and then a space or a control character. */
    lanes unlike_one =
        (lanes)WIDE(subs_epu8)((native)(after ^ '1' << 8), (native)((lanes){} + ~(0xdfffULL << 8)));
    rest->is_one = (lanes)(unlike_one == 0);
    rest->minus = (lanes)((after & 0xff00) == '-' << 8);
    store_narrow(rest->digits, colons - rest->minus);
    return zero_lanes(unlike_one) == EVERY_LANE;
}

/* One spelling of a value, without its sign. */
typedef struct {
    char least[16], leeway[16]; /* each byte's least value, and how far above that it may be */
    char order[16];             /* twelve digits, the byte after the value, the exponent's digit */
    double scales[8];           /* by that digit */
    int size;                   /* 0 until it is learnt, and -1 if it is of no use */
} pattern;

static void learn_pattern(const char *value, pattern *learnt)
{
    enum { MOST_DIGITS = 12, FOLLOWER = 13, LONGEST = 15 };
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
    memset(learnt->leeway, -1, sizeof learnt->leeway);
    for (int i = 0, place = MOST_DIGITS - digits; i < size; i++) {
        bool is_digit = i < mantissa ? i != whole : i == size - 1;
        learnt->least[i] = (char)(is_digit || i > mantissa + 1 ? '0' : value[i]);
        learnt->leeway[i] = (char)(!is_digit ? 0 : i < mantissa ? 9 : 7);
        if (is_digit) {
            learnt->order[i < mantissa ? place++ : LONGEST] = (char)i;
        }
    }
    learnt->leeway[size] = ' ';
    learnt->order[FOLLOWER] = (char)size;
    for (int i = 0; i < 8; i++) {
        learnt->scales[i] = fw_powers_of_ten[whole - digits + sign * i - FW_LEAST_POWER];
    }
}

/* Settles the values that match the pattern. Returns whether the whole group is settled now. */
FW_KERNEL bool match_pattern(const char *text, const pattern *learnt, const fw_entries *entries,
                             size_t at, const group *rest)
{
    static const int16_t weights[8] = {100, 1, 100, 1, 100, 1, 256, 1};
    native fours[2], excess[2];
    for (size_t i = 0; i < 2; i++) {
        native bytes = WIDE(sub_epi8)(load_alternate(text + 1, rest->digits + i),
                                      repeat_sixteen(learnt->least));
        excess[i] = WIDE(subs_epu8)(bytes, repeat_sixteen(learnt->leeway));
        fours[i] =
            WIDE(madd_epi16)(join_pairs(WIDE(shuffle_epi8)(bytes, repeat_sixteen(learnt->order))),
                             repeat_sixteen(weights));
    }
    lanes parts = (lanes)WIDE(packus_epi32)(fours[0], fours[1]); /* 4, 4, 4 digits; the rest */
    native halves =
        WIDE(madd_epi16)((native)parts, (native)((lanes){} + (1ULL << 32 | 1 << 16 | 10000)));
    doubles product = to_double(join_halves(halves)) * pick_of_eight(learnt->scales, parts >> 48);
    lanes faults =
        (lanes)WIDE(packs_epi16)(excess[0], excess[1]) | rounding_doubt(product, product);

    lanes one = (lanes)((doubles){} + 1);
    store_floats(entries->values + at,
                 choose(rest->is_one, one, (lanes)product | rest->minus << 63));
    lanes next = next_after(widen(rest->digits) + (uint64_t)(1 + learnt->size), parts >> 56);
    lanes *extents = extents_at(entries, at);
    *extents = choose(rest->is_one | START_BITS, *extents, next);
    return zero_lanes(faults & ~rest->is_one) == EVERY_LANE;
}

/* A group's numbers, while they are read. */
typedef struct {
    lanes first, second; /* sixteen digits, with zeros after those that were written */
    lanes power;         /* of ten, less FW_LEAST_POWER */
    lanes minus;
    lanes cut; /* 1 where more digits were written than are kept */
    lanes bad;
    lanes next; /* for the extents */
    uint32_t ends[LANES];
} numbers;

/* Masks of the digits that start sixteen bytes, from the flags of what are not digits. */
FW_KERNEL lanes count_leading(lanes first_flags, lanes second_flags, lanes *in_first,
                              lanes *in_second)
{
    *in_first = before_first(first_flags);
    *in_second = before_first(second_flags) & (lanes)(first_flags == 0);
    return count_flags(flag_mask(*in_first) + flag_mask(*in_second));
}

FW_KERNEL void read_mantissas(const char *text, const uint32_t *colons, numbers *read)
{
    lanes written, second, in_first, in_second;
    load(text + 1, colons, &written, &second);
    read->minus = (lanes)((written & 0xff) == '-');
    lanes first = as_digits(written) & ~(read->minus & 0xff);
    second = as_digits(second);

    /* The whole part moves up over the point, or where that is missing, over the byte after it. */
    lanes others = flag_non_digits(first);
    lanes whole = before_first(others);
    lanes point = flag_equal(written, '.') & (whole + 1);
    lanes size = count_leading(others ^ point, flag_non_digits(second), &in_first, &in_second);
    read->first = (first & whole) << 8 | (first & in_first & ~(whole << 8 | 0xff));
    read->second = second & in_second;
    read->power = count_flags(flag_mask(whole)) + (1 - 16 - FW_LEAST_POWER);
    read->bad = whole >> 56 | (lanes)(size + read->minus == count_flags(point));
    store_narrow(read->ends, widen(colons) + 1 + size);
}

/* Passes over digits that are too fine to matter, unless the rounding is in doubt anyway. Returns
 * the text after them. */
FW_KERNEL lanes skip_fine_digits(const char *text, numbers *read)
{
    lanes rest, beyond, in_rest, in_beyond;
    load(text, read->ends, &rest, &beyond);
    lanes others = flag_non_digits(as_digits(rest));
    read->cut = ~others & 1;
    if (zero_lanes(read->cut) != EVERY_LANE) {
        lanes size =
            count_leading(others, flag_non_digits(as_digits(beyond)), &in_rest, &in_beyond);
        store_narrow(read->ends, widen(read->ends) + size);
        load(text, read->ends, &rest, &beyond);
    }
    return rest;
}

FW_KERNEL void read_exponents(const char *text, numbers *read)
{
    lanes rest = skip_fine_digits(text, read);
    lanes end = widen(read->ends);
    lanes present = (lanes)((rest & 0xdf) == 'E');
    if (zero_lanes(present) != EVERY_LANE) {
        lanes negative = (lanes)((rest & 0xff00) == '-' << 8);
        lanes has_sign = negative | (lanes)((rest & 0xff00) == '+' << 8);
        lanes digits = as_digits(rest) >> 16 & 0xffff;
        lanes exponent = (lanes)join_pairs((native)digits);
        /* Below 23, the table has the power and the result is zero or a normal float. */
        lanes usable =
            present & has_sign & (lanes)((flag_non_digits(digits) | (22 - exponent) >> 63) == 0);
        read->power += ((exponent ^ negative) - negative) & usable;
        end += usable & 4;
        rest = choose(usable, rest >> 32, rest);
    }
    read->next = next_after(end, rest);
}

FW_KERNEL void store_values(const numbers *read, const fw_entries *entries, size_t at)
{
    const volatile uint64_t *powers = (const uint64_t *)&read->power; /* faster than a gather */
    doubles scales;
    for (size_t lane = 0; lane < LANES; lane++) {
        scales[lane] = fw_powers_of_ten[powers[lane]];
    }
    doubles digits =
        to_double(join_digits(read->first)) * 1e8 + to_double(join_digits(read->second));
    doubles least = digits * scales;
    lanes faults = read->bad | rounding_doubt(least, (digits + to_double(read->cut)) * scales);
    store_floats(entries->values + at, (lanes)least | read->minus << 63);
    lanes *extents = extents_at(entries, at);
    *extents = (*extents & START_BITS) | ((lanes)(faults != 0) & FW_NOT_CONVERTED) | read->next;
}

FW_KERNEL void learn_from(const char *text, const group *first, pattern *learnt)
{
    char value[2 * sizeof learnt->least] = "";
    size_t lane = _tzcnt_u32(zero_lanes(first->is_one));
    learn_pattern(memcpy(value, text + 1 + first->digits[lane], sizeof learnt->least), learnt);
}

/* Each step has a loop of its own, as together they make a chain too long for the processor to
 * overlap with the next group's. The groups that need a stage are bits of a mask: a branch would be
 * erratic, and a list would make each store's address, and so every later load, wait for a result.
 */
FW_KERNEL void convert_tile(const char *text, fw_entries entries, size_t start, size_t end,
                            pattern *learnt)
{
    group groups[TILE_GROUPS];
    uint64_t unsettled = 0;
    for (size_t i = 0; start + i * LANES < end; i++) {
        unsettled |= (uint64_t)!read_indices(text, &entries, start + i * LANES, &groups[i]) << i;
    }
    if (learnt->size == 0 && unsettled) {
        learn_from(text, &groups[_tzcnt_u64(unsettled)], learnt);
    }
    const pattern known = *learnt; /* a copy, which the compiler can keep in registers */
    for (uint64_t left = known.size > 0 ? unsettled : 0; left; left = _blsr_u64(left)) {
        size_t i = _tzcnt_u64(left);
        unsettled ^= (uint64_t)match_pattern(text, &known, &entries, start + i * LANES, &groups[i])
                     << i;
    }
    size_t count = (size_t)_mm_popcnt_u64(unsettled);
    learnt->size = count > TILE_GROUPS / 2 ? -1 : learnt->size;

    size_t places[TILE_GROUPS];
    numbers read[TILE_GROUPS];
    for (size_t i = 0; i < count; i++, unsettled = _blsr_u64(unsettled)) {
        places[i] = start + _tzcnt_u64(unsettled) * LANES;
        read_mantissas(text, entries.colons + places[i], &read[i]);
    }
    for (size_t i = 0; i < count; i++) {
        read_exponents(text, &read[i]);
    }
    for (size_t i = 0; i < count; i++) {
        store_values(&read[i], &entries, places[i]);
    }
}

FW_KERNEL void find_breaks(fw_entries entries)
{
    for (size_t at = 0; at < entries.count; at += 8) {
        unsigned joins = 0;
        for (size_t i = 0; i < 8; i += LANES) {
            lanes seams = *(const lanes *)&entries.extents[at + i].next;
            const lanes *indices = (const lanes *)(entries.indices + at + i);
            lanes falls = *(const lanes *)(entries.indices + at + i + 1) - *indices - 1;
            joins |= zero_lanes((seams ^ seams >> 32) << 32 | falls >> 63) << i;
        }
        entries.breaks[at / 8] = (uint8_t)~joins;
    }
}

void FW_TIERED(fw_convert_entries)(const char *text, fw_entries entries)
{
    /* Looking back from the very first colons would leave the window. */
    size_t at = 0;
    for (; at < entries.count && entries.colons[at] < INDEX_DIGITS; at++) {
        entries.extents[at] = (fw_extent){entries.colons[at] | FW_NOT_CONVERTED, 0};
    }
    for (size_t i = 0; at < entries.count && i < LANES; i++) {
        entries.colons[entries.count + i] = entries.colons[entries.count - 1];
    }
    for (pattern learnt = {}; at < entries.count; at += TILE) {
        convert_tile(text, entries, at, FW_MIN(at + TILE, entries.count), &learnt);
    }
    entries.extents[entries.count].start = FW_OFFSET_BITS | FW_NOT_CONVERTED;
    find_breaks(entries);
}

#endif
