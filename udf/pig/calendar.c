#include "udf/pig/calendar.h"

#include "core/memory.h"
#include "core/number.h"

#include <stdckdint.h>

enum { OFFSET_STEP = 5, MILLISECONDS_A_MINUTE = 60000, DAYS_IN_400_YEARS = 146097 };

static int modulo(int64_t a, int b) { return (int)(a - fw_divide_down(a, b) * b); }

bool fw_datetime_at(int64_t instant, int offset, int64_t *datetime)
{
    int code = offset % OFFSET_STEP ? 0 : modulo(offset / OFFSET_STEP, 1000);
    return !ckd_mul(datetime, instant, 1000) && !ckd_add(datetime, *datetime, code);
}

int64_t fw_day_number(int year, int month, int day)
{
    /* Years that start in March have their leap day last. */
    int64_t years = year - (month <= 2);
    int months = (month + 9) % 12;
    return 365 * years + fw_divide_down(years, 4) - fw_divide_down(years, 100) +
           fw_divide_down(years, 400) + (153 * months + 2) / 5 + day - 719469;
}

int fw_days_in_month(int year, int month)
{
    return (int)(fw_day_number(year + month / 12, month % 12 + 1, 1) -
                 fw_day_number(year, month, 1));
}

static bool within(int value, int least, int most) { return value >= least && value <= most; }

bool fw_datetime_of(const fw_moment *moment, int64_t *datetime)
{
    if (!within(moment->year, -FW_LATEST_YEAR, FW_LATEST_YEAR) || !within(moment->month, 1, 12) ||
        !within(moment->day, 1, fw_days_in_month(moment->year, moment->month)) ||
        !within(moment->hour, 0, 23) || !within(moment->minute, 0, 59) ||
        !within(moment->second, 0, 59)) {
        return false;
    }
    int64_t days = fw_day_number(moment->year, moment->month, moment->day);
    int64_t minutes = (days * 24 + moment->hour) * 60 + moment->minute - moment->offset;
    return fw_datetime_at((minutes * 60 + moment->second) * 1000 + moment->millisecond,
                          moment->offset, datetime);
}

static void set_date(fw_moment *moment, int64_t day_number)
{
    int year = 1970 + (int)fw_divide_down(day_number * 400, DAYS_IN_400_YEARS);
    year += day_number >= fw_day_number(year + 1, 1, 1);
    year -= day_number < fw_day_number(year, 1, 1);
    int month = 1 + (int)(day_number - fw_day_number(year, 1, 1)) / 31;
    month += month < 12 && day_number >= fw_day_number(year, month + 1, 1);
    moment->year = year;
    moment->month = month;
    moment->day = (int)(day_number - fw_day_number(year, month, 0));
}

fw_moment fw_moment_of(int64_t datetime)
{
    int code = datetime % 1000 < 0 ? (int)(datetime % 1000) + 1000 : (int)(datetime % 1000);
    int offset = (code < 500 ? code : code - 1000) * OFFSET_STEP;
    int64_t local = fw_datetime_instant(datetime) + (int64_t)offset * MILLISECONDS_A_MINUTE;
    int time = modulo(local, FW_MILLISECONDS_A_DAY);
    fw_moment moment = {
        .hour = time / MILLISECONDS_A_MINUTE / 60,
        .minute = time / MILLISECONDS_A_MINUTE % 60,
        .second = time / 1000 % 60,
        .millisecond = time % 1000,
        .offset = offset,
    };
    set_date(&moment, fw_divide_down(local, FW_MILLISECONDS_A_DAY));
    return moment;
}

int fw_weekday(const fw_moment *moment)
{
    return modulo(fw_day_number(moment->year, moment->month, moment->day) + 3, 7) + 1;
}

int fw_week(const fw_moment *moment, int *year)
{
    /* A week belongs to the year of its Thursday. */
    int64_t day = fw_day_number(moment->year, moment->month, moment->day + 4 - fw_weekday(moment));
    fw_moment thursday;
    set_date(&thursday, day);
    *year = thursday.year;
    return (int)(day - fw_day_number(thursday.year, 1, 1)) / 7 + 1;
}

bool fw_add_months(fw_moment *moment, int64_t months)
{
    months += moment->year * 12 + moment->month - 1;
    if (llabs(months) / 12 > FW_LATEST_YEAR) {
        return false;
    }
    moment->year = (int)fw_divide_down(months, 12);
    moment->month = modulo(months, 12) + 1;
    moment->day = FW_MIN(moment->day, fw_days_in_month(moment->year, moment->month));
    return true;
}

bool fw_take_digits(fw_text *rest, size_t least, size_t most, int *value)
{
    enum { DIGITS_IN_AN_INT = 9 };
    size_t count = 0;
    int number = 0;
    for (most = FW_MIN(most, DIGITS_IN_AN_INT);
         count < most && count < rest->size && fw_is_digit(rest->data[count]); count++) {
        number = number * 10 + rest->data[count] - '0';
    }
    if (count < least) {
        return false;
    }
    *value = number;
    *rest = fw_text_after(*rest, count);
    return true;
}

bool fw_take_offset(fw_text *rest, int *offset)
{
    *offset = 0;
    if (fw_take(rest, 'z')) {
        return true;
    }
    int sign = fw_take(rest, '-') ? -1 : fw_take(rest, '+');
    int hours = 0;
    int minutes = 0;
    if (!sign || !fw_take_digits(rest, 2, 2, &hours)) {
        return false;
    }
    bool has_colon = fw_take(rest, ':');
    if (!fw_take_digits(rest, 2, 2, &minutes) && has_colon) {
        return false;
    }
    *offset = sign * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
}

/* `separator` and one or two digits, or nothing. */
static bool take_field(fw_text *rest, char separator, int *value)
{
    fw_text after = *rest;
    bool found = fw_take(&after, separator) && fw_take_digits(&after, 1, 2, value);
    *rest = found ? after : *rest;
    return found;
}

static bool take_time(fw_text *rest, fw_moment *moment)
{
    if (fw_take_digits(rest, 1, 2, &moment->hour) && take_field(rest, ':', &moment->minute) &&
        take_field(rest, ':', &moment->second) && (fw_take(rest, '.') || fw_take(rest, ','))) {
        int digit = 0;
        int scale = 100;
        for (; fw_take_digits(rest, 1, 1, &digit); scale /= 10) {
            moment->millisecond += digit * scale;
        }
        if (scale == 100) {
            return false;
        }
    }
    return rest->size == 0 || fw_take_offset(rest, &moment->offset);
}

bool fw_datetime_parse(fw_text text, int64_t *datetime)
{
    enum { DATE_SIZE = 10 };
    fw_moment moment = {.month = 1, .day = 1};
    fw_text rest = text;
    bool negative = fw_take(&rest, '-');
    if (!fw_take_digits(&rest, 1, SIZE_MAX, &moment.year)) {
        return false;
    }
    moment.year *= negative ? -1 : 1;
    if (take_field(&rest, '-', &moment.month)) {
        take_field(&rest, '-', &moment.day);
    }
    bool has_time =
        fw_take(&rest, 't') || (rest.data == text.data + DATE_SIZE && fw_take(&rest, ' '));
    return (!has_time || take_time(&rest, &moment)) && rest.size == 0 &&
           fw_datetime_of(&moment, datetime);
}

void fw_append_padded(fw_buffer *out, int value, size_t width)
{
    char room[FW_NUMBER_SIZE];
    fw_text digits = fw_format_integer(abs(value), room);
    fw_buffer_append(out, "-", value < 0);
    for (; width > digits.size; width--) {
        fw_buffer_append_char(out, '0');
    }
    fw_buffer_append_text(out, digits);
}

void fw_append_offset(fw_buffer *out, int offset, bool with_colon)
{
    fw_buffer_append_char(out, offset < 0 ? '-' : '+');
    fw_append_padded(out, abs(offset) / 60, 2);
    fw_buffer_append(out, ":", with_colon);
    fw_append_padded(out, abs(offset) % 60, 2);
}

void fw_datetime_append(fw_buffer *out, int64_t datetime)
{
    fw_moment moment = fw_moment_of(datetime);
    const int fields[] = {moment.month, moment.day, moment.hour, moment.minute, moment.second};
    fw_append_padded(out, moment.year, 4);
    for (size_t i = 0; i < FW_COUNT(fields); i++) {
        fw_buffer_append_char(out, "--T::"[i]);
        fw_append_padded(out, fields[i], 2);
    }
    fw_buffer_append_char(out, '.');
    fw_append_padded(out, moment.millisecond, 3);
    if (moment.offset) {
        fw_append_offset(out, moment.offset, true);
    } else {
        fw_buffer_append_char(out, 'Z');
    }
}
