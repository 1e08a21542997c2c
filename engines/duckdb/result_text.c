#include "engines/duckdb/result_text.h"

#include "core/file.h"
#include "core/printable.h"

static void append_value(fw_buffer *out, const fw_column *column, size_t row);

static void append_struct(fw_buffer *out, const fw_column *column, size_t row)
{
    for (size_t i = 0; i < column->child_count; i++) {
        fw_buffer_append_string(out, i ? ", " : "{");
        fw_append_printable(out, fw_text_of(fw_column_name(&column->children[i])));
        fw_buffer_append_string(out, ": ");
        append_value(out, &column->children[i], row);
    }
    fw_buffer_append_char(out, '}');
}

static void append_items(fw_buffer *out, const fw_column *column, size_t row)
{
    size_t start = fw_column_offset(column, row);
    fw_buffer_append_char(out, column->type == FW_MAP ? '{' : '[');
    for (size_t item = start; item < fw_column_offset(column, row + 1); item++) {
        for (size_t i = 0; i < column->child_count; i++) {
            fw_buffer_append_string(out, i ? "=" : item > start ? ", " : "");
            append_value(out, &column->children[i], item);
        }
    }
    fw_buffer_append_char(out, column->type == FW_MAP ? '}' : ']');
}

static void append_value(fw_buffer *out, const fw_column *column, size_t row)
{
    char room[FW_NUMBER_SIZE];
    if (fw_column_is_null(column, row)) {
        fw_buffer_append_string(out, "NULL");
    } else if (fw_type_is_nested(column->type)) {
        (column->type == FW_STRUCT ? append_struct : append_items)(out, column, row);
    } else {
        fw_append_printable(out, fw_column_spell(column, row, room));
    }
}

static void append_rows(fw_buffer *out, const fw_column *rows, fw_result_style style)
{
    for (size_t row = 0; row < rows->length; row++) {
        for (size_t i = 0; i < rows->child_count; i++) {
            const fw_column *column = &rows->children[i];
            char room[FW_NUMBER_SIZE];
            if (style == FW_RESULT_PLAN) {
                fw_buffer_append_text(out, fw_column_spell(column, row, room));
            } else if (!fw_column_is_null(column, row)) {
                append_value(out, column, row);
            }
            bool ends_line = i + 1 == rows->child_count || style == FW_RESULT_PLAN;
            fw_buffer_append_char(out, ends_line ? '\n' : '\t');
        }
    }
}

static void append_header(fw_buffer *out, const fw_column *schema)
{
    for (size_t i = 0; i < schema->child_count; i++) {
        fw_append_printable(out, fw_text_of(fw_column_name(&schema->children[i])));
        fw_buffer_append_char(out, i + 1 < schema->child_count ? '\t' : '\n');
    }
}

bool fw_write_result(fw_stream *stream, fw_result_style style, int output, fw_error *error)
{
    fw_buffer text = {};
    fw_batch batch;
    bool ok = fw_batch_init(&batch, &stream->schema, error);
    for (bool finished = false, first = true; ok && !finished; first = false) {
        fw_buffer_clear(&text);
        ok = stream->take(stream, &batch, &finished, error) &&
             (finished || stream->decode(stream, &batch, error));
        if (first && (style == FW_RESULT_TABLE || (style == FW_RESULT_TABLE_IF_ANY && !finished))) {
            append_header(&text, &stream->schema);
        }
        if (ok && !finished) {
            append_rows(&text, &batch.rows, style);
        }
        ok = ok && fw_buffer_check(&text, error) &&
             fw_write_all(output, fw_buffer_text(&text), "standard output", error);
    }
    fw_batch_free(&batch);
    fw_buffer_free(&text);
    return ok;
}
