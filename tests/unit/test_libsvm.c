#include "core/random.h"
#include "tests/unit/loading.h"

#include <math.h>
#include <stdio.h>

TEST(rows_are_read_as_they_are_written)
{
    static const load_case cases[] = {
        {"", "1 0:1 2:1\n-1 1:1\n", "1|[0:1 2:1]\n-1|[1:1]\n"},
        {"", "1 9:1 2:0.5 9:2\n", "1|[2:0.5 9:3]\n"},
        {"", "1 1:1 2:1 3:1 4:1 5:1 5:2 4:1 6:1\n", "1|[1:1 2:1 3:1 4:2 5:3 6:1]\n"},
        {"", "1 qid:7 2:1\n", "1|[2:1]\n"},
        {"", "# by me\n1 2:1 #id = a 5:9\n1 3:1#4:1\n", "1|[2:1]\n1|[3:1]\n"},
        {"", "3:1 5:2\n 4:1 6:1\n", "~|[3:1 5:2]\n~|[4:1 6:1]\n"},
        {"", "1\n-1 \n\n \n1 2:1", "1|[]\n-1|[]\n1|[2:1]\n"},
        {"", "1 4294967298:1 18446744073709551615:1\n",
         "1|[4294967298:1 18446744073709551615:1]\n"},
        {"", "1  2:1 \t 3:1 \n", "1|[2:1 3:1]\n"},
        {"", "1 2:1 \r\n-1\r\n1 3:1\r1 4:1\r", "1|[2:1]\n-1|[]\n1|[3:1]\n1|[4:1]\n"},
        {"", "row-7 2:1\n+1.0 2:1\n", "row-7|[2:1]\n+1.0|[2:1]\n"},
        {"", "\357\273\2771 1:1\n\357\273\277-1 2:1\n", "1|[1:1]\n-1|[2:1]\n"},
        {"", "1 1:1E+2 2:.5 3:5. 4:+2 5:1e-60 6:-0\n", "1|[1:100 2:0.5 3:5 4:2 5:0 6:-0]\n"},
        {"", "caf\xe9 1:1\n", "caf\xef\xbf\xbd|[1:1]\n"},
        {"label_weights", "1:2.5 3:1\n0 4:1\n", "1|[3:1]|2.5\n0|[4:1]|1\n"},
        {"nan_missing", "1 1:nan 2:1 3:NaN\n", "1|[2:1]\n"},
        {"bare_indices", "1 17 2\n", "1|[2:1 17:1]\n"},
        {"skip_lines=1", "2 3 2\n1 2:1\n", "1|[2:1]\n"},
        {"skip_bad_rows", "1 1:1 2:1 3:1 4:x 5:1\n0 6:1\n", "0|[6:1]\n"},
    };
    check_cases("libsvm", cases, FW_COUNT(cases));
}

TEST(faults_are_named_with_their_remedy)
{
    static const load_case cases[] = {
        {"", "1, 3 2:1\n", "multilabel"},
        {"", "1,3 2:1\n", "multilabel"},
        {"", "1 ,3 2:1\n", "multilabel"},
        {"", "1 18446744073709551616:1\n", "beyond 64 bits"},
        {"", "1 1:1\n1 1:nan\n", "byte 6: '1:nan' is not a number; --nan-missing"},
        {"nan_missing", "0 1:-inf\n", "must be finite"},
        {"", "0 1:1e39\n", "too large"},
        {"", "0 1:3e38 1:3e38\n", "add up to more than"},
        {"", "0 1:12_\n", "not a number"},
        {"", "0 2:red\n", "not a number"},
        {"", "0 3:.\n", "not a number"},
        {"", "0 3:1e\n", "not a number"},
        {"", "0 3:0x10\n", "not a number"},
        {"", "0 3:1:2\n", "not a number"},
        {"", "0 3:\n", "has no value"},
        {"", "0 -3:1\n", "not a whole number"},
        {"", "1 1:0,5\n", "comma"},
        {"", "1 17 2:1\n", "--bare-indices"},
        {"", "2 3 2\n1 2:1\n", "header of counts"},
        {"label_weights", "1:-2 3:1\n", "label:weight"},
    };
    check_cases("libsvm", cases, FW_COUNT(cases));
}

/* Mostly of the usual shapes, and often halfway between two floats or next to that. */
static void random_value(fw_random *random, size_t style, char text[64])
{
    style = fw_random_below(random, 10) ? style : fw_random_next(random);
    static const char *const formats[] = {"%.*e", "%.*f", "%.*g", "%.*E"};
    float value = ldexpf((float)fw_random_unit(random), (int)fw_random_below(random, 50) - 25);
    value = fw_random_below(random, 20) ? value
                                        : ldexpf(value, (int)fw_random_below(random, 220) - 130);
    double written =
        fw_random_below(random, 2) ? value : (value + (double)nextafterf(value, 2e38F)) / 2;
    written = fw_random_below(random, 4) ? written : -written;
    snprintf(text, 64, formats[style % 4], (int)(style / 4 % 30),
             fw_random_below(random, 5) ? written : 1.0);
}

TEST(values_are_those_of_strtof)
{
    fw_random random = fw_random_seeded(1, 0);
    fw_buffer text = {}, expected = {}, got = {};
    for (size_t row = 0; row < 12000; row++) {
        fw_buffer_append_string(&text, "1");
        fw_buffer_append_string(&expected, "1|[");
        uint32_t index = 0;
        for (size_t i = 0, count = fw_random_below(&random, 40); i < count; i++) {
            char value[64], room[FW_NUMBER_SIZE];
            index += 1 + (fw_random_next(&random) >>
                          (31 - fw_random_below(&random, 4 + (uint32_t)(i / 2 + row % 5))));
            random_value(&random, row / 100, value);
            fw_buffer_printf(&text, " %u:%s", index, value);
            fw_buffer_printf(&expected, "%s%u:%s", i ? " " : "", index,
                             fw_format_float(strtof(value, nullptr), room).data);
        }
        fw_buffer_append_string(&text, row % 3 ? "\n" : row % 2 ? " \n" : "\r\n");
        fw_buffer_append_string(&expected, "]\n");
    }
    load("libsvm", "", fw_buffer_text(&text), &got);
    assert_true(fw_text_equal(fw_buffer_text(&got), fw_buffer_text(&expected)));
    fw_buffer_free(&text);
    fw_buffer_free(&expected);
    fw_buffer_free(&got);
}

static void check_damaged(const char *clean)
{
    static const char damage[] = "0123456789 :.-+eE#\t\r\nx,\x01\xa0\xff";
    fw_random random = fw_random_seeded(2, 0);
    fw_buffer text = {}, got = {};
    for (size_t row = 0; row < 20000; row++) {
        fw_buffer_append_string(&text, clean);
        for (size_t i = fw_random_below(&random, 3); i; i--) {
            text.data[text.size - 1 - fw_random_below(&random, (uint32_t)strlen(clean))] =
                damage[fw_random_below(&random, sizeof damage - 1)];
        }
    }
    load("libsvm", "skip_bad_rows", fw_buffer_text(&text), &got);
    assert_true(got.size > text.size / 3 && got.size < text.size); /* some rows, not all */
    fw_buffer_free(&text);
    fw_buffer_free(&got);
}

TEST(kernels_agree_on_damaged_text)
{
    check_damaged("-1 12:1 345:1 6789:-0.25 77:6.2699720e-02 12345678:1 9:15.5\n");
    check_damaged("1 2:1.25e-02 3:-7.50e-01 4:1 5:9.99e-07 6:1.00e-03 7:2.00e-02 8:3.00e-02 9:1\n");
    check_damaged("1 2:1.25 3:-7.50 4:1 5:9.99 6:1.00 7:2.00 8:3.00 9:1\n");
    check_damaged(
        "1 qid:3 2:.5 3:-.25 4:0.1234567890123456 5:-8.692932128906250000e-01 6:7. 9:1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_read_as_they_are_written),
        cmocka_unit_test(faults_are_named_with_their_remedy),
        cmocka_unit_test(values_are_those_of_strtof),
        cmocka_unit_test(kernels_agree_on_damaged_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
