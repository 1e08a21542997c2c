#include "learners/linear/tabular.h"

#include "core/hash.h"
#include "core/memory.h"
#include "features/cell.h"
#include "features/scalar.h"

#include <math.h>

enum { MOST_TABLED_WEIGHTS = 1 << 20 };

static void add_weights(const fw_linear *linear, const fw_field *field, uint64_t feature,
                        float value, float *row)
{
    size_t slot = fw_hash_pair(field->seed, feature) >> (64 - linear->featuriser.bits);
    for (size_t k = 0; k < linear->width; k++) {
        row[k] += value * linear->weights[slot * linear->width + k];
    }
}

static void fill_table(const fw_linear *linear, const fw_field *field, float *table)
{
    size_t width = linear->width;
    for (size_t bin = 0; field->edge_count && bin <= field->edge_count; bin++) {
        add_weights(linear, field, FW_HASH_BIN + bin, 1, table + bin * width);
        if (field->edge_count > 1) {
            add_weights(linear, field, FW_HASH_RANK, fw_bin_rank(field, bin), table + bin * width);
        }
    }
    add_weights(linear, field, FW_HASH_MISSING, 1, table + FW_TABLE_MISSING * width);
    add_weights(linear, field, FW_HASH_SCORE, 1, table + FW_TABLE_SCORE * width);
}

/* Crosses need every field's bin. And a text or a map that is alone is featurised in another way,
 * so one number stays beside it. */
static size_t fields_to_table(const fw_linear *linear)
{
    const fw_featuriser *featuriser = &linear->featuriser;
    size_t count = 0;
    for (size_t i = 0; featuriser->cross_count == 0 && i < featuriser->field_count; i++) {
        count += featuriser->fields[i].kind == FW_KIND_NUMBER;
    }
    count = FW_MIN(count, MOST_TABLED_WEIGHTS / FW_TABLE_ROWS / linear->width);
    return count - (count && count + 1 == featuriser->field_count);
}

bool fw_tabular_init(fw_tabular *tabular, const fw_linear *linear, fw_error *error)
{
    const fw_featuriser *whole = &linear->featuriser;
    size_t wanted = fields_to_table(linear), table_size = FW_TABLE_ROWS * linear->width;
    *tabular = (fw_tabular){*whole, .linear = linear,
                            .kernel = FW_TIER_FOR(fw_add_tabled, fw_cpu_detect())};
    if (wanted == 0) {
        return true;
    }
    fw_featuriser *rest = &tabular->rest;
    rest->field_count = 0;
    rest->fields = fw_allocate(whole->field_count - wanted, sizeof *rest->fields, error);
    tabular->rest_columns = fw_allocate(whole->field_count, sizeof(fw_column *), error);
    tabular->is_tabled = fw_allocate(whole->field_count, sizeof(bool), error);
    tabular->tables = fw_allocate(wanted * table_size, sizeof(float), error);
    if (!rest->fields || !tabular->rest_columns || !tabular->is_tabled || !tabular->tables) {
        fw_tabular_free(tabular);
        return false;
    }
    for (size_t i = 0, tabled = 0; i < whole->field_count; i++) {
        tabular->is_tabled[i] = whole->fields[i].kind == FW_KIND_NUMBER && tabled < wanted;
        if (tabular->is_tabled[i]) {
            fill_table(linear, &whole->fields[i], tabular->tables + tabled++ * table_size);
        } else {
            rest->fields[rest->field_count++] = whole->fields[i];
        }
    }
    return true;
}

void fw_tabular_free(fw_tabular *tabular)
{
    if (tabular->linear && tabular->rest.fields != tabular->linear->featuriser.fields) {
        free(tabular->rest.fields);
    }
    free(tabular->rest_columns);
    free(tabular->is_tabled);
    free(tabular->tables);
    *tabular = (fw_tabular){};
}

fw_selection fw_tabular_rest(fw_tabular *tabular, fw_inputs inputs)
{
    for (size_t i = 0, kept = 0; tabular->tables && kept < tabular->rest.field_count; i++) {
        if (!tabular->is_tabled[i]) {
            tabular->rest_columns[kept++] = inputs.columns[i];
        }
    }
    return (fw_selection){tabular->tables ? tabular->rest_columns : inputs.columns, inputs.first,
                          inputs.count};
}

/* Copies an array of floating-point numbers, or says that the column needs a closer look. */
static bool copy_numbers(const fw_column *column, size_t first, size_t count,
                         double *restrict values)
{
    if (column->type == FW_FLOAT) {
        for (size_t i = 0; i < count; i++) {
            values[i] = FW_ITEMS(const float, column->values)[first + i];
        }
    } else if (column->type == FW_DOUBLE) {
        memcpy(values, FW_ITEMS(const double, column->values) + first, count * sizeof *values);
    } else {
        return false;
    }
    for (size_t i = 0; column->validity.size && i < count; i++) {
        values[i] = fw_column_is_null(column, first + i) ? NAN : values[i];
    }
    uint32_t too_large = 0; /* as a float, so that it is quick to tell */
    for (size_t i = 0; i < count; i++) {
        too_large |= fabsf((float)values[i]) == INFINITY;
    }
    return !too_large;
}

static bool read_numbers(const fw_column *column, size_t first, size_t count, double *values,
                         fw_error *error)
{
    if (copy_numbers(column, first, count, values)) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        fw_cell_state state = fw_cell_number(column, first + i, &values[i]);
        if (state == FW_CELL_MALFORMED) {
            return fw_cell_fail_number(column, first + i, error);
        }
        values[i] = state == FW_CELL_MISSING ? NAN : values[i];
    }
    return true;
}

bool fw_tabular_add(const fw_tabular *tabular, fw_inputs inputs, float *margins, fw_error *error)
{
    const fw_featuriser *whole = &tabular->linear->featuriser;
    size_t width = tabular->linear->width;
    for (size_t done = 0; tabular->tables && done < inputs.count; done += FW_TABULAR_STEP) {
        size_t count = FW_MIN(inputs.count - done, FW_TABULAR_STEP);
        double values[FW_TABULAR_STEP];
        memset(values, 0, FW_MIN(count + 32, FW_TABULAR_STEP) * sizeof *values); /* whole vectors */
        const float *table = tabular->tables;
        for (size_t i = 0; i < whole->field_count; i++) {
            if (!tabular->is_tabled[i]) {
                continue;
            }
            if (!read_numbers(inputs.columns[i], inputs.first + done, count, values, error)) {
                return false;
            }
            tabular->kernel(&whole->fields[i], table, width, values, count, margins + done * width);
            table += FW_TABLE_ROWS * width;
        }
    }
    return true;
}

bool fw_tabular_margins(const fw_tabular *tabular, fw_inputs inputs, float *margins,
                        fw_error *error)
{
    size_t width = tabular->linear->width;
    for (size_t i = 0; i < inputs.count; i++) {
        memcpy(margins + i * width, fw_linear_intercepts(tabular->linear), width * sizeof *margins);
    }
    return fw_tabular_add(tabular, inputs, margins, error);
}
