/* Pig's values beside independent truths: the C library's calendar and number parser, and round
 * trips. What Pig itself answers is in tests/oracle. */
#include "core/random.h"
#include "tests/unit/harness.h"
#include "udf/function.h"
#include "udf/pig/calendar.h"
#include "udf/pig/java_number.h"
#include "udf/pig/java_regex.h"
#include "udf/pig/parse.h"
#include "udf/pig/text_form.h"
#include "udf/pig/time_zone.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

static uint64_t random_bits(fw_random *random)
{
    uint64_t high = fw_random_next(random);
    return high << 32 | fw_random_next(random);
}

TEST(printed_numbers_read_back_the_same)
{
    fw_random random = fw_random_seeded(1, 0);
    fw_buffer text = {};
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = random_bits(&random);
        double value = (double)(int64_t)(bits >> i % 64);
        if (i % 3) {
            value = ldexp(value, (int)fw_random_below(&random, 160) - 120);
        }
        fw_buffer_clear(&text);
        fw_java_append_number(&text, value, false);
        assert_true(strtod(fw_buffer_string(&text), nullptr) == value);
        fw_buffer_clear(&text);
        fw_java_append_number(&text, (float)value, true);
        assert_true(strtof(fw_buffer_string(&text), nullptr) == (float)value);
    }
    fw_buffer_free(&text);
}

TEST(the_calendar_is_the_c_librarys)
{
    fw_random random = fw_random_seeded(2, 0);
    fw_buffer text = {};
    for (int i = 0; i < 20000; i++) {
        time_t seconds = (time_t)(random_bits(&random) % 200000000000U) - 30000000000;
        int offset = ((int)fw_random_below(&random, 105) - 48) * 15;
        int64_t datetime = 0;
        assert_true(fw_datetime_at(seconds * 1000, offset, &datetime));
        struct tm fields;
        gmtime_r(&(time_t){seconds + offset * 60}, &fields);
        char expected[64];
        strftime(expected, sizeof expected, "%Y-%m-%d %H:%M:%S %G %V %u", &fields);

        fw_moment at = fw_moment_of(datetime);
        int week_year = 0;
        int week = fw_week(&at, &week_year);
        fw_buffer_clear(&text);
        fw_buffer_printf(&text, "%d-%02d-%02d %02d:%02d:%02d %d %02d %d", at.year, at.month, at.day,
                         at.hour, at.minute, at.second, week_year, week, fw_weekday(&at));
        assert_text_equal(fw_buffer_text(&text), expected);

        int64_t again = 0;
        fw_buffer_clear(&text);
        fw_datetime_append(&text, datetime);
        assert_true(fw_datetime_parse(fw_buffer_text(&text), &again));
        assert_int_equal(again, datetime);
    }
    fw_buffer_free(&text);
}

TEST(named_zones_follow_summer_time)
{
    static const char *const zones[] = {"America/New_York", "Europe/London", "Australia/Sydney",
                                        "Asia/Kathmandu"};
    fw_error error;
    int offset = 0;
    assert_fails_with(fw_time_zone_offset(fw_text_of("Mars/Tharsis"), 0, &offset, &error),
                      "not a time zone");
    if (!fw_time_zone_offset(fw_text_of(zones[0]), 0, &offset, &error)) {
        skip(); /* this system has no database of zones */
    }
    for (size_t i = 0; i < FW_COUNT(zones); i++) {
        setenv("TZ", zones[i], 1);
        tzset();
        for (time_t now = 1704067200; now < 1735689600; now += 5 * 3600) {
            struct tm fields;
            assert_succeeds(fw_time_zone_offset(fw_text_of(zones[i]), now, &offset, &error));
            assert_int_equal(offset * 60, localtime_r(&now, &fields)->tm_gmtoff);
        }
    }
}

#define NESTED "struct<a:bool,b:list<struct<x:int,m:map<text,double>>>,c:list<bytes>>"

static void assert_row_is(const fw_column *column, size_t row, const char *expected)
{
    fw_buffer text = {};
    fw_pig_append_value((fw_pig_value){column, row}, &text);
    assert_text_equal(fw_buffer_text(&text), expected);
    fw_buffer_free(&text);
}

TEST(a_damaged_value_leaves_no_trace_in_the_next)
{
    static const char whole[] = "(true,{(1,[a#0.5,b#]),(,[])},(x,(y),))";
    fw_error error;
    fw_column column;
    assert_succeeds(fw_column_init_from(&column, NESTED, &error));
    fw_random random = fw_random_seeded(3, 0);
    for (int i = 0; i < 5000; i++) {
        char damaged[sizeof whole];
        memcpy(damaged, whole, sizeof whole);
        damaged[fw_random_below(&random, sizeof whole)] = "(){}[],#a\xff"[i % 10];
        fw_pig_parse((fw_text){damaged, sizeof whole - 1 - (size_t)(i % 3)}, &column);
        assert_int_equal(fw_pig_parse(FW_TEXT_LITERAL(whole), &column), 0);
        assert_row_is(&column, column.length - 1, whole);
    }
    assert_succeeds(fw_column_check(&column, &error));
    fw_column_free(&column);
}

TEST(the_last_of_repeated_keys_stays_in_a_large_map)
{
    fw_error error;
    fw_column column;
    assert_succeeds(fw_column_init_from(&column, "map<text,int>", &error));
    fw_buffer text = {};
    for (int i = 0; i < 1000; i++) {
        fw_buffer_printf(&text, "%c%c#%d", i ? ',' : '[', 'a' + i % 3, i);
    }
    fw_buffer_append_char(&text, ']');
    assert_int_equal(fw_pig_parse(fw_buffer_text(&text), &column), 0);
    assert_row_is(&column, 0, "[a#999,b#997,c#998]");
    fw_buffer_free(&text);
    fw_column_free(&column);
}

TEST(endless_backtracking_is_an_error)
{
    fw_error error;
    fw_regex *regex = nullptr;
    assert_succeeds(fw_regex_use(&regex, fw_text_of("(a+)+(\\1b|c)"), true, &error));
    fw_regex_start(regex, fw_text_of("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!bc"));
    assert_false(fw_regex_find(regex));
    assert_fails_with(fw_regex_check(regex, &error), "too many steps");
    fw_regex_destroy(regex);
}

TEST(tweets_are_read_by_name_and_bad_lines_are_counted)
{
    static const char *const lines[][2] = {
        {"{\"lang\":\"en\",\"user\":{\"lang\":\"fr\",\"id\":7},\"text\":\"a \\\"b\\\" "
         "\\ud83d\\ude00\\\\\","
         "\"retweeted_status\":{\"id\":2,\"text\":\"}\"},\"id\":9007199254740993}",
         "(9007199254740993,7,a \"b\" \xf0\x9f\x98\x80\\,en)"},
        {" { \"extended_tweet\": {\"full_text\": \"long\"}, \"text\": \"short\" } ", "(,,long,)"},
        {"{\"delete\":{\"status\":{\"id\":1}}}", "(,,,)"},
        {"{\"id\":1,\"text\":\"cut", ""},
        {"{\"id\":1} trailing", ""},
        {"{\"id\":1,}", ""},
    };
    fw_function_cursor cursor = {};
    const fw_function *function = nullptr;
    do {
        function = fw_function_next(&cursor);
    } while (!function->pig_name || strcmp(function->pig_name, "(tweet)") != 0);

    fw_error error;
    fw_column input;
    fw_column result;
    assert_succeeds(fw_column_init(&input, FW_TEXT, nullptr, &error));
    assert_succeeds(fw_column_init_from(&result, function->result, &error));
    for (size_t i = 0; i < FW_COUNT(lines); i++) {
        fw_column_append_text(&input, fw_text_of(lines[i][0]));
    }
    fw_call call = {.session = fw_session_create(nullptr, &error),
                    .arguments = &input,
                    .argument_count = 1,
                    .rows = input.length};
    assert_succeeds(function->kernel(&call, &result, &error));
    for (size_t i = 0; i < FW_COUNT(lines); i++) {
        assert_row_is(&result, i, lines[i][1]);
    }
    fw_buffer warnings = {};
    fw_session_take_warnings(call.session, &warnings);
    assert_true(fw_text_starts_with(fw_buffer_text(&warnings), "3\tlines"));
    fw_buffer_free(&warnings);
    fw_session_release(call.session);
    fw_column_free(&input);
    fw_column_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_numbers_read_back_the_same),
        cmocka_unit_test(the_calendar_is_the_c_librarys),
        cmocka_unit_test(named_zones_follow_summer_time),
        cmocka_unit_test(a_damaged_value_leaves_no_trace_in_the_next),
        cmocka_unit_test(the_last_of_repeated_keys_stays_in_a_large_map),
        cmocka_unit_test(endless_backtracking_is_an_error),
        cmocka_unit_test(tweets_are_read_by_name_and_bad_lines_are_counted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
