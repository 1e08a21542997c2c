#include "features/cell.h"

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
        fw_text text = fw_column_text(column, row);
        if (fw_parse_double(text, value) || fw_parse_double(fw_text_trim(text), value)) {
            return FW_CELL_PRESENT;
        }
        return means_missing(fw_text_trim(text)) ? FW_CELL_MISSING : FW_CELL_MALFORMED;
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

/* As a spreadsheet counts the days of 1954 to 2119, or as 20240201. */
static bool seems_a_day(double number)
{
    return (number >= 20000 && number < 80000) || (number >= 19000101 && number <= 21001231);
}

fw_cell_state fw_cell_time(const fw_column *column, size_t row, fw_date_order order,
                           double *seconds)
{
    fw_cell_state state = fw_cell_number(column, row, seconds);
    if (state == FW_CELL_PRESENT) {
        if (column->type == FW_TIMESTAMP) {
            *seconds /= 1e6;
        } else if (seems_a_day(*seconds)) {
            return FW_CELL_MALFORMED;
        } else if (fabs(*seconds) > 1e11) { /* as seconds, that would be after the year 5000 */
            *seconds /= 1e3;
        }
        return fabs(*seconds) < 1e14 ? state : FW_CELL_MALFORMED;
    }
    bool is_date = state == FW_CELL_MALFORMED && fw_type_is_string(column->type) &&
                   fw_parse_date(fw_text_trim(fw_column_text(column, row)), order, seconds);
    return is_date ? FW_CELL_PRESENT : state;
}

static fw_text category_of_text(fw_text text, char room[FW_SPELLING_SIZE])
{
    enum { LONGEST_EXACT_NUMBER = 16 };
    text = fw_spell_plainly(text, room);
    if (text.size == 4 && fw_text_equal_folded(text, FW_TEXT_LITERAL("true"))) {
        return FW_TEXT_LITERAL("true");
    }
    if (text.size == 5 && fw_text_equal_folded(text, FW_TEXT_LITERAL("false"))) {
        return FW_TEXT_LITERAL("false");
    }
    double number;
    return text.size <= LONGEST_EXACT_NUMBER && memchr(text.data, '.', text.size) &&
                   fw_parse_double(text, &number)
               ? fw_format_double(number, room)
               : text;
}

fw_text fw_cell_spell_typed(const fw_column *column, size_t row, char room[FW_NUMBER_SIZE])
{
    if (fw_column_is_null(column, row)) {
        return FW_TEXT_LITERAL("");
    }
    if (column->type == FW_FLOAT || column->type == FW_DOUBLE) {
        double number = fw_column_number(column, row);
        if (isnan(number)) {
            return FW_TEXT_LITERAL("");
        }
        if (fabs(number) < 0x1p63 && number == trunc(number)) {
            return fw_format_integer((int64_t)number, room);
        }
    }
    return fw_column_spell(column, row, room);
}

fw_text fw_cell_respell_category(const fw_column *column, size_t row, char room[FW_SPELLING_SIZE])
{
    return fw_type_is_string(column->type) && !fw_column_is_null(column, row)
               ? category_of_text(fw_column_text(column, row), room)
               : fw_cell_spell_typed(column, row, room);
}

bool fw_cell_fail(const fw_column *column, size_t row, const char *expected, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    fw_text value = fw_type_is_nested(column->type) ? FW_TEXT_LITERAL("a nested value")
                                                    : fw_column_spell(column, row, room);
    return fw_fail_row(error, row, "column '%s' holds '%.*s', which is not %s",
                       fw_column_name(column), FW_SHOW(value), expected);
}

bool fw_cell_fail_number(const fw_column *column, size_t row, fw_error *error)
{
    fw_text text = fw_type_is_string(column->type) ? fw_column_text(column, row) : fw_text_of("");
    return fw_cell_fail(column, row,
                        memchr(text.data, ',', text.size)
                            ? "a plain number; drop its grouping and units, give --decimal-comma "
                              "if a comma marks decimals, or train with --kinds COLUMN:category"
                            : "a finite number like the rest; correct it, drop any unit, or train "
                              "with --kinds COLUMN:category",
                        error);
}

bool fw_cell_fail_time(const fw_column *column, size_t row, fw_error *error)
{
    double ignored;
    const char *expected =
        "a time like the rest; correct it, or train with --kinds COLUMN:category";
    if (fw_cell_number(column, row, &ignored) == FW_CELL_PRESENT) {
        expected = "a likely count of seconds since 1970; if it is a day, write it as 2024-02-01";
    } else if (fw_cell_time(column, row, FW_DAY_FIRST, &ignored) == FW_CELL_PRESENT ||
               fw_cell_time(column, row, FW_MONTH_FIRST, &ignored) == FW_CELL_PRESENT) {
        expected = "sure to have the model's order of day and month; write it as 2024-02-01, or "
                   "train with --kinds COLUMN:time_dmy or COLUMN:time_mdy";
    }
    return fw_cell_fail(column, row, expected, error);
}
