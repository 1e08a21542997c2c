/* The loop over rows and fields. */
#include "features/cell.h"
#include "features/emitter.h"
#include "features/sparse.h"

#include "core/memory.h"
#include "core/printable.h"

static float emit_text(fw_emitter *emitter, const fw_column *column, size_t row,
                       bool may_be_uniform)
{
    char room[FW_NUMBER_SIZE];
    fw_text text =
        fw_column_is_null(column, row) ? FW_TEXT_LITERAL("") : fw_column_spell(column, row, room);
    return FW_TIER_FOR(fw_emit_text, emitter->featuriser->cpu)(emitter, text, may_be_uniform);
}

static fw_text describe_cross(const fw_emitter *emitter, fw_cross cross,
                              const fw_column *const *columns, size_t row)
{
    char room[FW_SPELLING_SIZE];
    fw_buffer *detail = &emitter->workspace->detail;
    fw_buffer_clear(detail);
    if (emitter->workspace->listener) {
        fw_buffer_append_text(detail, fw_cell_category(columns[cross.first], row, room));
        fw_buffer_printf(detail, " & %s=", fw_column_name(columns[cross.second]));
        fw_buffer_append_text(detail, fw_cell_category(columns[cross.second], row, room));
    }
    return fw_buffer_text(detail);
}

/* Some rows, with the features of their scalar fields: [field][row]. */
typedef struct {
    fw_selection rows;
    fw_cell_features *cells;
} tile;

/* Adds the cells of the scalar fields from `field` on. Returns the first field that is not one. */
static size_t emit_cells(fw_emitter *emitter, tile some, size_t field, size_t row)
{
    const fw_field *fields = emitter->featuriser->fields;
    size_t end = emitter->featuriser->field_count;
    fw_vectors *vectors = emitter->vectors;
    uint32_t *slots =
        fw_buffer_reserve(&vectors->indices, (end - field) * sizeof some.cells->slots);
    float *values = fw_buffer_reserve(&vectors->values, (end - field) * sizeof some.cells->values);
    if (!slots || !values) {
        return end;
    }
    size_t count = 0;
    for (; field < end && fw_kind_is_scalar(fields[field].kind); field++) {
        const fw_cell_features *cell = &some.cells[field * some.rows.count + row];
        memcpy(slots + count, cell->slots, sizeof cell->slots);
        memcpy(values + count, cell->values, sizeof cell->values);
        count += cell->count;
    }
    vectors->indices.size += count * sizeof *slots;
    vectors->values.size += count * sizeof *values;
    return field;
}

static bool emit_row(fw_emitter *emitter, tile some, size_t within, fw_error *error)
{
    const fw_featuriser *featuriser = emitter->featuriser;
    const fw_column *const *columns = some.rows.columns;
    size_t row = some.rows.first + within;
    for (size_t i = 0; (i = emit_cells(emitter, some, i, within)) < featuriser->field_count; i++) {
        emitter->field = i;
        if (featuriser->fields[i].kind == FW_KIND_TEXT) {
            emit_text(emitter, columns[i], row, false);
        } else if (!fw_emit_nested(emitter, columns[i], row, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < featuriser->cross_count; i++) {
        fw_cross cross = featuriser->crosses[i];
        emitter->field = cross.first;
        uint32_t slot = fw_slot_of(
            emitter, fw_hash_pair(some.cells[cross.first * some.rows.count + within].token,
                                  some.cells[cross.second * some.rows.count + within].token));
        fw_emit(emitter, slot, 1, "%c=%d", describe_cross(emitter, cross, columns, row));
    }
    fw_end_row(emitter);
    return true;
}

/* The commonest model reads one text, and its rows need none of the merging that others do. */
static bool is_lone_text(const fw_featuriser *featuriser)
{
    return featuriser->field_count == 1 && featuriser->fields[0].kind == FW_KIND_TEXT;
}

static bool check_shapes(const fw_featuriser *featuriser, const fw_column *const *columns,
                         fw_error *error)
{
    for (size_t i = 0; i < featuriser->field_count; i++) {
        fw_kind kind = featuriser->fields[i].kind;
        if (columns[i]->type != FW_NULL &&
            fw_type_is_nested(columns[i]->type) != (kind == FW_KIND_MAP)) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the model learned its input '%s' as a %s, but this is %s; give it the "
                           "kind of data that it was trained on",
                           fw_column_name(columns[i]),
                           kind == FW_KIND_MAP ? "feature map" : fw_kind_name(kind),
                           kind == FW_KIND_MAP ? "a single value" : "a map, list or struct");
        }
    }
    return true;
}

static bool emit_tile(fw_emitter *emitter, fw_selection rows, fw_error *error)
{
    const fw_featuriser *featuriser = emitter->featuriser;
    tile some = {rows, fw_buffer_scratch(&emitter->workspace->cells,
                                         featuriser->field_count * rows.count * sizeof *some.cells,
                                         error)};
    bool ok = some.cells != nullptr;
    for (size_t i = 0; ok && i < featuriser->field_count; i++) {
        emitter->field = i;
        ok = !fw_kind_is_scalar(featuriser->fields[i].kind) ||
             fw_featurise_cells(emitter, rows.columns[i], rows.first, rows.count,
                                some.cells + i * rows.count, error);
    }
    for (size_t within = 0; ok && within < rows.count; within++) {
        ok = emit_row(emitter, some, within, error);
    }
    return ok;
}

static bool emit_rows(fw_emitter *emitter, fw_selection rows, fw_error *error)
{
    size_t end = rows.first + rows.count;
    if (is_lone_text(emitter->featuriser)) {
        for (size_t row = rows.first; row < end; row++) {
            fw_end_direct_row(emitter, emit_text(emitter, rows.columns[0], row, true));
        }
        return true;
    }
    enum { CACHED_CELLS = 4096, LEAST_TILE_ROWS = 4 };
    size_t most =
        FW_MIN(LEAST_TILE_ROWS + CACHED_CELLS / emitter->featuriser->field_count, FW_TILE_ROWS);
    for (size_t first = rows.first; first < end; first += most) {
        if (!emit_tile(emitter, (fw_selection){rows.columns, first, FW_MIN(end - first, most)},
                       error)) {
            return false;
        }
    }
    return true;
}

bool fw_featurise(const fw_featuriser *featuriser, fw_selection rows,
                  fw_feature_workspace *workspace, fw_vectors *vectors, fw_error *error)
{
    if (!workspace->listener && FW_TIER_FOR(fw_copy_sparse_rows, featuriser->cpu)(
                                    featuriser, rows, &workspace->key_bits, vectors)) {
        return true;
    }
    fw_emitter emitter;
    return check_shapes(featuriser, rows.columns, error) &&
           fw_emitter_start(&emitter, featuriser, workspace, vectors, error) &&
           emit_rows(&emitter, rows, error) && fw_buffer_check(&vectors->rows, error) &&
           fw_buffer_check(&vectors->indices, error) && fw_buffer_check(&vectors->values, error);
}

void fw_feature_name(const char *column, const char *format, fw_text detail, fw_buffer *out)
{
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            fw_buffer_append_char(out, *at);
        } else if (*++at == 'c') {
            fw_append_printable(out, fw_text_of(*column ? column : "input"));
        } else {
            fw_append_printable(out, detail);
        }
    }
}

void fw_feature_workspace_free(fw_feature_workspace *workspace)
{
    fw_buffer_free(&workspace->seen.keys);
    fw_buffer_free(&workspace->scratch);
    fw_buffer_free(&workspace->respelt);
    fw_buffer_free(&workspace->cells);
    fw_buffer_free(&workspace->detail);
}
