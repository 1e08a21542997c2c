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

static bool emit_row(fw_emitter *emitter, const fw_column *const *columns, size_t row,
                     uint64_t *tokens, fw_error *error)
{
    const fw_featuriser *featuriser = emitter->featuriser;
    for (size_t i = 0; i < featuriser->field_count; i++) {
        emitter->field = i;
        fw_kind kind = featuriser->fields[i].kind;
        if (kind == FW_KIND_TEXT) {
            emit_text(emitter, columns[i], row, false);
        } else if (kind == FW_KIND_MAP
                       ? !fw_emit_nested(emitter, columns[i], row, error)
                       : !fw_emit_scalar(emitter, columns[i], row, &tokens[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < featuriser->cross_count; i++) {
        fw_cross cross = featuriser->crosses[i];
        emitter->field = cross.first;
        uint32_t slot =
            fw_slot_of(emitter, fw_hash_pair(tokens[cross.first], tokens[cross.second]));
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

/* Shuffled rows are taken from all over their batch, which the processor cannot foresee. */
static inline void prefetch_text(const fw_column *column, size_t row)
{
    if (fw_type_is_string(column->type)) {
        fw_text text = fw_column_text(column, row);
        __builtin_prefetch(text.data);
        __builtin_prefetch(text.data + text.size);
    }
}

static bool emit_rows(fw_emitter *emitter, fw_selection rows, fw_error *error)
{
    enum { FEW_FIELDS = 64, PREFETCH_DISTANCE = 2 };
    const fw_featuriser *featuriser = emitter->featuriser;
    const fw_column *first = rows.columns[0];
    bool lone_text = is_lone_text(featuriser);
    uint64_t few_tokens[FEW_FIELDS]; /* so that scoring one row allocates nothing */
    uint64_t *tokens = featuriser->field_count <= FEW_FIELDS
                           ? few_tokens
                           : fw_allocate(featuriser->field_count, sizeof *tokens, error);
    bool ok = tokens != NULL;
    for (size_t i = 0; ok && i < rows.count; i++) {
        size_t row = rows.order ? rows.order[i] : rows.first + i;
        if (rows.order && i + PREFETCH_DISTANCE < rows.count) {
            prefetch_text(first, rows.order[i + PREFETCH_DISTANCE]);
        }
        if (lone_text) {
            fw_end_direct_row(emitter, emit_text(emitter, first, row, true));
        } else {
            ok = emit_row(emitter, rows.columns, row, tokens, error);
        }
    }
    if (tokens != few_tokens) {
        free(tokens);
    }
    return ok;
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
    fw_buffer_free(&workspace->detail);
}
