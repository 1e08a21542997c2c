/* Choosing the n-grams, words, crosses and table size that the user left open. */
#include "features/featuriser.h"

#include "core/memory.h"

#include <math.h>

enum {
    DEFAULT_BITS = 20,
    MOST_HASHED_BITS = 22,
    MOST_DIRECT_BITS = 24,
    TABLE_BUDGET = 192 << 20, /* so that a copy, made to store it, stays under 256 MB */
    LONG_TEXT = 1000,         /* bytes, from which words say what n-grams would, and cheaply */
    MUCH_TEXT = 100 << 20,    /* bytes in all, from which the rows make up for fewer sizes */
    MANY_OUTPUTS = 16,
};

/* What the sample's text columns hold, all together. */
typedef struct {
    double rows;
    double bytes;
    double characters;
    double spaces;
} text_shape;

static text_shape measure_text(const fw_featuriser_request *request)
{
    text_shape shape = {};
    for (size_t i = 0; i < request->field_count; i++) {
        const fw_column *column = request->sample[i];
        if (request->fields[i].kind != FW_KIND_TEXT || !fw_type_is_string(column->type) ||
            !column->length) {
            continue;
        }
        size_t start = fw_column_offset(column, 0);
        size_t end = fw_column_offset(column, column->length);
        size_t characters = 0;
        size_t spaces = 0;
        for (size_t at = start; at < end; at++) {
            characters += (column->values.data[at] & 0xc0) != 0x80;
            spaces += column->values.data[at] == ' ';
        }
        shape.rows = (double)column->length;
        shape.bytes += (double)(end - start);
        shape.characters += (double)characters;
        shape.spaces += (double)spaces;
    }
    return shape;
}

static fw_sizes default_ngrams(text_shape shape, const fw_featuriser_request *request)
{
    if (shape.characters == 0) {
        return (fw_sizes){3, 6};
    }
    bool economise = shape.bytes > LONG_TEXT * shape.rows || request->outputs > MANY_OUTPUTS;
    bool is_latin = shape.bytes < 1.25 * shape.characters;
    if (!is_latin) { /* from 2, so that an ideograph is a feature by itself */
        return economise ? (fw_sizes){2, 4} : (fw_sizes){2, 6};
    }
    bool has_words = shape.spaces * 12 > shape.characters;
    bool is_plentiful = shape.bytes * request->total_rows > MUCH_TEXT * shape.rows;
    return (economise || is_plentiful) && has_words ? (fw_sizes){4, 5} : (fw_sizes){3, 6};
}

static bool parse_sizes(const char *option, const char *given, uint32_t limit, fw_sizes *sizes,
                        fw_error *error)
{
    if (!given) {
        return true;
    }
    fw_text second = fw_text_of(given);
    fw_text first;
    int64_t least;
    int64_t most;
    fw_text_next_item(&second, '-', &first);
    if (!fw_parse_integer(first, &least) ||
        !fw_parse_integer(second.data ? second : first, &most) || least > most || most > limit ||
        (least == 0 && most != 0)) {
        return fw_fail(
            error, FW_BAD_USAGE,
            "option '%s' takes a size up to %u, a range such as 1-%u, or 0 for none; not '%s'",
            option, limit, limit, given);
    }
    *sizes = (fw_sizes){(uint32_t)least, (uint32_t)most};
    return true;
}

static bool plan_text(fw_featuriser *featuriser, const fw_featuriser_request *request,
                      text_shape shape, fw_error *error)
{
    const fw_feature_settings *settings = request->settings;
    featuriser->keep_case = settings->keep_case;
    featuriser->by_character = !settings->ngrams;
    featuriser->ngrams = default_ngrams(shape, request);
    if (!parse_sizes("ngrams", settings->ngrams, FW_MAX_NGRAM, &featuriser->ngrams, error)) {
        return false;
    }
    /* Someone who names the n-grams gets those alone. */
    featuriser->words =
        settings->ngrams && featuriser->ngrams.most ? (fw_sizes){0, 0} : (fw_sizes){1, 2};
    return parse_sizes("words", settings->words, FW_MAX_WORD_NGRAM, &featuriser->words, error) &&
           (featuriser->ngrams.most || featuriser->words.most ||
            fw_fail(error, FW_BAD_USAGE,
                    "options 'ngrams' and 'words' are both 0, which leaves text no features"));
}

static bool find_crossed_field(const fw_featuriser_request *request, fw_text name, uint32_t *field,
                               fw_error *error)
{
    for (*field = 0; *field < request->field_count; ++*field) {
        if (fw_text_is(fw_text_trim(name), fw_column_name(request->sample[*field])) &&
            fw_kind_is_scalar(request->fields[*field].kind)) {
            return true;
        }
    }
    return fw_fail(error, FW_BAD_USAGE,
                   "option 'cross' takes pairs such as site:hour, of inputs that are numbers, "
                   "categories or times; '%.*s' is not one",
                   FW_SHOW(name));
}

static bool plan_crosses(fw_featuriser *featuriser, const fw_featuriser_request *request,
                         fw_error *error)
{
    const char *given = request->settings->cross;
    fw_text rest = given ? fw_text_of(given) : (fw_text){};
    featuriser->crosses = fw_allocate(rest.size + 1, sizeof *featuriser->crosses, error);
    for (fw_text second; featuriser->crosses && fw_text_next_item(&rest, ',', &second);) {
        fw_cross *cross = &featuriser->crosses[featuriser->cross_count++];
        fw_text first;
        fw_text_next_item(&second, ':', &first);
        if (!find_crossed_field(request, first, &cross->first, error) ||
            !find_crossed_field(request, second.data ? second : FW_TEXT_LITERAL(""), &cross->second,
                                error)) {
            return false;
        }
    }
    return featuriser->crosses != nullptr;
}

/* The slots that a column needs if it has only integer keys or positions, else 0. */
static double direct_extent(const fw_column *column)
{
    double extent = 0;
    const fw_column *items = column->children;
    if (column->type == FW_LIST && (items->type == FW_FLOAT || items->type == FW_DOUBLE)) {
        for (size_t row = 0; row < column->length; row++) {
            extent = fmax(extent, (double)(fw_column_offset(column, row + 1) -
                                           fw_column_offset(column, row)));
        }
    } else if (column->type == FW_MAP && column->length) {
        for (size_t i = fw_column_offset(column, 0); i < fw_column_offset(column, column->length);
             i++) {
            int64_t key = fw_type_is_integer(items->type) ? fw_column_integer(items, i) : -1;
            if (key < 0 && !(fw_type_is_string(items->type) &&
                             fw_parse_integer(fw_column_text(items, i), &key) && key >= 0)) {
                return 0;
            }
            extent = FW_MAX(extent, (double)key + 1);
        }
    }
    return extent;
}

static uint32_t bits_for(double slots) { return slots > 1 ? (uint32_t)ceil(log2(slots)) : 0; }

/* Distinct n-grams grow about as the square root of the text (Heaps' law), and categories at worst
 * as the rows. The table is kept roomy while that is cheap. */
static uint32_t hashed_bits(const fw_featuriser *featuriser, const fw_featuriser_request *request,
                            text_shape shape)
{
    double sizes =
        (featuriser->ngrams.most ? featuriser->ngrams.most - featuriser->ngrams.least + 1 : 0) +
        featuriser->words.most / 2.0;
    double slots = shape.rows > 0
                       ? 300 * sizes * sqrt(shape.characters / shape.rows * request->total_rows)
                       : 0;
    double values = 0;
    for (size_t i = 0; i < request->field_count; i++) {
        fw_kind kind = request->fields[i].kind;
        values += kind == FW_KIND_TEXT ? 0 : request->total_rows * (kind == FW_KIND_MAP ? 16 : 1);
    }
    slots += fmax(values, fmin(64 * values, 1 << 18));
    uint32_t most = featuriser->ngrams.least == featuriser->ngrams.most && shape.rows > 0
                        ? DEFAULT_BITS
                        : MOST_HASHED_BITS;
    return FW_MIN(FW_MAX(bits_for(slots), 14), most);
}

static uint32_t default_bits(const fw_featuriser *featuriser, const fw_featuriser_request *request,
                             text_shape shape)
{
    size_t rows = request->sample[0]->length;
    if (rows == 0) {
        return DEFAULT_BITS;
    }
    uint32_t bits = hashed_bits(featuriser, request, shape);
    for (size_t i = 0; i < featuriser->field_count; i++) {
        double extent = featuriser->fields[i].direct ? direct_extent(request->sample[i]) : 0;
        /* Rare keys beyond the sample's greatest should fit too, unless the keys are hashes. */
        bool fills_its_range = extent > 0.999 * exp2(bits_for(extent)) && extent > 1 << 16;
        uint32_t needed =
            bits_for(request->total_rows > (double)rows && !fills_its_range ? 2 * extent + (1 << 16)
                                                                            : extent);
        if (extent > 0 && bits_for(extent) <= MOST_DIRECT_BITS) {
            bits = FW_MAX(FW_MIN(needed, MOST_DIRECT_BITS),
                          featuriser->field_count == 1 ? FW_MIN_BITS : bits);
        }
    }
    while (bits > 12 && (request->floats_per_slot * sizeof(float) << bits) > TABLE_BUDGET) {
        bits--;
    }
    return bits;
}

bool fw_featuriser_plan(fw_featuriser *featuriser, const fw_featuriser_request *request,
                        fw_error *error)
{
    *featuriser = (fw_featuriser){.cpu = fw_cpu_detect()};
    featuriser->fields = fw_allocate(request->field_count, sizeof *featuriser->fields, error);
    if (!featuriser->fields) {
        return false;
    }
    for (size_t i = 0; i < request->field_count; i++) {
        featuriser->fields[i] = request->fields[i];
        featuriser->fields[i].direct =
            request->fields[i].kind == FW_KIND_MAP && !fw_featuriser_has(featuriser, FW_KIND_MAP);
        featuriser->field_count++;
    }
    text_shape shape = measure_text(request);
    if (!plan_text(featuriser, request, shape, error) ||
        !plan_crosses(featuriser, request, error)) {
        return false;
    }
    featuriser->bits = request->settings->bits ? (uint32_t)request->settings->bits
                                               : default_bits(featuriser, request, shape);
    return true;
}
