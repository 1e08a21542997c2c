/* Numbers, codes, categories and times to features, a column at a time: its cells all take the same
 * branches, and share what is worked out from the field. */
#include "features/scalar.h"

#include "features/cell.h"
#include "features/emitter.h"

#include <math.h>

static const fw_text NO_DETAIL = {"", 0};

/* The cell in hand, and copies of what every cell needs, which the compiler can keep in registers.
 */
typedef struct {
    const fw_emitter *emitter;
    const fw_field *field;
    uint64_t seed;
    uint32_t shift;
    bool is_heard;
    fw_cell_features *cell;
    uint32_t count;
} scribe;

FW_KERNEL void add(scribe *self, uint64_t hash, float value, const char *format, fw_text detail)
{
    uint32_t slot = (uint32_t)(hash >> self->shift);
    self->cell->slots[self->count] = slot;
    self->cell->values[self->count++] = value;
    if (self->is_heard) {
        fw_announce(self->emitter, slot, format, detail);
    }
}

FW_KERNEL void add_indicator(scribe *self, uint64_t hash, const char *format, fw_text detail)
{
    self->cell->token = hash;
    add(self, hash, 1, format, detail);
}

FW_KERNEL void add_missing(scribe *self)
{
    add_indicator(self, fw_hash_pair(self->seed, FW_HASH_MISSING), "%c is missing", NO_DETAIL);
}

FW_KERNEL void end_cell(scribe *self)
{
    self->cell++->count = self->count;
    self->count = 0;
}

static fw_text describe_bin(const fw_field *field, uint32_t bin, fw_buffer *detail)
{
    fw_buffer_clear(detail);
    fw_buffer_printf(detail, "[%g, %g)", bin ? field->edges[bin - 1] : -INFINITY,
                     bin < field->edge_count ? field->edges[bin] : INFINITY);
    return fw_buffer_text(detail);
}

/* `edges` are the field's, and then infinities, for a binary search with no branch. */
FW_KERNEL void add_number(scribe *self, const double edges[FW_MAX_BINS], double value)
{
    const fw_field *field = self->field;
    add(self, fw_hash_pair(self->seed, FW_HASH_SCORE), fw_standard_score(field, value), "%c",
        NO_DETAIL);
    uint32_t bin = 0;
#pragma GCC unroll 5
    for (uint32_t step = FW_MAX_BINS / 2; step; step /= 2) {
        bin += step * (edges[bin + step - 1] <= value);
    }
    if (field->edge_count > 1) {
        add(self, fw_hash_pair(self->seed, FW_HASH_RANK), fw_bin_rank(field, bin), "rank of %c",
            NO_DETAIL);
    }
    uint64_t hash = self->cell->token = fw_hash_pair(self->seed, FW_HASH_BIN + bin);
    if (field->edge_count) {
        add(self, hash, 1, "%c in %d",
            self->is_heard ? describe_bin(field, bin, &self->emitter->workspace->detail)
                           : NO_DETAIL);
    }
}

FW_KERNEL void add_category(scribe *self, fw_text value)
{
    if (value.size) {
        add_indicator(self, fw_hash_text(value, self->seed), "%c=%d", value);
    } else {
        add_missing(self);
    }
}

FW_KERNEL void add_time(scribe *self, double seconds)
{
    static const char *const weekdays[] = {
        "Thursday", "Friday",  "Saturday", "Sunday",
        "Monday",   "Tuesday", "Wednesday"}; /* from 1970-01-01 */
    int64_t hours = (int64_t)floor(seconds / 3600);
    int64_t hour_of_week = (hours % 168 + 168) % 168;
    int64_t hour = hour_of_week % 24;
    int64_t weekday = hour_of_week / 24;
    char room[FW_NUMBER_SIZE];
    add_indicator(self, fw_hash_pair(self->seed, FW_HASH_WEEKDAY + weekday), "%c on %d",
                  fw_text_of(weekdays[weekday]));
    add_indicator(self, fw_hash_pair(self->seed, FW_HASH_HOUR + hour), "%c at hour %d",
                  fw_format_integer(hour, room));
}

static void add_categories(scribe self, const fw_column *column, size_t first, size_t count)
{
    for (size_t row = first; row < first + count; row++) {
        char room[FW_SPELLING_SIZE];
        add_category(&self, fw_cell_category(column, row, room));
        end_cell(&self);
    }
}

/* Gives NaN where a value is missing. */
static bool read_values(const fw_field *field, const fw_column *column, size_t first, size_t count,
                        double *values, fw_error *error)
{
    bool is_time = field->kind == FW_KIND_TIME;
    for (size_t i = 0; i < count; i++) {
        fw_cell_state state = is_time
                                  ? fw_cell_time(column, first + i, field->date_order, &values[i])
                                  : fw_cell_number(column, first + i, &values[i]);
        if (state == FW_CELL_MALFORMED) {
            return (is_time ? fw_cell_fail_time : fw_cell_fail_number)(column, first + i, error);
        }
        values[i] = state == FW_CELL_MISSING ? NAN : values[i];
    }
    return true;
}

static void add_values(scribe self, const double *values, size_t count)
{
    const fw_kind kind = self.field->kind;
    double edges[FW_MAX_BINS];
    for (uint32_t i = 0; i < FW_MAX_BINS; i++) {
        edges[i] = i < self.field->edge_count ? self.field->edges[i] : INFINITY;
    }
    for (size_t i = 0; i < count; i++) {
        char room[FW_NUMBER_SIZE];
        if (isnan(values[i])) {
            add_missing(&self);
        } else if (kind == FW_KIND_TIME) {
            add_time(&self, values[i]);
        } else {
            add_number(&self, edges, values[i]);
            if (kind == FW_KIND_CODE) {
                add_category(&self, fw_format_double(values[i], room));
            }
        }
        end_cell(&self);
    }
}

bool fw_featurise_cells(const fw_emitter *emitter, const fw_column *column, size_t first,
                        size_t count, fw_cell_features *cells, fw_error *error)
{
    const fw_field *field = &emitter->featuriser->fields[emitter->field];
    scribe self = {emitter,
                   field,
                   field->seed,
                   64 - emitter->featuriser->bits,
                   emitter->workspace->listener,
                   .cell = cells};
    double values[FW_TILE_ROWS];
    if (field->kind == FW_KIND_CATEGORY) {
        add_categories(self, column, first, count);
    } else if (read_values(field, column, first, count, values, error)) {
        add_values(self, values, count);
    } else {
        return false;
    }
    return true;
}
