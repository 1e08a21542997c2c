#include "features/date.h"

#include "core/error.h"

#include <locale.h>
#include <time.h>

enum { LONGEST_DATE = 48, YEARS_FROM_1900 = 300 };

/* Tries each format on the start of `text`, and returns what follows the first that fits. */
static const char *match(const char *text, const char *const *formats, size_t count,
                         struct tm *fields, locale_t locale)
{
    for (size_t i = 0; i < count; i++) {
        struct tm trial = *fields;
        const char *rest = strptime_l(text, formats[i], &trial, locale);
        if (rest && trial.tm_year >= 0 && trial.tm_year < YEARS_FROM_1900) {
            *fields = trial;
            return rest;
        }
    }
    return nullptr;
}

/* 24 is 2024 and 69 is 1969, as in POSIX. The formats with four digits come first. */
static bool parse(const char *text, bool day_first, struct tm *fields, locale_t locale)
{
    const char *const dates[] = {
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        day_first ? "%d/%m/%Y" : "%m/%d/%Y",
        day_first ? "%d-%m-%Y" : "%m-%d-%Y",
        "%d.%m.%Y",
        "%d %b %Y",
        "%d-%b-%Y",
        "%b %d, %Y",
        "%b %d %Y",
        "%a %b %d %T %z %Y",
        "%a, %d %b %Y",
        "%a, %b %d, %Y",
        day_first ? "%d/%m/%y" : "%m/%d/%y",
        "%d-%b-%y",
    };
    static const char *const times[] = {"T%T", " %I:%M:%S %p", " %I:%M %p", " %T",
                                        "T%R", " %R",          ""};
    static const char *const zones[] = {"%z", " UTC", " GMT", ""};
    const char *rest = match(text, dates, FW_COUNT(dates), fields, locale);
    if (!rest) {
        return false;
    }
    rest = match(rest, times, FW_COUNT(times), fields, locale);
    if (*rest == '.') {
        rest += 1 + strspn(rest + 1, "0123456789");
    }
    return *match(rest, zones, FW_COUNT(zones), fields, locale) == '\0';
}

static bool parse_one_way(fw_text text, bool day_first, double *seconds)
{
    char copy[LONGEST_DATE + 1] = {};
    locale_t locale =
        text.size <= LONGEST_DATE ? newlocale(LC_ALL_MASK, "C", (locale_t)0) : nullptr;
    if (!locale) {
        return false;
    }
    memcpy(copy, text.data, text.size);
    struct tm fields = {};
    bool parsed = parse(copy, day_first, &fields, locale);
    freelocale(locale);
    long offset = fields.tm_gmtoff; /* timegm clears it */
    int day = fields.tm_mday;       /* and makes 31 February a day of March */
    *seconds = (double)(timegm(&fields) - offset);
    return parsed && fields.tm_mday == day;
}

bool fw_parse_date(fw_text text, fw_date_order order, double *seconds)
{
    bool starts_with_year = text.size > 4 && fw_is_digit(text.data[1]) && fw_is_digit(text.data[2]);
    if (order != FW_ORDER_UNKNOWN || starts_with_year) {
        return parse_one_way(text, order == FW_DAY_FIRST, seconds);
    }
    double day_first = 0;
    if (!parse_one_way(text, true, &day_first)) {
        return parse_one_way(text, false, seconds);
    }
    if (!parse_one_way(text, false, seconds)) {
        *seconds = day_first;
    }
    return *seconds == day_first;
}
