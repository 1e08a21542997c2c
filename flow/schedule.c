#include "flow/schedule.h"

#include "flow/process.h"

#include <math.h>
#include <time.h>

enum { HOUR = 3600, DAY = 24 * HOUR };

const char *fw_period_name(int64_t start, int64_t length, char room[FW_PERIOD_NAME_SIZE])
{
    struct tm fields;
    return length && gmtime_r(&(time_t){start}, &fields) &&
                   strftime(room, FW_PERIOD_NAME_SIZE, length == DAY ? "%F" : "%FT%H", &fields)
               ? room
               : nullptr;
}

bool fw_parse_period(const char *text, int64_t *start, int64_t *end, fw_error *error)
{
    static const char *const formats[] = {"%F", "%FT%H", "%F %H", "%FT%H:00", "%F %H:00"};
    for (size_t i = 0; i < FW_COUNT(formats); i++) {
        struct tm fields = {};
        const char *rest = strptime(text, formats[i], &fields);
        int day = fields.tm_mday;
        *start = timegm(&fields);
        *end = *start + (i ? HOUR : DAY);
        if (rest && !*rest && *start >= 0 && fields.tm_mday == day) { /* 30 February would move */
            return true;
        }
    }
    return fw_fail(error, FW_BAD_USAGE,
                   "'%.80s' is not a date; write 2025-03-01, or 2025-03-01T14 for an hour", text);
}

static bool read_length(const char *every, int64_t *length, fw_error *error)
{
    if (strcasecmp(every, "hour") == 0 || strcasecmp(every, "hourly") == 0) {
        *length = HOUR;
    } else if (strcasecmp(every, "day") == 0 || strcasecmp(every, "daily") == 0) {
        *length = DAY;
    }
    return *length || fw_fail(error, FW_BAD_INPUT,
                              "schedule.every is '%.80s', but must be hour or day", every);
}

static bool check_keys(json_t *settings, fw_error *error)
{
    static const char known[] =
        "schedule.every, schedule.start, schedule.delay.minutes, schedule.after, schedule.in.order";
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value) {
        if (fw_text_starts_with(fw_text_of(key), "schedule.") && !fw_list_has(known, key)) {
            return fw_fail(error, FW_BAD_INPUT, "unknown key '%.80s'; there are %s", key, known);
        }
    }
    return true;
}

bool fw_schedule_read(const fw_flow *flow, json_t *parameters, fw_arena *arena,
                      fw_schedule *schedule, fw_error *error)
{
    *schedule = (fw_schedule){.first = -1};
    fw_resolver resolver = {.properties = fw_flow_settings(flow, parameters), .arena = arena};
    const char *every = nullptr, *start = nullptr, *strategy = "";
    double delay = 0;
    int64_t first_end;
    bool ok = (resolver.properties || fw_fail_memory(error)) &&
              check_keys(resolver.properties, error) &&
              fw_resolve(&resolver, "schedule.every", &every, error) &&
              (!every || read_length(every, &schedule->length, error)) &&
              fw_resolve(&resolver, "schedule.start", &start, error) &&
              (!start || fw_parse_period(start, &schedule->first, &first_end, error)) &&
              fw_resolve_number(&resolver, "schedule.delay.minutes", &delay, error) &&
              fw_resolve(&resolver, "schedule.after", &schedule->after, error) &&
              fw_resolve_flag(&resolver, "schedule.in.order", &schedule->in_order, error) &&
              fw_resolve_number(&resolver, "flow.max.retries", &schedule->retries, error) &&
              fw_resolve(&resolver, "flow.retry.strategy", &strategy, error);
    json_decref(resolver.properties);
    schedule->retries_afresh = strcmp(strategy, "disableSucceededNodes") != 0;
    if (schedule->length) {
        schedule->due_end =
            (int64_t)fmax(fw_now() - 60 * delay, 0) / schedule->length * schedule->length;
    }
    return ok || fw_fail_within(error, "flow '%s'", flow->name);
}

bool fw_flow_is_done(fw_history *history, fw_text flow, int64_t start, int64_t end, bool *done,
                     fw_error *error)
{
    const char *sql =
        "SELECT total(min(period_end, ?3) - max(period_start, ?2)) >= ?3 - ?2"
        " AND count(*) > 0 AS done FROM (SELECT max(id), result, period_start, period_end"
        " FROM runs WHERE flow = CAST(?1 AS TEXT) AND period_start BETWEEN ?4 AND ?3"
        " AND iif(?3 > ?2, period_start < ?3 AND period_end > ?2, period_end = 0)"
        " GROUP BY period_start)"
        " WHERE result = 'succeeded'";
    json_t *row = fw_history_row(history, error, sql, "biii", flow, start, end, start - DAY);
    bool ok = row;
    *done = fw_member_integer(row, "done");
    json_decref(row);
    return ok;
}
