/* Pig's datetime: an instant in milliseconds, and the offset from UTC that it is shown in.
 *
 * It is held as a timestamp whose three digits below the millisecond are the offset, in steps of
 * five minutes modulo 1000. A whole millisecond is thus a datetime in UTC. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

enum { FW_MILLISECONDS_A_DAY = 86400000, FW_LATEST_YEAR = 290000 };

/* A date and a time of day, in the Gregorian calendar. */
typedef struct {
    int year, month, day;
    int hour, minute, second, millisecond;
    int offset; /* minutes east of UTC */
} fw_moment;

static inline int64_t fw_divide_down(int64_t a, int64_t b) { return a / b - (a % b < 0); }

/* Milliseconds since 1970. */
static inline int64_t fw_datetime_instant(int64_t datetime)
{
    return fw_divide_down(datetime, 1000);
}

/* False where the instant is out of range. */
bool fw_datetime_at(int64_t instant, int offset, int64_t *datetime);

/* False where a field is out of range, as on 30 February. */
bool fw_datetime_of(const fw_moment *moment, int64_t *datetime);
fw_moment fw_moment_of(int64_t datetime);

/* Days since 1970. `day` may lie outside its month. */
int64_t fw_day_number(int year, int month, int day);
int fw_days_in_month(int year, int month);

/* From 1 for Monday to 7. */
int fw_weekday(const fw_moment *moment);

/* The ISO week, and the year that it counts towards. */
int fw_week(const fw_moment *moment, int *year);

/* A day that the new month lacks becomes its last. False where the year leaves the range. */
bool fw_add_months(fw_moment *moment, int64_t months);

/* ---- Text. The first three take what they read from `rest`. ---- */

/* A letter is given small, and matches a capital too. */
static inline bool fw_take(fw_text *rest, char expected)
{
    bool found = rest->size && fw_to_lower(rest->data[0]) == expected;
    *rest = (fw_text){rest->data + found, rest->size - found};
    return found;
}

bool fw_take_digits(fw_text *rest, size_t least, size_t most, int *value);

/* "Z", "+05", "+0530" or "+05:30". */
bool fw_take_offset(fw_text *rest, int *offset);

/* ISO 8601, cut short anywhere after the year: "2020-01-31T10:20:30.456+05:30". */
bool fw_datetime_parse(fw_text text, int64_t *datetime);
void fw_datetime_append(fw_buffer *out, int64_t datetime);

/* At least `width` digits. */
void fw_append_padded(fw_buffer *out, int value, size_t width);
void fw_append_offset(fw_buffer *out, int offset, bool with_colon);
