/* What the loaders' parsers share. */
#pragma once

#include "loaders/loader.h"

#define FW_DECLARE_LOADER(name, ...) extern const fw_loader fw_##name##_loader;
FW_LOADERS(FW_DECLARE_LOADER, FW_DECLARE_LOADER)

/* The name that the label's column is to have. */
static inline const char *fw_label_column(const fw_input_settings *settings)
{
    return settings->label ? settings->label : "label";
}

/* The name of a model's input where it has just one, and that has a name; otherwise nullptr. */
static inline const char *fw_only_input(const fw_input_settings *settings)
{
    bool has_one = settings->inputs && settings->inputs->count == 1;
    fw_text name = has_one ? fw_dictionary_text(settings->inputs, 0) : (fw_text){};
    return name.size ? name.data : nullptr;
}

/* The name for a column of text that the file does not name. */
static inline const char *fw_text_column(const fw_input_settings *settings)
{
    const char *name = fw_only_input(settings);
    return name ? name : "text";
}

/* The size of all that precedes the rows of the file that starts with `head`. */
[[nodiscard]] bool fw_parser_preamble(const fw_parser *parser, fw_text head, size_t *size,
                                      fw_error *error);

/* Appends the block's rows to the batch, and checks that memory did not run out. */
[[nodiscard]] bool fw_parser_append(const fw_parser *parser, fw_block *block, fw_batch *batch,
                                    fw_error *error);

/* Empties the batch, but for its block. */
void fw_parser_start_batch(fw_batch *batch);

/* Settles the row at `row`, whose fault is in `error`: true if it is to be skipped, and counted. */
[[nodiscard]] bool fw_parser_reject(const fw_parser *parser, fw_block *block, const char *row,
                                    fw_error *error);

/* Fails if, of all an input's records, too many were corrupt. */
[[nodiscard]] bool fw_parser_check_corruption(const fw_parser *parser, uint64_t corrupt,
                                              uint64_t sound, fw_error *error);

/* Ends the row that starts at `row`, once each column has its value. */
static inline void fw_parser_end_row(const fw_block *block, const char *row, fw_batch *batch)
{
    FW_PUSH(uint64_t, &batch->positions, block->position + (uint64_t)(row - block->bytes.data));
    batch->rows.length++;
}

/* Appends a row to a text column, with U+FFFD for each byte that is not UTF-8. */
void fw_parser_append_text(const fw_parser *parser, fw_column *column, fw_text text);

/* The same for a text that is followed by padding, and is quicker where it is short ASCII. */
static inline void fw_parser_append_padded(const fw_parser *parser, fw_column *column, fw_text text)
{
    uint64_t words[2];
    memcpy(words, text.data, sizeof words);
    uint64_t first = text.size < 8 ? words[0] & ((UINT64_C(1) << 8 * text.size) - 1) : words[0];
    uint64_t second = text.size > 8 ? words[1] << (-8 * text.size & 63) : 0;
    bool is_simple = text.size <= sizeof words && !((first | second) & 0x8080808080808080U);
    char *room = is_simple && column->type != FW_NULL ? fw_buffer_extend(&column->values, text.size)
                                                      : nullptr;
    if (room) {
        memcpy(room, words, sizeof words);
        fw_column_end_row(column);
    } else {
        fw_parser_append_text(parser, column, text);
    }
}
