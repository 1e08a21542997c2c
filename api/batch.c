/* Batches: the caller's arrays as columns. */
#include "api/internal.h"
#include "core/arrow.h"
#include "core/memory.h"

#include <math.h>

farrow_batch *farrow_batch_create(farrow_error *error)
{
    fw_error failure;
    farrow_batch *batch = fw_allocate(1, sizeof *batch, &failure);
    if (batch) {
        batch->rows.type = FW_STRUCT;
    }
    return fw_api_deliver(batch, &failure, error);
}

void farrow_batch_destroy(farrow_batch *batch)
{
    if (batch) {
        fw_column_free(&batch->rows);
        free(batch);
    }
}

size_t farrow_batch_rows(const farrow_batch *batch) { return batch->rows.length; }

const fw_column *fw_api_input(const farrow_batch *batch)
{
    const fw_column *rows = &batch->rows;
    return rows->child_count == 1 && !rows->children[0].name ? &rows->children[0] : rows;
}

/* Moves `column` to the end of `rows`. */
static bool adopt(fw_column *rows, fw_column *column, fw_error *error)
{
    const char *name = fw_column_name(column);
    if (rows->child_count && column->length != rows->length) {
        return fw_fail(error, FW_BAD_USAGE, "column '%s' has %zu rows, and the others have %zu",
                       name, column->length, rows->length);
    }
    if (fw_column_child(rows, name)) {
        return fw_fail(error, FW_BAD_USAGE, "two columns are named '%s'; rename one", name);
    }
    fw_column *place = fw_column_add_child(rows, FW_NULL, nullptr, error);
    if (place) {
        rows->length = column->length;
        *place = *column;
        *column = (fw_column){};
    }
    return place != nullptr;
}

/* Ends each farrow_batch_add_*: names the column and adds it if it was `built`, or frees it. */
static bool add(farrow_batch *batch, const char *name, fw_column *column, bool built,
                fw_error *failure, farrow_error *error)
{
    if (built && name && *name) {
        column->name = fw_copy_text(fw_text_of(name), failure);
        built = column->name != nullptr;
    }
    bool ok = built && fw_column_check(column, failure) && adopt(&batch->rows, column, failure);
    fw_column_free(column);
    return fw_api_report(ok, failure, error);
}

bool farrow_batch_add_texts(farrow_batch *batch, const char *name, const char *const *texts,
                            const size_t *sizes, size_t rows, farrow_error *error)
{
    fw_error failure;
    fw_column column;
    bool ok = fw_column_init(&column, FW_TEXT, nullptr, &failure);
    for (size_t row = 0; ok && row < rows; row++) {
        if (texts[row]) {
            size_t size = sizes ? sizes[row] : strlen(texts[row]);
            fw_column_append_text(&column, (fw_text){texts[row], size});
        } else {
            fw_column_append_null(&column);
        }
    }
    return add(batch, name, &column, ok, &failure, error);
}

bool farrow_batch_add_numbers(farrow_batch *batch, const char *name, const double *numbers,
                              size_t rows, farrow_error *error)
{
    fw_error failure;
    fw_column column = fw_api_borrow_numbers(FW_DOUBLE, numbers, rows);
    for (size_t row = 0; row < rows; row++) {
        if (isnan(numbers[row])) {
            fw_column_set_null(&column, row);
        }
    }
    return add(batch, name, &column, true, &failure, error);
}

static bool check_starts(const int32_t *starts, size_t rows, fw_error *error)
{
    for (size_t row = 0; row < rows; row++) {
        if (starts[row] < 0 || starts[row] > starts[row + 1]) {
            return fw_fail(error, FW_BAD_USAGE,
                           "sparse row %zu runs from entry %d to entry %d; starts must rise from 0",
                           row + 1, starts[row], starts[row + 1]);
        }
    }
    return true;
}

bool farrow_batch_add_sparse(farrow_batch *batch, const char *name, const int32_t *starts,
                             const int32_t *indices, const float *values, size_t rows,
                             farrow_error *error)
{
    fw_error failure;
    fw_column column = {};
    bool ok = check_starts(starts, rows, &failure) &&
              fw_column_init_from(&column, "map<int,float>", &failure);
    if (ok) {
        column.length = rows;
        column.offsets = fw_buffer_borrow(starts, (rows + 1) * sizeof *starts);
        column.children[0] = fw_api_borrow_numbers(FW_INT32, indices, (size_t)starts[rows]);
        column.children[1] = fw_api_borrow_numbers(FW_FLOAT, values, (size_t)starts[rows]);
    }
    return add(batch, name, &column, ok, &failure, error);
}

static bool has_null_rows(const fw_column *column)
{
    for (size_t row = 0; column->validity.size && row < column->length; row++) {
        if (fw_column_is_null(column, row)) {
            return true;
        }
    }
    return false;
}

static bool adopt_fields(fw_column *rows, fw_column *fields, fw_error *error)
{
    if (has_null_rows(fields)) {
        return fw_fail(error, FW_BAD_INPUT, "some rows of the struct are null; filter them out");
    }
    size_t count = rows->child_count;
    size_t length = rows->length;
    for (size_t i = 0; i < fields->child_count; i++) {
        if (!adopt(rows, &fields->children[i], error)) {
            while (rows->child_count > count) {
                fw_column_free(&rows->children[--rows->child_count]);
            }
            rows->length = length;
            return false;
        }
    }
    return true;
}

bool farrow_batch_add_arrow(farrow_batch *batch, const char *name, const struct ArrowSchema *schema,
                            const struct ArrowArray *array, farrow_error *error)
{
    fw_error failure;
    fw_column column;
    bool ok = fw_arrow_import(schema, array, &column, &failure);
    if (!ok || name || column.type != FW_STRUCT) {
        return add(batch, name, &column, ok, &failure, error);
    }
    ok = adopt_fields(&batch->rows, &column, &failure);
    fw_column_free(&column);
    return fw_api_report(ok, &failure, error);
}
