/* Numbers, codes, categories and times to features. */
#include "features/scalar.h"

#include "features/cell.h"
#include "features/emitter.h"

#include <math.h>
#include <stdio.h>

static const fw_text NO_DETAIL = {"", 0};

static const fw_field *field_of(const fw_emitter *emitter)
{
    return &emitter->featuriser->fields[emitter->field];
}

static uint64_t emit_indicator(fw_emitter *emitter, uint64_t hash, const char *format,
                               fw_text detail)
{
    fw_emit(emitter, fw_slot_of(emitter, hash), 1, format, detail);
    return hash;
}

static uint64_t emit_missing(fw_emitter *emitter)
{
    return emit_indicator(emitter, fw_hash_pair(field_of(emitter)->seed, FW_HASH_MISSING),
                          "%c is missing", NO_DETAIL);
}

static fw_text describe_bin(const fw_emitter *emitter, uint32_t bin)
{
    const fw_field *field = field_of(emitter);
    fw_buffer *detail = &emitter->workspace->detail;
    if (!emitter->workspace->listener) {
        return NO_DETAIL;
    }
    fw_buffer_clear(detail);
    fw_buffer_printf(detail, "[%g, %g)", bin ? field->edges[bin - 1] : -INFINITY,
                     bin < field->edge_count ? field->edges[bin] : INFINITY);
    return fw_buffer_text(detail);
}

static uint64_t emit_number(fw_emitter *emitter, double value)
{
    const fw_field *field = field_of(emitter);
    fw_emit(emitter, fw_slot_of(emitter, fw_hash_pair(field->seed, FW_HASH_SCORE)),
            fw_standard_score(field, value), "%c", NO_DETAIL);
    uint32_t bin = 0;
    for (uint32_t i = 0; i < field->edge_count; i++) {
        bin += field->edges[i] <= value;
    }
    if (field->edge_count > 1) {
        fw_emit(emitter, fw_slot_of(emitter, fw_hash_pair(field->seed, FW_HASH_RANK)),
                fw_bin_rank(field, bin), "rank of %c", NO_DETAIL);
    }
    uint64_t hash = fw_hash_pair(field->seed, FW_HASH_BIN + bin);
    return field->edge_count ? emit_indicator(emitter, hash, "%c in %d", describe_bin(emitter, bin))
                             : hash;
}

static uint64_t emit_category(fw_emitter *emitter, fw_text value)
{
    return value.size ? emit_indicator(emitter, fw_hash_text(value, field_of(emitter)->seed),
                                       "%c=%d", value)
                      : emit_missing(emitter);
}

static uint64_t emit_time(fw_emitter *emitter, double seconds)
{
    static const char *const weekdays[] = {
        "Thursday", "Friday",  "Saturday", "Sunday",
        "Monday",   "Tuesday", "Wednesday"}; /* from 1970-01-01 */
    int64_t hours = (int64_t)floor(seconds / 3600);
    int64_t hour_of_week = (hours % 168 + 168) % 168;
    int64_t hour = hour_of_week % 24;
    int64_t weekday = hour_of_week / 24;
    uint64_t seed = field_of(emitter)->seed;
    char room[FW_NUMBER_SIZE];
    emit_indicator(emitter, fw_hash_pair(seed, FW_HASH_WEEKDAY + weekday), "%c on %d",
                   fw_text_of(weekdays[weekday]));
    return emit_indicator(emitter, fw_hash_pair(seed, FW_HASH_HOUR + hour), "%c at hour %d",
                          fw_format_integer(hour, room));
}

bool fw_emit_scalar(fw_emitter *emitter, const fw_column *column, size_t row, uint64_t *token,
                    fw_error *error)
{
    const fw_field *field = field_of(emitter);
    char room[FW_SPELLING_SIZE];
    if (field->kind == FW_KIND_CATEGORY) {
        *token = emit_category(emitter, fw_cell_category(column, row, room));
        return true;
    }
    bool is_time = field->kind == FW_KIND_TIME;
    double value = 0;
    fw_cell_state state = is_time ? fw_cell_time(column, row, field->date_order, &value)
                                  : fw_cell_number(column, row, &value);
    if (state == FW_CELL_MALFORMED) {
        return (is_time ? fw_cell_fail_time : fw_cell_fail_number)(column, row, error);
    }
    if (state == FW_CELL_MISSING) {
        *token = emit_missing(emitter);
    } else {
        *token = is_time ? emit_time(emitter, value) : emit_number(emitter, value);
    }
    if (state == FW_CELL_PRESENT && field->kind == FW_KIND_CODE) {
        *token = emit_category(emitter, fw_format_double(value, room));
    }
    return true;
}
