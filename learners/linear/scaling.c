#include "learners/linear/scaling.h"

#include "core/memory.h"

#include <math.h>

static constexpr double COMMON_SHARE = 0.2; /* of the rows, for a feature to count as common */

/* How many times larger or smaller than typical a feature must be to get units of its own. */
static constexpr double FAR_FOR_COMMON = 1.5;
static constexpr double FAR_FOR_RARE = 16;

typedef struct {
    uint32_t slot;
    uint32_t count;
    double sum;
    double squares;
} moments;

/* Of the slots that the sample uses. */
typedef struct {
    moments *entries;
    size_t size;
} moment_table;

static bool gather_moments(const fw_vectors *vectors, size_t slot_count, moment_table *table,
                           fw_error *error)
{
    size_t most = FW_MIN(FW_ITEM_COUNT(uint32_t, vectors->indices), slot_count);
    size_t mask = 15;
    while (mask < FW_MIN(most + most / 8, slot_count - 1)) {
        mask = 2 * mask + 1;
    }
    uint32_t *places = fw_allocate(mask + 1, sizeof *places, error); /* hashed; 0 where free */
    table->entries = places ? fw_allocate(most, sizeof *table->entries, error) : nullptr;
    for (size_t i = 0; table->entries && i < vectors->count; i++) {
        fw_vector row = fw_vectors_row(vectors, i);
        for (size_t j = 0; j < row.size; j++) {
            size_t probe = (row.indices[j] * 0x9e3779b1U) & mask;
            while (places[probe] && table->entries[places[probe] - 1].slot != row.indices[j]) {
                probe = (probe + 1) & mask;
            }
            if (!places[probe]) {
                table->entries[table->size] = (moments){.slot = row.indices[j]};
                places[probe] = (uint32_t)++table->size;
            }
            moments *entry = &table->entries[places[probe] - 1];
            double value = fw_vector_value(row, j);
            entry->count++;
            entry->sum += value;
            entry->squares += value * value;
        }
    }
    free(places);
    return table->entries != nullptr;
}

static double size_of(const moments *entry)
{
    double size = sqrt(entry->squares / entry->count);
    return FW_MIN(FW_MAX(size, 1e-30), 1e38);
}

/* The features' median size, to the nearest power of two so that scaling by it is exact. */
static double typical_size(moment_table table)
{
    enum { ZERO = 128 };
    size_t by_exponent[2 * ZERO] = {};
    for (const moments *entry = table.entries; entry < table.entries + table.size; entry++) {
        by_exponent[ZERO + ilogb(size_of(entry) * M_SQRT2)]++;
    }
    int exponent = -ZERO;
    for (size_t below = by_exponent[0]; below * 2 < table.size;) {
        below += by_exponent[ZERO + ++exponent];
    }
    return table.size ? ldexp(1, exponent) : 1;
}

static fw_unit unit_for(const moments *entry, size_t rows, double typical)
{
    double size = size_of(entry);
    if (entry->count == rows) { /* shifting would fill a sparse one */
        double mean = entry->sum / entry->count;
        double deviation = sqrt(fmax(entry->squares / entry->count - mean * mean, 0));
        if (deviation > 1e-6 * size) {
            return (fw_unit){(float)mean, (float)(1 / deviation)};
        }
    }
    double far = entry->count >= COMMON_SHARE * (double)rows ? FAR_FOR_COMMON : FAR_FOR_RARE;
    bool own = size > typical * far || size * far < typical;
    return (fw_unit){0, (float)(1 / (own ? size : typical))};
}

static bool allocate_units(fw_scaling *scaling, size_t count, fw_error *error)
{
    scaling->units = fw_allocate(count + 1, sizeof *scaling->units, error);
    scaling->count = scaling->units ? count : 0;
    for (size_t slot = 0; scaling->units && slot <= count; slot++) {
        scaling->units[slot].factor = scaling->common_factor;
    }
    return scaling->units != nullptr;
}

static bool choose_units(fw_scaling *scaling, moment_table table, size_t rows, bool alone,
                         fw_error *error)
{
    double typical = alone ? typical_size(table) : 1;
    scaling->common_factor = (float)(1 / typical);
    size_t count = 0;
    for (const moments *entry = table.entries; entry < table.entries + table.size; entry++) {
        fw_unit unit = unit_for(entry, rows, typical);
        if (unit.shift != 0 || unit.factor != scaling->common_factor) {
            count = FW_MAX(count, (size_t)entry->slot + 1);
        }
    }
    if (!allocate_units(scaling, count, error)) {
        return false;
    }
    for (const moments *entry = table.entries; entry < table.entries + table.size; entry++) {
        if (entry->slot < scaling->count) {
            scaling->units[entry->slot] = unit_for(entry, rows, typical);
        }
    }
    return true;
}

/* Featurises only the maps among the sample's columns. */
static bool featurise_maps(const fw_featuriser *featuriser, const fw_column *const *sample,
                           fw_vectors *vectors, fw_error *error)
{
    fw_featuriser maps;
    fw_feature_workspace workspace = {};
    const fw_column **columns = fw_allocate(featuriser->field_count, sizeof *columns, error);
    bool ok = fw_featuriser_copy(&maps, featuriser, error) && columns;
    maps.field_count = maps.cross_count = 0;
    for (size_t i = 0; ok && i < featuriser->field_count; i++) {
        if (featuriser->fields[i].kind == FW_KIND_MAP) {
            columns[maps.field_count] = sample[i];
            maps.fields[maps.field_count++] = featuriser->fields[i];
        }
    }
    ok = ok && fw_featurise(&maps, (fw_selection){.columns = columns, .count = sample[0]->length},
                            &workspace, vectors, error);
    free(columns);
    fw_feature_workspace_free(&workspace);
    fw_featuriser_free(&maps);
    return ok;
}

static bool is_all_ones(const fw_vectors *vectors)
{
    size_t i = 0;
    while (i < vectors->count && fw_vectors_row(vectors, i).uniform == 1) {
        i++;
    }
    return i == vectors->count;
}

bool fw_scaling_fit(fw_scaling *scaling, const fw_featuriser *featuriser,
                    const fw_column *const *sample, fw_error *error)
{
    fw_vectors vectors = {};
    moment_table table = {};
    bool ok = !fw_featuriser_has(featuriser, FW_KIND_MAP) ||
              featurise_maps(featuriser, sample, &vectors, error);
    if (ok && !is_all_ones(&vectors)) {
        ok = gather_moments(&vectors, fw_slot_count(featuriser), &table, error) &&
             choose_units(scaling, table, vectors.count, featuriser->field_count == 1, error);
    }
    free(table.entries);
    fw_vectors_free(&vectors);
    return ok;
}

bool fw_scaling_revise(fw_scaling *scaling, const fw_featuriser *featuriser,
                       const fw_column *const *sample, fw_error *error)
{
    if (scaling->count == 0 || !fw_featuriser_has(featuriser, FW_KIND_MAP)) {
        return true;
    }
    fw_vectors vectors = {};
    uint32_t *rows = fw_allocate(scaling->count, sizeof *rows, error); /* that have each slot */
    bool ok = rows && featurise_maps(featuriser, sample, &vectors, error);
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(uint32_t, vectors.indices); i++) {
        uint32_t slot = FW_ITEMS(uint32_t, vectors.indices)[i];
        if (slot < scaling->count) {
            rows[slot]++;
        }
    }
    for (uint32_t slot = 0; ok && slot < scaling->count; slot++) {
        if (scaling->units[slot].shift != 0 && rows[slot] < vectors.count) {
            FW_PUSH(uint32_t, &scaling->gaps, slot);
        }
    }
    free(rows);
    fw_vectors_free(&vectors);
    return ok && fw_buffer_check(&scaling->gaps, error);
}

static int compare_slots(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Appends the row with a zero in each gap that it lacks. `has` is scratch, with a flag a gap. */
static void append_filled(fw_vector row, const fw_buffer *gaps, bool *has, fw_vectors *out)
{
    const uint32_t *slots = FW_ITEMS(const uint32_t, *gaps);
    size_t count = FW_ITEM_COUNT(uint32_t, *gaps);
    uint32_t start = (uint32_t)FW_ITEM_COUNT(float, out->values);
    fw_buffer_append(&out->indices, row.indices, row.size * sizeof *row.indices);
    for (size_t i = 0; i < row.size; i++) {
        FW_PUSH(float, &out->values, fw_vector_value(row, i));
        const uint32_t *gap = bsearch(&row.indices[i], slots, count, sizeof *slots, compare_slots);
        if (gap) {
            has[gap - slots] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!has[i]) {
            FW_PUSH(uint32_t, &out->indices, slots[i]);
            FW_PUSH(float, &out->values, 0);
        }
        has[i] = false;
    }
    size_t end = FW_ITEM_COUNT(float, out->values);
    out->values.failed |= end > INT32_MAX;
    FW_PUSH(fw_vector_extent, &out->rows, {start, start, (uint32_t)end - start, 0});
}

static bool fill_gaps(const fw_buffer *gaps, fw_vectors *vectors, fw_error *error)
{
    bool *has = fw_allocate(FW_ITEM_COUNT(uint32_t, *gaps), sizeof *has, error);
    if (!has) {
        return false;
    }
    fw_vectors filled = {.count = vectors->count};
    for (size_t row = 0; row < vectors->count; row++) {
        append_filled(fw_vectors_row(vectors, row), gaps, has, &filled);
    }
    free(has);
    fw_vectors_free(vectors);
    *vectors = filled;
    return fw_buffer_check(&filled.rows, error) && fw_buffer_check(&filled.indices, error) &&
           fw_buffer_check(&filled.values, error);
}

static bool stays_uniform(const fw_scaling *scaling, fw_vector row)
{
    for (size_t i = 0; scaling->count && i < row.size; i++) {
        fw_unit unit = fw_scaling_unit(scaling, row.indices[i]);
        if (unit.shift != 0 || unit.factor != scaling->common_factor) {
            return false;
        }
    }
    return true;
}

static bool spell_out_values(fw_vectors *vectors, fw_vector_extent *extent)
{
    extent->first_value = (uint32_t)FW_ITEM_COUNT(float, vectors->values);
    float *values = fw_buffer_extend(&vectors->values, extent->size * sizeof *values);
    for (size_t i = 0; values && i < extent->size; i++) {
        values[i] = extent->uniform;
    }
    extent->uniform = 0;
    return values != nullptr;
}

static void scale_values(const fw_scaling *scaling, const fw_kernels *kernels, fw_vectors *vectors,
                         fw_vector_extent extent)
{
    fw_unit common = {0, scaling->common_factor};
    kernels->scale(scaling->count ? scaling->units : &common, (uint32_t)scaling->count,
                   FW_ITEMS(uint32_t, vectors->indices) + extent.first_index,
                   FW_ITEMS(float, vectors->values) + extent.first_value, extent.size);
}

bool fw_scaling_apply(const fw_scaling *scaling, const fw_kernels *kernels, fw_vectors *vectors,
                      fw_error *error)
{
    if (scaling->gaps.size && vectors->count && !fill_gaps(&scaling->gaps, vectors, error)) {
        return false;
    }
    if (vectors->values.size == vectors->indices.size) { /* every entry has a value, beside it */
        uint32_t size = (uint32_t)FW_ITEM_COUNT(float, vectors->values);
        scale_values(scaling, kernels, vectors, (fw_vector_extent){.size = size});
        return true;
    }
    for (size_t row = 0; row < vectors->count; row++) {
        fw_vector_extent *extent = &FW_ITEMS(fw_vector_extent, vectors->rows)[row];
        float uniform = fminf(extent->uniform * scaling->common_factor, FW_LARGEST_SCALED);
        if (uniform != 0 && stays_uniform(scaling, fw_vectors_row(vectors, row))) {
            extent->uniform = uniform;
        } else if (extent->uniform == 0 || spell_out_values(vectors, extent)) {
            scale_values(scaling, kernels, vectors, *extent);
        } else {
            return fw_fail_memory(error);
        }
    }
    return true;
}

/* Only the slots that have units of their own are written. */
void fw_scaling_encode(const fw_scaling *scaling, fw_buffer *out)
{
    fw_put_f64(out, scaling->target_centre);
    fw_put_f64(out, scaling->target_spread);
    fw_put_f64(out, scaling->common_factor);
    fw_put_u32(out, (uint32_t)scaling->count);
    for (uint32_t slot = 0; slot < scaling->count; slot++) {
        if (scaling->units[slot].shift != 0 ||
            scaling->units[slot].factor != scaling->common_factor) {
            fw_put_u32(out, slot);
            fw_put_f64(out, scaling->units[slot].shift);
            fw_put_f64(out, scaling->units[slot].factor);
        }
    }
    fw_put_u32(out, (uint32_t)scaling->count);
}

static float get_float(fw_decoder *in, double least)
{
    double value = fw_get_f64(in);
    in->failed |= !(value > least && value < 3.4e38);
    return in->failed ? 1 : (float)value;
}

bool fw_scaling_decode(fw_scaling *scaling, size_t slot_count, fw_decoder *in, fw_error *error)
{
    scaling->target_centre = get_float(in, -3.4e38);
    scaling->target_spread = get_float(in, 0);
    scaling->common_factor = get_float(in, 0);
    size_t count = fw_get_bounded(in, slot_count);
    if (!allocate_units(scaling, count, error)) {
        return false;
    }
    for (size_t slot = fw_get_bounded(in, count); slot < count && !in->failed;
         slot = fw_get_bounded(in, count)) {
        scaling->units[slot].shift = get_float(in, -3.4e38);
        scaling->units[slot].factor = get_float(in, 0);
    }
    return fw_decoder_check(in, error);
}

void fw_scaling_free(fw_scaling *scaling)
{
    free(scaling->units);
    fw_buffer_free(&scaling->gaps);
    *scaling = FW_NO_SCALING;
}
