#include "udf/pig/date_pattern.h"

#include "core/memory.h"

#include <time.h>

enum { SHORT_NAME = 3 };

static const char *const months[] = {
    "January", "February",  "March",   "April",    "May",      "June",  "July",
    "August",  "September", "October", "November", "December", nullptr,
};
static const char *const weekdays[] = {
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday", nullptr,
};
static const char *const halves[] = {"AM", "PM", nullptr};

/* A run of one letter, or else (with `letter` 0) a character that stands for itself. */
typedef struct {
    char letter;
    char literal;
    size_t count;
} token;

typedef struct {
    fw_text rest;
    bool quoted;
} pattern_reader;

static bool next_token(pattern_reader *pattern, token *next)
{
    fw_text *rest = &pattern->rest;
    while (fw_take(rest, '\'')) {
        if (fw_take(rest, '\'')) {
            *next = (token){.literal = '\''};
            return true;
        }
        pattern->quoted = !pattern->quoted;
    }
    if (rest->size == 0) {
        return false;
    }
    char c = rest->data[0];
    bool is_field = fw_is_letter(c) && !pattern->quoted;
    *next = is_field ? (token){.letter = c, .count = 1} : (token){.literal = c, .count = 1};
    while (is_field && next->count < rest->size && rest->data[next->count] == c) {
        next->count++;
    }
    *rest = fw_text_after(*rest, next->count);
    return true;
}

static const char *const *names_of(token field)
{
    return field.letter == 'M' && field.count >= SHORT_NAME ? months
           : field.letter == 'E'                            ? weekdays
           : field.letter == 'a'                            ? halves
                                                            : nullptr;
}

static bool is_year(token field) { return fw_to_lower(field.letter) == 'y' || field.letter == 'x'; }

/* The field's value; where it has names, they count from 1. False if there is no such field. */
static bool field_value(char letter, const fw_moment *at, int *value)
{
    int week_year = 0;
    int week = letter == 'w' || letter == 'x' ? fw_week(at, &week_year) : 0;
    int day_of_year =
        (int)(fw_day_number(at->year, at->month, at->day) - fw_day_number(at->year, 1, 0));
    const struct {
        char letter;
        int value;
    } fields[] = {
        {'y', at->year},
        {'M', at->month},
        {'d', at->day},
        {'H', at->hour},
        {'m', at->minute},
        {'s', at->second},
        {'Y', abs(at->year)},
        {'C', at->year / 100},
        {'x', week_year},
        {'w', week},
        {'E', fw_weekday(at)},
        {'e', fw_weekday(at)},
        {'D', day_of_year},
        {'a', at->hour / 12 + 1},
        {'K', at->hour % 12},
        {'h', (at->hour + 11) % 12 + 1},
        {'k', (at->hour + 23) % 24 + 1},
    };
    for (size_t i = 0; i < FW_COUNT(fields); i++) {
        if (fields[i].letter == letter) {
            *value = fields[i].value;
            return true;
        }
    }
    return false;
}

static bool append_field(fw_buffer *out, token field, const fw_moment *at)
{
    int value = 0;
    if (field.letter == 'S') {
        for (size_t i = 0, scale = 100; i < field.count; i++, scale /= 10) {
            fw_buffer_append_char(out, (char)('0' + (scale ? at->millisecond / scale % 10 : 0)));
        }
    } else if (fw_to_lower(field.letter) == 'z') {
        bool is_named = field.letter == 'z' || field.count > 2;
        if (is_named && at->offset == 0) {
            fw_buffer_append_string(out, "UTC");
        } else {
            fw_append_offset(out, at->offset, is_named || field.count == 2);
        }
    } else if (!field_value(field.letter, at, &value)) {
        return false;
    } else if (names_of(field)) {
        fw_text name = fw_text_of(names_of(field)[value - 1]);
        fw_buffer_append(out, name.data,
                         field.count > SHORT_NAME ? name.size : FW_MIN(name.size, SHORT_NAME));
    } else {
        fw_append_padded(out, is_year(field) && field.count == 2 ? value % 100 : value,
                         field.count);
    }
    return true;
}

bool fw_date_format(fw_buffer *out, fw_text pattern, int64_t datetime, fw_error *error)
{
    fw_moment at = fw_moment_of(datetime);
    pattern_reader reader = {.rest = pattern};
    for (token next; next_token(&reader, &next);) {
        if (!next.letter) {
            fw_buffer_append_char(out, next.literal);
        } else if (!append_field(out, next, &at)) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the date pattern '%.*s' has no field %c; put quotes around plain text",
                           FW_SHOW(pattern), next.letter);
        }
    }
    return true;
}

typedef struct {
    fw_text rest;
    fw_moment at;
    int day_of_year;
    bool is_afternoon;
} date_reader;

static bool take_word(fw_text *rest, fw_text word)
{
    bool found =
        rest->size >= word.size && fw_text_equal_folded((fw_text){rest->data, word.size}, word);
    *rest = found ? fw_text_after(*rest, word.size) : *rest;
    return found;
}

static bool take_name(fw_text *rest, const char *const *names, int *value)
{
    for (int i = 0; names[i]; i++) {
        fw_text name = fw_text_of(names[i]);
        if (take_word(rest, name) ||
            take_word(rest, (fw_text){name.data, FW_MIN(name.size, SHORT_NAME)})) {
            *value = i + 1;
            return true;
        }
    }
    return false;
}

/* Two digits mean a year from 80 years ago on. */
static int full_year(int two_digits)
{
    int earliest = fw_moment_of((int64_t)time(nullptr) * 1000000).year - 80;
    return earliest + (two_digits + 100 - earliest % 100) % 100;
}

/* A number may have fewer digits than its field has letters, and more unless a number follows. */
static bool take_number(fw_text *rest, token field, bool number_follows, int *value)
{
    size_t usual = is_year(field) ? (number_follows ? 0 : SIZE_MAX) : field.letter == 'D' ? 3 : 2;
    size_t size = rest->size;
    if (!fw_take_digits(rest, 1, field.letter == 'S' ? field.count : FW_MAX(usual, field.count),
                        value)) {
        return false;
    }
    size_t digits = size - rest->size;
    if (is_year(field) && field.count == 2 && digits == 2) {
        *value = full_year(*value);
    }
    for (; field.letter == 'S' && digits != 3; digits += digits < 3 ? 1 : SIZE_MAX) {
        *value = digits < 3 ? *value * 10 : *value / 10;
    }
    return true;
}

static bool take_field(date_reader *in, token field, bool number_follows)
{
    fw_moment *at = &in->at;
    if (fw_to_lower(field.letter) == 'z') {
        at->offset = 0;
        return take_word(&in->rest, FW_TEXT_LITERAL("UTC")) ||
               take_word(&in->rest, FW_TEXT_LITERAL("GMT")) ||
               fw_take_offset(&in->rest, &at->offset);
    }
    int value = 0;
    if (names_of(field) ? !take_name(&in->rest, names_of(field), &value)
                        : !take_number(&in->rest, field, number_follows, &value)) {
        return false;
    }
    static const char letters[] = "yYMdDHKhkmsS";
    int *const places[] = {&at->year,        &at->year,   &at->month,  &at->day,
                           &in->day_of_year, &at->hour,   &at->hour,   &at->hour,
                           &at->hour,        &at->minute, &at->second, &at->millisecond};
    const char *known = strchr(letters, field.letter);
    if (known) {
        bool is_hour_zero =
            (field.letter == 'h' && value == 12) || (field.letter == 'k' && value == 24);
        *places[known - letters] = is_hour_zero ? 0 : value;
    }
    in->is_afternoon |= field.letter == 'a' && value == 2;
    return known || field.letter == 'a' || fw_to_lower(field.letter) == 'e';
}

static bool starts_with_number(pattern_reader pattern)
{
    token next;
    return next_token(&pattern, &next) && next.letter && !names_of(next) &&
           fw_to_lower(next.letter) != 'z';
}

static bool finish(date_reader *in, int64_t *datetime)
{
    fw_moment *at = &in->at;
    at->hour += in->is_afternoon && at->hour < 12 ? 12 : 0;
    if (in->day_of_year) {
        at->day = in->day_of_year;
        for (at->month = 1; at->month < 12 && at->day > fw_days_in_month(at->year, at->month);) {
            at->day -= fw_days_in_month(at->year, at->month++);
        }
    }
    return in->rest.size == 0 && fw_datetime_of(at, datetime);
}

bool fw_date_parse(fw_text text, fw_text pattern, int offset, int64_t *datetime, fw_error *error)
{
    /* With a month but no year, a leap year is assumed, so that 29 February reads. */
    int year = memchr(pattern.data, 'M', pattern.size) ? 2000 : 1970;
    date_reader in = {.rest = text, .at = {.year = year, .month = 1, .day = 1, .offset = offset}};
    pattern_reader reader = {.rest = pattern};
    bool ok = true;
    for (token next; ok && next_token(&reader, &next);) {
        ok = next.letter ? take_field(&in, next, starts_with_number(reader))
                         : fw_take(&in.rest, fw_to_lower(next.literal));
    }
    return (ok && finish(&in, datetime) &&
            fw_datetime_at(fw_datetime_instant(*datetime), offset, datetime)) ||
           fw_fail(error, FW_BAD_INPUT, "\"%.*s\" is not a date of the form '%.*s'", FW_SHOW(text),
                   FW_SHOW(pattern));
}
