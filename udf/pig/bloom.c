/* Bloom filters. One is stored as a line of text: the number of hashes, a colon, and a hexadecimal
 * digit for every four bits. A key is hashed as it is spelt, so its type does not matter. */
#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "loaders/paths.h"
#include "udf/pig/kernel.h"
#include "udf/pig/text_form.h"

#include <math.h>

enum { FEWEST_BITS = 1 << 12, MOST_BITS = 1 << 30, MOST_HASHES = 64 };

static const char hexadecimal[] = "0123456789abcdef";

typedef struct {
    int64_t hashes;
    char *digits;
    size_t digit_count;
} filter;

static int value_of(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

/* Whether all of the key's bits were set. With `adds`, they are afterwards. */
static bool visit(filter bloom, fw_pig_value key, bool adds, fw_buffer *room)
{
    fw_buffer_clear(room);
    fw_pig_append_value(key, room);
    uint64_t hash = fw_hash_text(fw_buffer_text(room), 0);
    bool present = true;
    for (int64_t i = 0; i < bloom.hashes && (present || adds); i++) {
        uint64_t bit = fw_hash_pair(hash, (uint64_t)i);
        char *digit = &bloom.digits[(bit >> 2) % bloom.digit_count];
        present &= value_of(*digit) >> (bit & 3) & 1;
        if (adds) {
            *digit = hexadecimal[value_of(*digit) | 1 << (bit & 3)];
        }
    }
    return present;
}

/* "fixed,bits,hashes", or "keys,rate of false positives". */
static bool choose_size(fw_text size, filter *bloom, fw_error *error)
{
    bool fixed = fw_text_starts_with(size, "fixed,");
    fw_text rest = size;
    fw_text item;
    if (fixed) {
        fw_text_next_item(&rest, ',', &item);
    }
    double first = 0;
    double second = 0;
    bool ok = fw_text_next_item(&rest, ',', &item) && fw_parse_double(item, &first) && rest.data &&
              fw_parse_double(rest, &second) && first >= 1 && second > 0 && (fixed || second < 1);
    double bits = fixed ? first : -first * log(second) / (M_LN2 * M_LN2);
    if (!ok || bits > MOST_BITS) {
        return fw_fail(error, FW_BAD_USAGE,
                       "BuildBloom takes a hash's name, then 'fixed', bits and hashes, or else "
                       "keys and a rate; a filter has at most %d bits",
                       MOST_BITS);
    }
    bloom->hashes = (int64_t)fmin(ceil(fixed ? second : -log2(second)), MOST_HASHES);
    bloom->digit_count = (size_t)ceil(fmax(bits, FEWEST_BITS) / 4);
    return true;
}

FW_ROW_KERNEL(build)
{
    filter bloom = {};
    if (!choose_size(fw_text_argument(call, 1, row), &bloom, error)) {
        return false;
    }
    fw_buffer_printf(&result->values, "%d:", (int)bloom.hashes);
    bloom.digits = fw_buffer_extend(&result->values, bloom.digit_count);
    if (!bloom.digits) {
        return fw_fail_memory(error);
    }
    memset(bloom.digits, '0', bloom.digit_count);
    fw_pig_value bag = {&call->arguments[2], row};
    fw_buffer room = {};
    for (size_t i = 0; i < fw_pig_size(bag); i++) {
        fw_pig_value key = fw_pig_item(bag, i);
        bool is_single = !fw_pig_is_null(key) && fw_pig_size(key) == 1;
        visit(bloom, is_single ? fw_pig_item(key, 0) : key, true, &room);
    }
    bool ok = fw_buffer_check(&room, error);
    fw_buffer_free(&room);
    return ok && fw_give_appended(result);
}

typedef struct {
    fw_buffer path, content, room;
    filter bloom;
} stored_filter;

static void free_stored(void *scratch)
{
    stored_filter *stored = scratch;
    fw_buffer_free(&stored->path);
    fw_buffer_free(&stored->content);
    fw_buffer_free(&stored->room);
    free(stored);
}

static bool read_filter(stored_filter *stored, const char *path, fw_error *error)
{
    fw_arena arena = {};
    fw_buffer files = {};
    fw_buffer_clear(&stored->content);
    bool ok = fw_expand_path(path, &files, &arena, error);
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, files); i++) {
        ok = fw_file_read(FW_ITEMS(const char *, files)[i], &stored->content, error);
    }
    fw_buffer_free(&files);
    fw_arena_free(&arena);
    fw_text digits = fw_text_trim(fw_text_of(fw_buffer_string(&stored->content)));
    fw_text hashes;
    filter *bloom = &stored->bloom;
    bool is_filter = fw_text_next_item(&digits, ':', &hashes) &&
                     fw_parse_integer(hashes, &bloom->hashes) && bloom->hashes > 0 &&
                     bloom->hashes <= MOST_HASHES && digits.size &&
                     strspn(digits.data, hexadecimal) == digits.size;
    bloom->digits = (char *)digits.data;
    bloom->digit_count = digits.size;
    return ok && (is_filter || fw_fail(error, FW_BAD_INPUT,
                                       "%s does not hold one filter from farrow's BuildBloom; "
                                       "build it again, over a GROUP ALL",
                                       path));
}

static bool contains(const fw_call *call, fw_column *result, fw_error *error)
{
    stored_filter *stored = *call->scratch ? *call->scratch : fw_allocate(1, sizeof *stored, error);
    *call->scratch = stored;
    for (size_t row = 0; stored && row < call->rows; row++) {
        fw_text path = fw_text_argument(call, 0, row);
        if (!stored->path.size || !fw_text_equal(path, fw_buffer_text(&stored->path))) {
            fw_buffer_clear(&stored->path);
            fw_buffer_append_text(&stored->path, path);
            if (!read_filter(stored, fw_buffer_string(&stored->path), error)) {
                fw_buffer_clear(&stored->path);
                return false;
            }
        }
        fw_pig_value key = {&call->arguments[1], row};
        fw_column_append_integer(result, visit(stored->bloom, key, false, &stored->room));
    }
    return stored && fw_buffer_check(&stored->room, error);
}

const fw_function fw_pig_bloom_functions[] = {
    {FW_PIG("BuildBloom", build, "bytes",
            "A Bloom filter of the bag's tuples, to STORE. The size is `'fixed', bits, hashes` or "
            "`keys, rate`. The hash's name is not needed.",
            "text", "text", "bag"),
     .parameters = {"hash", "size..."}, .usage = "bag", FW_MAY_FAIL},
    {FW_PIG("Bloom", contains, "bool", "False if the key is surely not in the stored filter.",
            "text", "any"),
     .parameters = {"path"}, .usage = "key, ...", .reads_path = true, .packs_arguments = true,
     .free_scratch = free_stored},
    {},
};
