/* One value of a column, read as a number, a time or a category whatever the column's type. So a
 * model that learned from typed columns scores the same rows as text alike, and the reverse. */
#pragma once

#include "core/column.h"
#include "core/spelling.h"
#include "features/date.h"

typedef enum { FW_CELL_PRESENT, FW_CELL_MISSING, FW_CELL_MALFORMED } fw_cell_state;

/* Null, NaN and the usual words for them ("NA", "?") are missing. Infinity is malformed. */
fw_cell_state fw_cell_number(const fw_column *column, size_t row, double *value);

/* Seconds since 1970, UTC, from a timestamp, a date as text, or seconds or milliseconds. A
 * number that is more likely a day, such as a spreadsheet's 45323 or 20240201, is malformed. */
fw_cell_state fw_cell_time(const fw_column *column, size_t row, fw_date_order order,
                           double *seconds);

/* Whether a text is plainly a category as it stands: ASCII from '/' up, which has no space and no
 * point, and no boolean. It is read eight bytes at a time, as most cells of a table come here. */
static inline bool fw_is_plain_category(fw_text text)
{
    const uint64_t each_byte = 0x0101010101010101U;
    uint64_t faults = 0;
    if (text.size < 8) {
        for (size_t at = 0; at < text.size; at++) {
            faults |= (signed char)text.data[at] < '/';
        }
        return !faults &&
               ((text.size != 4 && text.size != 5) || (text.data[text.size - 1] | 0x20) != 'e');
    }
    for (size_t at = 0; at < text.size; at += 8) {
        uint64_t eight;
        memcpy(&eight, text.data + (at + 8 < text.size ? at : text.size - 8), sizeof eight);
        faults |= eight | (eight - each_byte * '/');
    }
    return !(faults & each_byte * 0x80);
}

fw_text fw_cell_respell_category(const fw_column *column, size_t row, char room[FW_SPELLING_SIZE]);

/* Spelt plainly (core/spelling.h), and one way for a boolean or a number: "3.0" is "3". Digits
 * alone are kept as they are, since "007" may be a code. Empty when missing. */
static inline fw_text fw_cell_category(const fw_column *column, size_t row,
                                       char room[FW_SPELLING_SIZE])
{
    bool is_plain = fw_type_is_string(column->type) && !fw_column_is_null(column, row) &&
                    fw_is_plain_category(fw_column_text(column, row));
    return is_plain ? fw_column_text(column, row) : fw_cell_respell_category(column, row, room);
}

/* The same for a column that is not of strings, which needs less room. */
fw_text fw_cell_spell_typed(const fw_column *column, size_t row, char room[FW_NUMBER_SIZE]);

/* Fails with a message that says which column holds what, where `expected` was wanted. */
bool fw_cell_fail(const fw_column *column, size_t row, const char *expected, fw_error *error);

/* The same for a malformed cell of a column that a model reads as numbers, or as times. */
bool fw_cell_fail_number(const fw_column *column, size_t row, fw_error *error);
bool fw_cell_fail_time(const fw_column *column, size_t row, fw_error *error);
