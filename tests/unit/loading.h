/* Parses text with a loader, and spells out the rows for comparing. */
#pragma once

#include "loaders/loader.h"
#include "tests/unit/harness.h"

#include <stdlib.h>

/* "~" for a null, "a|b" for a struct, "[a b]" for a list and "[k:v k:v]" for a map. */
static inline void spell_value(const fw_column *column, size_t row, fw_buffer *out)
{
    char room[FW_NUMBER_SIZE];
    if (fw_column_is_null(column, row)) {
        fw_buffer_append_char(out, '~');
    } else if (column->type == FW_STRUCT) {
        for (size_t i = 0; i < column->child_count; i++) {
            fw_buffer_append_string(out, i ? "|" : "");
            spell_value(&column->children[i], row, out);
        }
    } else if (fw_type_is_nested(column->type)) {
        size_t first = fw_column_offset(column, row);
        fw_buffer_append_char(out, '[');
        for (size_t item = first; item < fw_column_offset(column, row + 1); item++) {
            for (size_t i = 0; i < column->child_count; i++) {
                fw_buffer_append_string(out, i ? ":" : item > first ? " " : "");
                spell_value(&column->children[i], item, out);
            }
        }
        fw_buffer_append_char(out, ']');
    } else {
        fw_buffer_append_text(out, fw_column_spell(column, row, room));
    }
}

static inline void spell_rows(const fw_column *rows, fw_buffer *out)
{
    for (size_t row = 0; row < rows->length; row++) {
        spell_value(rows, row, out);
        fw_buffer_append_char(out, '\n');
    }
}

/* Appends the rows of `text`, or the error's message. */
static inline void load_with(fw_cpu_level cpu, const char *name, const char *options, fw_text text,
                             fw_buffer *out)
{
    const fw_loader *loader = fw_loader_find(fw_text_of(name));
    fw_input_settings settings = {};
    fw_arena arena = {};
    fw_error error;
    fw_batch batch = {};
    const fw_option_group groups[] = {
        {fw_input_options, &settings}, {fw_script_input_options, &settings}, {}};
    assert_succeeds(fw_options_parse(groups, fw_text_of(options), &arena, &error));
    fw_parser *parser = fw_parser_create(loader, &settings, text, &error);
    if (parser) {
        parser->cpu = cpu;
    }
    if (parser && fw_batch_init(&batch, &parser->schema, &error) &&
        fw_parse_bytes(parser, text, 0, "data", &batch, &error)) {
        assert_int_equal(FW_ITEM_COUNT(uint64_t, batch.positions), batch.rows.length);
        spell_rows(&batch.rows, out);
    } else {
        fw_buffer_append_string(out, error.message);
    }
    fw_batch_free(&batch);
    fw_parser_destroy(parser);
    fw_arena_free(&arena);
}

/* The same, having checked that the vector kernels change nothing. */
static inline void load(const char *name, const char *options, fw_text text, fw_buffer *out)
{
    fw_buffer vector = {};
    fw_buffer_clear(out);
    load_with(FW_CPU_PORTABLE, name, options, text, out);
    for (fw_cpu_level level = FW_CPU_AVX2; level <= fw_cpu_detect(); level++) {
        fw_buffer_clear(&vector);
        load_with(level, name, options, text, &vector);
        assert_string_equal(fw_buffer_string(out), fw_buffer_string(&vector));
    }
    fw_buffer_free(&vector);
}

/* `outcome` is the rows, which end in a newline, or else some words of the message. */
typedef struct {
    const char *options;
    const char *text;
    const char *outcome;
} load_case;

static inline void check_cases(const char *name, const load_case *cases, size_t count)
{
    fw_buffer got = {};
    for (const load_case *row = cases; row < cases + count; row++) {
        load(name, row->options, fw_text_of(row->text), &got);
        if (fw_text_ends_with(fw_text_of(row->outcome), "\n")) {
            assert_string_equal(fw_buffer_string(&got), row->outcome);
        } else if (!strstr(fw_buffer_string(&got), row->outcome)) {
            fail_msg("\"%s\" gave \"%s\", not \"%s\"", row->text, got.data, row->outcome);
        }
    }
    fw_buffer_free(&got);
}
