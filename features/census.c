#include "features/census.h"

#include "core/sort.h"
#include "features/cell.h"

#include <math.h>

/* After this many values that are not dates, the column is not one, and parsing more is waste. */
enum { PATIENCE_WITH_DATES = 8 };

static size_t span_of(fw_text text, size_t at, const char *bytes)
{
    while (at < text.size && (strchr(bytes, text.data[at]) || (text.data[at] & 0x80))) {
        at++;
    }
    return at;
}

/* Such as "1,138.41", "1 138,41", "$12", "40%" or "3.5 kg". Bytes beyond ASCII pass as signs of
 * currency and as narrow spaces. */
static bool is_dressed_number(fw_text text)
{
    enum { LONGEST_SIGN = 5, LONGEST_UNIT = 3 };
    size_t start = span_of(text, 0, "$+-( ");
    if (start > LONGEST_SIGN || start == text.size || !fw_is_digit(text.data[start])) {
        return false;
    }
    size_t end = span_of(text, start, "0123456789.,' %$)");
    return end == text.size || (text.data[end - 1] == ' ' && text.size - end <= LONGEST_UNIT);
}

static void count_spelling(fw_census *census, fw_text text)
{
    bool plain = true;
    bool has_digit = false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        census->spaces += c == ' ';
        has_digit |= fw_is_digit(c);
        plain &= fw_is_digit(c) || fw_is_letter(c) || c == '-' || c == '_';
    }
    census->bytes += text.size;
    census->tokens += plain && has_digit;
    census->leading_zeros += text.size > 1 && text.data[0] == '0' && fw_is_digit(text.data[1]);
}

static void count_not_number(fw_census *census, const fw_column *column, size_t row, fw_text text)
{
    size_t dates = census->month_first_dates + census->day_first_dates - census->ambiguous_dates;
    if (census->not_numbers < dates + PATIENCE_WITH_DATES) {
        double month_first = 0;
        double day_first = 0;
        bool reads_month_first =
            fw_cell_time(column, row, FW_MONTH_FIRST, &month_first) == FW_CELL_PRESENT;
        bool reads_day_first =
            fw_cell_time(column, row, FW_DAY_FIRST, &day_first) == FW_CELL_PRESENT;
        census->month_first_dates += reads_month_first;
        census->day_first_dates += reads_day_first;
        census->ambiguous_dates += reads_month_first && reads_day_first;
        census->order_matters |= reads_month_first && reads_day_first && month_first != day_first;
    }
    census->first_not_number = census->not_numbers++ ? census->first_not_number : row;
    census->dressed_numbers += is_dressed_number(text);
}

/* Long texts are told apart by their beginnings, which is enough to see that they vary. */
static bool count_value(fw_census *census, const fw_column *column, size_t row,
                        fw_dictionary *values, fw_error *error)
{
    enum { TELLING_BYTES = 200 };
    char room[FW_SPELLING_SIZE];
    double number = 0;
    fw_cell_state state = fw_cell_number(column, row, &number);
    if (state == FW_CELL_PRESENT) {
        FW_PUSH(double, &census->numbers, number);
        census->integers_only &= number == trunc(number);
    }
    if (fw_type_is_number(column->type) && state != FW_CELL_MALFORMED) {
        census->present += state == FW_CELL_PRESENT;
        return true;
    }
    fw_text text = fw_cell_category(column, row, room);
    if (text.size == 0) {
        return true;
    }
    census->present++;
    text.size = text.size < TELLING_BYTES ? text.size : TELLING_BYTES;
    count_spelling(census, text);
    if (state == FW_CELL_MALFORMED) {
        count_not_number(census, column, row, text);
    }
    return fw_dictionary_add(values, text, nullptr, error);
}

bool fw_take_census(const fw_column *column, fw_census *census, fw_error *error)
{
    *census = (fw_census){.integers_only = true};
    fw_dictionary values = {};
    bool ok = true;
    for (size_t row = 0; ok && row < column->length; row++) {
        ok = count_value(census, column, row, &values, error);
    }
    census->distinct = values.count;
    fw_dictionary_free(&values);

    double *numbers = FW_ITEMS(double, census->numbers);
    size_t count = FW_ITEM_COUNT(double, census->numbers);
    fw_sort_numbers(numbers, count);
    for (size_t i = 0; fw_type_is_number(column->type) && i < count; i++) {
        census->distinct += i == 0 || numbers[i] != numbers[i - 1];
    }
    return ok && fw_buffer_check(&census->numbers, error);
}

void fw_census_free(fw_census *census) { fw_buffer_free(&census->numbers); }
