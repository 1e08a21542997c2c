#include "features/cell.h"

#include "features/date.h"

#include <math.h>

static bool means_missing(fw_text text)
{
    static const char *const words[] = {"",    "?",   "-",    "na",   "n/a", "#n/a",
                                        "nan", "nat", "null", "none", "\\n"};
    for (size_t i = 0; i < FW_COUNT(words); i++) {
        if (fw_text_equal_folded(text, fw_text_of(words[i]))) {
            return true;
        }
    }
    return false;
}

fw_cell_state fw_cell_number(const fw_column *column, size_t row, double *value)
{
    if (fw_column_is_null(column, row)) {
        return FW_CELL_MISSING;
    }
    if (fw_type_is_string(column->type)) {
        fw_text text = fw_text_trim(fw_column_text(column, row));
        if (fw_parse_double(text, value)) {
            return FW_CELL_PRESENT;
        }
        return means_missing(text) ? FW_CELL_MISSING : FW_CELL_MALFORMED;
    }
    if (fw_type_is_nested(column->type)) {
        return FW_CELL_MALFORMED;
    }
    *value = fw_column_number(column, row);
    if (isnan(*value)) {
        return FW_CELL_MISSING;
    }
    return isinf(*value) ? FW_CELL_MALFORMED : FW_CELL_PRESENT;
}

fw_cell_state fw_cell_time(const fw_column *column, size_t row, bool day_first, double *seconds)
{
    fw_cell_state state = fw_cell_number(column, row, seconds);
    if (state == FW_CELL_PRESENT) {
        if (column->type == FW_TIMESTAMP) {
            *seconds /= 1e6;
        } else if (fabs(*seconds) > 1e11) { /* as seconds, that would be after the year 5000 */
            *seconds /= 1e3;
        }
        return fabs(*seconds) < 1e14 ? state : FW_CELL_MALFORMED;
    }
    bool is_date = state == FW_CELL_MALFORMED && fw_type_is_string(column->type) &&
                   fw_parse_date(fw_text_trim(fw_column_text(column, row)), day_first, seconds);
    return is_date ? FW_CELL_PRESENT : state;
}

fw_text fw_cell_category(const fw_column *column, size_t row, char room[FW_NUMBER_SIZE])
{
    double number;
    if (fw_column_is_null(column, row)) {
        return FW_TEXT_LITERAL("");
    }
    if (column->type == FW_FLOAT || column->type == FW_DOUBLE) {
        number = fw_column_number(column, row);
        if (isnan(number)) {
            return FW_TEXT_LITERAL("");
        }
        if (fabs(number) < 0x1p63 && number == trunc(number)) {
            return fw_format_integer((int64_t)number, room);
        }
    }
    fw_text text = fw_text_trim(fw_column_spell(column, row, room));
    if (fw_text_equal_folded(text, FW_TEXT_LITERAL("true"))) {
        return FW_TEXT_LITERAL("true");
    }
    if (fw_text_equal_folded(text, FW_TEXT_LITERAL("false"))) {
        return FW_TEXT_LITERAL("false");
    }
    bool has_point =
        fw_type_is_string(column->type) && text.size < 17 && memchr(text.data, '.', text.size);
    return has_point && fw_parse_double(text, &number) ? fw_format_double(number, room) : text;
}

bool fw_cell_fail(const fw_column *column, size_t row, const char *expected, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    fw_text value = fw_type_is_nested(column->type) ? FW_TEXT_LITERAL("a nested value")
                                                    : fw_column_spell(column, row, room);
    return fw_fail_row(error, row, "column '%s' holds '%.*s', which is not %s",
                       fw_column_name(column), FW_SHOW(value), expected);
}
