/* A featuriser's life cycle, and its place in the model file. */
#include "features/featuriser.h"

#include "core/memory.h"

#include <math.h>

enum { LEAST_FIELD_SIZE = 40, DAY_FIRST = 1, DIRECT = 2, CLOSED = 4, ORDER_UNKNOWN = 8 };

enum { KEEP_CASE = 1, BY_CHARACTER = 2 };

bool fw_featuriser_has(const fw_featuriser *featuriser, fw_kind kind)
{
    for (size_t i = 0; i < featuriser->field_count; i++) {
        if (featuriser->fields[i].kind == kind) {
            return true;
        }
    }
    return false;
}

bool fw_featuriser_copy(fw_featuriser *copy, const fw_featuriser *original, fw_error *error)
{
    *copy = *original;
    copy->fields = fw_allocate(original->field_count, sizeof *copy->fields, error);
    copy->crosses = fw_allocate(original->cross_count, sizeof *copy->crosses, error);
    if (!copy->fields || !copy->crosses) {
        return false;
    }
    memcpy(copy->fields, original->fields, original->field_count * sizeof *copy->fields);
    for (size_t i = 0; i < original->cross_count; i++) {
        copy->crosses[i] = original->crosses[i];
    }
    return true;
}

void fw_featuriser_free(fw_featuriser *featuriser)
{
    free(featuriser->fields);
    free(featuriser->crosses);
    *featuriser = (fw_featuriser){};
}

void fw_featuriser_encode(const fw_featuriser *featuriser, fw_buffer *out)
{
    fw_put_u32(out, featuriser->bits);
    fw_put_u32(out, featuriser->ngrams.least);
    fw_put_u32(out, featuriser->ngrams.most);
    fw_put_u32(out, featuriser->words.least);
    fw_put_u32(out, featuriser->words.most);
    fw_put_u32(out, (featuriser->keep_case ? KEEP_CASE : 0) |
                        (featuriser->by_character ? BY_CHARACTER : 0));
    for (size_t i = 0; i < featuriser->field_count; i++) {
        const fw_field *field = &featuriser->fields[i];
        fw_put_u32(out, field->kind);
        fw_put_u32(out, (field->date_order == FW_DAY_FIRST ? DAY_FIRST : 0) |
                            (field->kind == FW_KIND_TIME && field->date_order == FW_ORDER_UNKNOWN
                                 ? ORDER_UNKNOWN
                                 : 0) |
                            (field->direct ? DIRECT : 0) | (field->closed ? CLOSED : 0));
        fw_put_u64(out, field->seed);
        fw_put_f64(out, field->centre);
        fw_put_f64(out, field->spread);
        fw_put_u64(out, field->edge_count);
        fw_buffer_append(out, field->edges, field->edge_count * sizeof *field->edges);
    }
    fw_put_u32(out, (uint32_t)featuriser->cross_count);
    fw_buffer_append(out, featuriser->crosses,
                     featuriser->cross_count * sizeof *featuriser->crosses);
}

static fw_sizes decode_sizes(fw_decoder *in, uint32_t limit)
{
    uint32_t least = fw_get_bounded(in, limit);
    return (fw_sizes){least, fw_get_bounded(in, limit)};
}

static void decode_field(fw_field *field, fw_decoder *in)
{
    field->kind = (fw_kind)fw_get_bounded(in, FW_KIND_MAP);
    uint32_t flags = fw_get_bounded(in, DAY_FIRST | DIRECT | CLOSED | ORDER_UNKNOWN);
    field->date_order = flags & ORDER_UNKNOWN ? FW_ORDER_UNKNOWN
                        : flags & DAY_FIRST   ? FW_DAY_FIRST
                                              : FW_MONTH_FIRST;
    field->direct = flags & DIRECT;
    field->closed = flags & CLOSED;
    field->seed = fw_get_u64(in);
    field->centre = fw_get_f64(in);
    field->spread = fw_get_f64(in);
    uint64_t edge_count = fw_get_u64(in);
    in->failed |= edge_count >= FW_MAX_BINS || !isfinite(field->centre) || !(field->spread > 0);
    for (; !in->failed && field->edge_count < edge_count; field->edge_count++) {
        field->edges[field->edge_count] = fw_get_f64(in);
    }
}

static uint32_t decode_crossed_field(const fw_featuriser *featuriser, fw_decoder *in)
{
    uint32_t field = fw_get_bounded(in, featuriser->field_count - 1);
    in->failed |= !fw_kind_is_scalar(featuriser->fields[field].kind);
    return field;
}

bool fw_featuriser_decode(fw_featuriser *featuriser, size_t field_count, fw_decoder *in,
                          fw_error *error)
{
    *featuriser = (fw_featuriser){.bits = fw_get_bounded(in, FW_MAX_BITS), .cpu = fw_cpu_detect()};
    featuriser->ngrams = decode_sizes(in, FW_MAX_NGRAM);
    featuriser->words = decode_sizes(in, FW_MAX_WORD_NGRAM);
    uint32_t flags = fw_get_bounded(in, KEEP_CASE | BY_CHARACTER);
    featuriser->keep_case = flags & KEEP_CASE;
    featuriser->by_character = flags & BY_CHARACTER;
    in->failed |= featuriser->bits < FW_MIN_BITS || field_count == 0 ||
                  field_count > in->rest.size / LEAST_FIELD_SIZE;
    if (!fw_decoder_check(in, error)) {
        return false;
    }
    featuriser->fields = fw_allocate(field_count, sizeof *featuriser->fields, error);
    if (!featuriser->fields) {
        return false;
    }
    featuriser->field_count = field_count;
    for (size_t i = 0; i < field_count; i++) {
        decode_field(&featuriser->fields[i], in);
    }
    size_t cross_count = fw_get_bounded(in, in->rest.size / sizeof(fw_cross));
    featuriser->crosses = fw_allocate(cross_count, sizeof *featuriser->crosses, error);
    if (!featuriser->crosses) {
        return false;
    }
    featuriser->cross_count = cross_count;
    for (size_t i = 0; i < cross_count; i++) {
        featuriser->crosses[i].first = decode_crossed_field(featuriser, in);
        featuriser->crosses[i].second = decode_crossed_field(featuriser, in);
    }
    return fw_decoder_check(in, error);
}
