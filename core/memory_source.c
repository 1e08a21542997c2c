#include "core/memory_source.h"

#include "core/column_compare.h"
#include "core/memory.h"

#include <inttypes.h>

enum { NUMBER_TEXT_SIZE = 6 };

typedef struct {
    const fw_column *rows;
    uint64_t end; /* the number of rows up to and including this batch */
} piece;

typedef struct {
    fw_source base;
    uint64_t stride; /* row r starts at r * stride */
    size_t count;
    piece pieces[];
} memory_source;

/* About the bytes that some rows would take as text. */
static uint64_t text_size(const fw_column *column, size_t first, size_t count)
{
    uint64_t size = count;
    if (fw_type_has_offsets(column->type) && count) {
        size_t start = fw_column_offset(column, first);
        count = fw_column_offset(column, first + count) - start;
        first = start;
    }
    if (!fw_type_is_nested(column->type)) {
        return size + count * (fw_type_is_string(column->type) ? 1 : NUMBER_TEXT_SIZE);
    }
    for (size_t i = 0; i < column->child_count; i++) {
        size += text_size(&column->children[i], first, count);
    }
    return size;
}

static const piece *piece_of(const memory_source *source, uint64_t row)
{
    size_t low = 0;
    size_t high = source->count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (source->pieces[middle].end <= row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &source->pieces[low];
}

static uint64_t first_row_from(const memory_source *source, uint64_t place)
{
    return (FW_MIN(place, source->base.size) + source->stride - 1) / source->stride;
}

static bool read_ranges(const fw_source *base, const fw_range *ranges, size_t range_count,
                        fw_batch *batch, fw_error *error)
{
    const memory_source *source = (const memory_source *)base;
    fw_column_clear(&batch->rows);
    fw_buffer_clear(&batch->positions);
    for (const fw_range *range = ranges; range < ranges + range_count; range++) {
        uint64_t end = first_row_from(source, range->end);
        for (uint64_t row = first_row_from(source, range->start); row < end;) {
            const piece *from = piece_of(source, row);
            size_t count = FW_MIN(end, from->end) - row;
            fw_column_append_rows(&batch->rows, from->rows, from->rows->length - (from->end - row),
                                  count);
            uint64_t *positions = fw_buffer_extend(&batch->positions, count * sizeof *positions);
            for (size_t i = 0; positions && i < count; i++) {
                positions[i] = row + i;
            }
            row += count;
        }
    }
    return fw_column_check(&batch->rows, error) && fw_buffer_check(&batch->positions, error);
}

static void locate(const fw_source *, uint64_t position, fw_buffer *place)
{
    fw_buffer_printf(place, "row %" PRIu64, position + 1);
}

static void destroy(fw_source *source)
{
    fw_column_free(&source->schema);
    free(source);
}

fw_source *fw_memory_source(const fw_column *const *batches, size_t count, fw_error *error)
{
    memory_source *source = fw_allocate(1, sizeof *source + count * sizeof(piece), error);
    if (!source) {
        return nullptr;
    }
    source->base = (fw_source){.read = read_ranges, .locate = locate, .destroy = destroy};
    source->count = count;
    bool ok = fw_column_init_like(&source->base.schema, batches[0], error);
    uint64_t rows = 0;
    uint64_t bytes = 0;
    for (size_t i = 0; ok && i < count; i++) {
        ok = fw_check_same_columns(batches[0], batches[i], error);
        rows += batches[i]->length;
        bytes += text_size(batches[i], 0, batches[i]->length);
        source->pieces[i] = (piece){batches[i], rows};
    }
    if (!ok) {
        destroy(&source->base);
        return nullptr;
    }
    source->stride = rows ? bytes / rows : 1;
    source->base.size = rows * source->stride;
    return &source->base;
}
