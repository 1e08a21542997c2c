/* A zone's file ends in its present rule, such as "EST5EDT,M3.2.0,M11.1.0" [RFC 8536, 3.3]. */
#include "udf/pig/time_zone.h"

#include "core/file.h"
#include "udf/pig/calendar.h"

#include <stdlib.h>

enum { HOUR = 60, DAY = 24 * HOUR };

/* "EST" or "<+0530>". */
static bool take_abbreviation(fw_text *rest)
{
    size_t size = rest->size;
    bool bracketed = fw_take(rest, '<');
    while (rest->size && (bracketed ? !fw_take(rest, '>') : fw_is_letter(rest->data[0]))) {
        *rest = fw_text_after(*rest, 1);
    }
    return rest->size < size;
}

/* "[-]h[:mm]" in minutes, or else `usual`. */
static int take_time(fw_text *rest, int usual)
{
    int sign = fw_take(rest, '-') ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (!fw_take_digits(rest, 1, 3, &hours)) {
        return usual;
    }
    if (fw_take(rest, ':')) {
        fw_take_digits(rest, 1, 2, &minutes);
    }
    return sign * (hours * HOUR + minutes);
}

/* ",Mmonth.week.weekday[/time]" as local minutes since 1970. Week 5 is the last. */
static bool take_change(fw_text *rest, int year, int64_t *minute)
{
    fw_moment first = {.year = year, .day = 1};
    int week = 0;
    int weekday = 0;
    if (!fw_take(rest, ',') || !fw_take(rest, 'm') || !fw_take_digits(rest, 1, 2, &first.month) ||
        !fw_take(rest, '.') || !fw_take_digits(rest, 1, 1, &week) || !fw_take(rest, '.') ||
        !fw_take_digits(rest, 1, 1, &weekday)) {
        return false;
    }
    int day = 1 + (weekday + 7 - fw_weekday(&first)) % 7 + 7 * (week - 1);
    day -= day > fw_days_in_month(year, first.month) ? 7 : 0;
    fw_take(rest, '/');
    *minute = fw_day_number(year, first.month, day) * DAY + take_time(rest, 2 * HOUR);
    return true;
}

static bool apply_rule(fw_text rule, int64_t now, int *offset)
{
    if (!take_abbreviation(&rule)) {
        return false;
    }
    int winter = *offset = -take_time(&rule, 0);
    if (!take_abbreviation(&rule)) {
        return true;
    }
    int summer = -take_time(&rule, -winter - HOUR);
    int year = fw_moment_of(now * 1000000).year;
    int64_t start = 0;
    int64_t end = 0;
    if (!take_change(&rule, year, &start) || !take_change(&rule, year, &end)) {
        return false;
    }
    bool started = now / 60 + winter >= start;
    bool ended = now / 60 + summer >= end;
    *offset = (start < end ? started && !ended : started || !ended) ? summer : winter;
    return true;
}

static bool read_rule(fw_text zone, fw_buffer *content, fw_text *rule, fw_error *error)
{
    const char *folder = getenv("TZDIR");
    fw_buffer path = {};
    fw_buffer_printf(&path, "%s/%.*s", folder ? folder : "/usr/share/zoneinfo", FW_SHOW(zone));
    bool ok = !memchr(zone.data, '.', zone.size) &&
              fw_file_read(fw_buffer_string(&path), content, error) &&
              fw_text_starts_with(fw_buffer_text(content), "TZif");
    fw_buffer_free(&path);
    const char *newline = ok ? memrchr(content->data, '\n', content->size - 1) : nullptr;
    if (newline) {
        *rule = (fw_text){newline + 1, (size_t)(content->data + content->size - newline) - 1};
    }
    return newline;
}

bool fw_time_zone_offset(fw_text zone, int64_t now, int *offset, fw_error *error)
{
    fw_text rest = zone;
    if ((fw_take_offset(&rest, offset) && rest.size == 0) || fw_text_is(zone, "UTC") ||
        fw_text_is(zone, "GMT")) {
        return true;
    }
    fw_buffer content = {};
    fw_text rule;
    bool ok = read_rule(zone, &content, &rule, error) && apply_rule(rule, now, offset);
    fw_buffer_free(&content);
    return ok || fw_fail(error, FW_BAD_INPUT,
                         "'%.*s' is not a time zone on this system; give a name such as "
                         "'Europe/Paris', or an offset such as '+01:00'",
                         FW_SHOW(zone));
}
