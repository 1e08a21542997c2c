/* Pig's datetime functions. */
#include "core/memory.h"
#include "udf/pig/date_pattern.h"
#include "udf/pig/kernel.h"
#include "udf/pig/time_zone.h"

#include <time.h>

enum { SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR, WEEK = 7 * DAY };

static int64_t instant_argument(const fw_call *call, size_t index, size_t row)
{
    return fw_datetime_instant(fw_integer_argument(call, index, row));
}

static int64_t detail_of(const fw_call *call) { return *(const int64_t *)call->function->detail; }

static bool out_of_range(fw_error *error)
{
    return fw_fail(error, FW_BAD_INPUT, "a datetime lies beyond the year %d", FW_LATEST_YEAR);
}

FW_ROW_KERNEL(from_milliseconds)
{
    int64_t datetime = 0;
    return fw_datetime_at(fw_integer_argument(call, 0, row), 0, &datetime)
               ? fw_give_integer(result, datetime)
               : out_of_range(error);
}

FW_ROW_KERNEL(from_iso_text)
{
    fw_text text = fw_text_argument(call, 0, row);
    int64_t datetime = 0;
    return fw_datetime_parse(text, &datetime)
               ? fw_give_integer(result, datetime)
               : fw_fail(error, FW_BAD_INPUT,
                         "\"%.*s\" is not an ISO 8601 date; give ToDate a pattern for it",
                         FW_SHOW(text));
}

typedef struct {
    fw_buffer name;
    int offset;
} known_zone;

static void free_zone(void *scratch)
{
    fw_buffer_free(&((known_zone *)scratch)->name);
    free(scratch);
}

/* Pig takes the offset that the zone has today, whatever the date [ToDate3ARGS]. */
static bool offset_of(const fw_call *call, fw_text name, int *offset, fw_error *error)
{
    known_zone *zone = *call->scratch ? *call->scratch : fw_allocate(1, sizeof *zone, error);
    *call->scratch = zone;
    if (zone && (name.size == 0 || !fw_text_equal(fw_buffer_text(&zone->name), name))) {
        fw_buffer_clear(&zone->name);
        if (!fw_time_zone_offset(name, time(nullptr), &zone->offset, error)) {
            return false;
        }
        fw_buffer_append_text(&zone->name, name);
    }
    *offset = zone ? zone->offset : 0;
    return zone;
}

FW_ROW_KERNEL(from_text)
{
    int offset = 0;
    int64_t datetime = 0;
    return (call->argument_count < 3 ||
            offset_of(call, fw_text_argument(call, 2, row), &offset, error)) &&
           fw_date_parse(fw_text_argument(call, 0, row), fw_text_argument(call, 1, row), offset,
                         &datetime, error) &&
           fw_give_integer(result, datetime);
}

static bool states_offset(fw_text iso)
{
    bool in_time = false;
    for (size_t i = 0; i < iso.size; i++) {
        char c = fw_to_lower(iso.data[i]);
        if (in_time && (c == 'z' || c == '+' || c == '-')) {
            return true;
        }
        in_time |= c == 't' || c == ' ';
    }
    return false;
}

/* Moves a datetime that was made in UTC to an offset. If it was made of a text, which comes third,
 * it keeps its time of day, or all of itself where the text gave an offset. */
FW_ROW_KERNEL(move_to_offset)
{
    int64_t datetime = fw_integer_argument(call, 0, row);
    int64_t offset = fw_integer_argument(call, 1, row);
    bool from_text = call->argument_count > 2;
    bool ok = (from_text && states_offset(fw_text_argument(call, 2, row))) ||
              fw_datetime_at(fw_datetime_instant(datetime) - (from_text ? offset * MINUTE : 0),
                             (int)offset, &datetime);
    return ok ? fw_give_integer(result, datetime) : out_of_range(error);
}

FW_ROW_KERNEL(to_text)
{
    int64_t datetime = fw_integer_argument(call, 0, row);
    if (call->argument_count == 1) {
        fw_datetime_append(&result->values, datetime);
    } else if (!fw_date_format(&result->values, fw_text_argument(call, 1, row), datetime, error)) {
        return false;
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(units_between)
{
    int64_t start = call->argument_count > 1 ? instant_argument(call, 1, row) : 0;
    return fw_give_integer(result, (instant_argument(call, 0, row) - start) / detail_of(call));
}

/* How many whole months can be added to the earlier one without passing the later. */
FW_ROW_KERNEL(months_between)
{
    int64_t first = instant_argument(call, 0, row);
    int64_t second = instant_argument(call, 1, row);
    int offset = fw_moment_of(fw_integer_argument(call, 1, row)).offset;
    int64_t later = 0;
    int64_t earlier = 0;
    if (!fw_datetime_at(FW_MAX(first, second), offset, &later) ||
        !fw_datetime_at(FW_MIN(first, second), offset, &earlier)) {
        return out_of_range(error);
    }
    fw_moment end = fw_moment_of(later);
    fw_moment start = fw_moment_of(earlier);
    int64_t months = (end.year - start.year) * 12 + end.month - start.month;
    if (!fw_add_months(&start, months) || !fw_datetime_of(&start, &earlier)) {
        return out_of_range(error);
    }
    months = (months - (earlier > later)) / detail_of(call);
    return fw_give_integer(result, first < second ? -months : months);
}

FW_ROW_KERNEL(get_field)
{
    fw_moment at = fw_moment_of(fw_integer_argument(call, 0, row));
    int value = 0;
    memcpy(&value, (const char *)&at + detail_of(call), sizeof value);
    return fw_give_integer(result, value);
}

FW_ROW_KERNEL(get_week)
{
    fw_moment at = fw_moment_of(fw_integer_argument(call, 0, row));
    int year = 0;
    int week = fw_week(&at, &year);
    return fw_give_integer(result, detail_of(call) ? year : week);
}

typedef struct {
    int64_t years, months, milliseconds;
} duration;

/* A number and its unit, or nothing. Only seconds may have a fraction. */
static int64_t take_amount(fw_text *rest, char unit, int64_t scale)
{
    fw_text after = *rest;
    int sign = fw_take(&after, '-') ? -1 : 1;
    int whole = 0;
    if (!fw_take_digits(&after, 1, SIZE_MAX, &whole)) {
        return 0;
    }
    int64_t amount = whole * scale;
    if (unit == 's' && fw_take(&after, '.')) {
        for (int digit = 0; fw_take_digits(&after, 1, 1, &digit);) {
            scale /= 10;
            amount += digit * scale;
        }
    }
    if (!fw_take(&after, unit)) {
        return 0;
    }
    *rest = after;
    return sign * amount;
}

/* ISO 8601: "P1Y2M3W4DT5H6M7.8S", with any of the parts. */
static bool parse_duration(fw_text rest, duration *length)
{
    if (!fw_take(&rest, 'p')) {
        return false;
    }
    length->years = take_amount(&rest, 'y', 1);
    length->months = take_amount(&rest, 'm', 1);
    length->milliseconds = take_amount(&rest, 'w', WEEK);
    length->milliseconds += take_amount(&rest, 'd', DAY);
    if (fw_take(&rest, 't')) {
        length->milliseconds += take_amount(&rest, 'h', HOUR);
        length->milliseconds += take_amount(&rest, 'm', MINUTE);
        length->milliseconds += take_amount(&rest, 's', SECOND);
    }
    return rest.size == 0;
}

FW_ROW_KERNEL(add_duration)
{
    fw_text text = fw_text_argument(call, 1, row);
    duration length;
    if (!parse_duration(text, &length)) {
        return fw_fail(error, FW_BAD_INPUT, "'%.*s' is not a duration such as 'P1DT12H'",
                       FW_SHOW(text));
    }
    int64_t sign = detail_of(call);
    fw_moment at = fw_moment_of(fw_integer_argument(call, 0, row));
    int64_t datetime = 0;
    bool ok = fw_add_months(&at, sign * length.years * 12) &&
              fw_add_months(&at, sign * length.months) && fw_datetime_of(&at, &datetime) &&
              fw_datetime_at(fw_datetime_instant(datetime) + sign * length.milliseconds, at.offset,
                             &datetime);
    return ok ? fw_give_integer(result, datetime) : out_of_range(error);
}

#define WITH(number)                                                                               \
    .detail = &(const int64_t) { number }

#define GETTER(name, field, help)                                                                  \
    {FW_PIG(name, get_field, "int", help, "timestamp"), WITH(offsetof(fw_moment, field))}

#define BETWEEN(name, kernel, unit, units)                                                         \
    {FW_PIG(name, kernel, "long", "The whole " units " from start to end.", "timestamp",           \
            "timestamp"),                                                                          \
     .usage = "end, start", WITH(unit)}

const fw_function fw_pig_date_functions[] = {
    {FW_PIG("CurrentTime", nullptr, "timestamp", "When the query began.", nullptr),
     FW_IN_SQL("epoch_ms(epoch_ms(now()))", "timestamp_millis(unix_millis(current_timestamp()))")},
    {FW_PIG("ToDate", from_milliseconds, "timestamp", "From milliseconds since 1970.", "long")},
    {FW_PIG("ToDate", from_iso_text, "timestamp", "From ISO 8601 text, or text in a pattern.",
            "text"),
     FW_MAY_FAIL, .usage = "text [, pattern [, zone]]"},
    {FW_PIG("ToDate", from_text, "timestamp", "", "text", "text"), FW_MAY_FAIL},
    {FW_PIG("ToDate", from_text, "timestamp", "", "text", "text", "text"), FW_MAY_FAIL,
     .free_scratch = free_zone},
    {FW_PIG("(zone)", move_to_offset, "timestamp", "", "timestamp", "long")},
    {FW_PIG("(zone)", move_to_offset, "timestamp", "", "timestamp", "long", "any")},
    {FW_PIG("ToString", to_text, "text", "As ISO 8601 text, or in a pattern.", "timestamp"),
     .usage = "datetime [, pattern]"},
    {FW_PIG("ToString", to_text, "text", "", "timestamp", "text")},
    {FW_PIG("ToMilliSeconds", units_between, "long", "Milliseconds since 1970.", "timestamp"),
     WITH(1)},
    {FW_PIG("ToUnixTime", units_between, "long", "Seconds since 1970.", "timestamp"), WITH(SECOND)},
    GETTER("GetYear", year, "The year."),
    GETTER("GetMonth", month, "The month, from 1."),
    GETTER("GetDay", day, "The day of the month."),
    GETTER("GetHour", hour, "The hour of the day."),
    GETTER("GetMinute", minute, "The minute of the hour."),
    GETTER("GetSecond", second, "The second of the minute."),
    GETTER("GetMilliSecond", millisecond, "The millisecond of the second."),
    {FW_PIG("GetWeek", get_week, "int", "The ISO week.", "timestamp"), WITH(false)},
    {FW_PIG("GetWeekYear", get_week, "int", "The year that the ISO week counts towards.",
            "timestamp"),
     WITH(true)},
    BETWEEN("YearsBetween", months_between, 12, "years"),
    BETWEEN("MonthsBetween", months_between, 1, "months"),
    BETWEEN("WeeksBetween", units_between, WEEK, "weeks"),
    BETWEEN("DaysBetween", units_between, DAY, "days"),
    BETWEEN("HoursBetween", units_between, HOUR, "hours"),
    BETWEEN("MinutesBetween", units_between, MINUTE, "minutes"),
    BETWEEN("SecondsBetween", units_between, SECOND, "seconds"),
    BETWEEN("MilliSecondsBetween", units_between, 1, "milliseconds"),
    {FW_PIG("AddDuration", add_duration, "timestamp",
            "Later by an ISO 8601 duration, such as 'P1DT12H'.", "timestamp", "text"),
     FW_MAY_FAIL, .usage = "datetime, duration", WITH(1)},
    {FW_PIG("SubtractDuration", add_duration, "timestamp", "Earlier by such a duration.",
            "timestamp", "text"),
     FW_MAY_FAIL, .usage = "datetime, duration", WITH(-1)},
    {},
};
