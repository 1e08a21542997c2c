/* Numbers to and from text, against libc. */
#include "core/number.h"
#include "core/random.h"
#include "tests/unit/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double random_double(fw_random *random)
{
    uint64_t bits = fw_random_next(random);
    bits = bits << 21 ^ fw_random_next(random);
    int range = fw_random_below(random, 8) ? 120 : 2040;
    double value = ldexp((double)(bits >> fw_random_below(random, 2) * fw_random_below(random, 50)),
                         (int)fw_random_below(random, range) - range / 2 - 53);
    return fw_random_below(random, 4) ? value : -round(value * 1000) / 1000;
}

static void check_parsing(const char *text)
{
    double wide = 0, true_wide = strtod(text, nullptr);
    float narrow = 0, true_narrow = strtof(text, nullptr);
    assert_int_equal(fw_parse_double(fw_text_of(text), &wide), isfinite(true_wide));
    assert_int_equal(fw_parse_float(fw_text_of(text), &narrow), isfinite(true_narrow));
    if (wide != true_wide || narrow != true_narrow || !signbit(wide) != !signbit(true_wide)) {
        fail_msg("%s was read as %a and %a", text, wide, narrow);
    }
}

TEST(parsing_rounds_as_libc_does)
{
    fw_random random = fw_random_seeded(1, 0);
    char text[1200];
    for (size_t i = 0; i < 60000; i++) {
        double value = random_double(&random);
        if (!isfinite(value)) {
            continue;
        }
        long double tie = ((long double)value + nextafter(value, 0)) / 2;
        snprintf(text, sizeof text, "%.*g", 1 + (int)fw_random_below(&random, 21), value);
        check_parsing(text);
        snprintf(text, sizeof text, "%.*Le", i % 100 ? 16 + (int)(i % 4) : 1000, tie);
        check_parsing(text);
        if (i % 100 == 0) {
            strchr(text, 'e')[-1] = '1'; /* only the thousandth digit breaks the tie */
            check_parsing(text);
        }
    }
    check_parsing("9007199254740993");
    check_parsing("16777217");
    check_parsing("0e999999999999999999999");
    check_parsing("1e-999999999999999999999");
    check_parsing("0.000000000000000000000000000001");
}

TEST(only_a_whole_decimal_parses)
{
    static const char *const texts[] = {"",    "-",   ".",   "e5",  "1e",    "1e+", "1 ",   " 1",
                                        "1,5", "nan", "inf", "0x1", "1.2.3", "--1", "1e999"};
    for (size_t i = 0; i < FW_COUNT(texts); i++) {
        assert_false(fw_parse_double(fw_text_of(texts[i]), &(double){0}));
        assert_false(fw_parse_float(fw_text_of(texts[i]), &(float){0}));
    }
}

static void check_spelling(double value)
{
    char expected[400], room[FW_NUMBER_SIZE];
    int digits = 15;
    do {
        snprintf(expected, sizeof expected, "%.*g", digits++, value);
    } while (strtod(expected, nullptr) != value);
    assert_text_equal(fw_format_double(value, room), expected);
    digits = 6;
    do {
        snprintf(expected, sizeof expected, "%.*g", digits++, (float)value);
    } while (strtof(expected, nullptr) != (float)value);
    assert_text_equal(fw_format_float((float)value, room), expected);
}

TEST(spelling_is_the_shortest_of_printf)
{
    fw_random random = fw_random_seeded(2, 0);
    for (size_t i = 0; i < 60000; i++) {
        check_spelling(random_double(&random));
    }
    for (int power = -325; power < 309; power++) {
        double value = pow(10, power);
        check_spelling(value);
        check_spelling(nextafter(value, 0));
        check_spelling(nextafterf((float)value, 0));
    }
    char room[FW_NUMBER_SIZE];
    assert_text_equal(fw_format_double(NAN, room), "nan");
    assert_text_equal(fw_format_integer(INT64_MIN, room), "-9223372036854775808");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsing_rounds_as_libc_does),
        cmocka_unit_test(only_a_whole_decimal_parses),
        cmocka_unit_test(spelling_is_the_shortest_of_printf),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
