#include "core/random.h"
#include "core/utf8.h"
#include "tests/unit/loading.h"

#include <utf8proc.h>

TEST(tables_keep_every_row)
{
    static const load_case cases[] = {
        {"", "label\ttext\n1\t\n\tb", "1|~\n~|b\n"},
        {"", "good film\n\ngood film", "good film\n\ngood film\n"},
        {"", "text\nfine\nok;good\n", "fine\nok;good\n"},
        {"", "pos\tgood\tfilm\nneg\ta b\nneg\tc d\n", "pos|good\tfilm\nneg|a b\nneg|c d\n"},
        {"", "1\t\"so good\n0\tbad\n", "1|\"so good\n0|bad\n"},
        {"", "NA\tnull\nEU\tNone\n", "NA|null\nEU|None\n"},
        {"", "4\tcaf\xe9 time\n", "4|caf\xef\xbf\xbd time\n"},
        {"", "\xef\xbb\xbfpos\ta\n\xef\xbb\xbfpos\tb\n", "pos|a\npos|b\n"},
        {"", "a\tpos\r\n\r\nb\tpos", "a|pos\nb|pos\n"},
        {"", "1\ta\rb\n", "1|a\rb\n"},
        {"", "Sales\t\t\n\nLabel \tx\ty\n\t\t\n1\t2\t3\t\t\nLabel \tx\ty\n4\t5\t6\n",
         "1|2|3\n4|5|6\n"},
        {"", "label\tx\ty\n1\t2\n", "has 2 fields, not 3"},
        {"", "label\tx\ty\n1\t2\t3\t4\n", "has 4 fields, not 3"},
        {"", "text\tlabel\na\tb\t1\n", "has 3 fields, not 2"},
        {"", "label\tx\tx\n", "two columns are named 'x'"},
        {"", "1\t2\t3\n", "--columns"},
        {"columns=label,x,y", "1\t2\t3\n", "1|2|3\n"},
        {"columns=a,b,c", "a\tb\tc\n1\t2\t3\n", "1|2|3\n"},
        {"header=no", "label\tb\tc\n", "label|b|c\n"},
        {"skip_bad_rows", "label\tx\ty\n1\t2\n3\t4\t5\n", "3|4|5\n"},
        {"delimiter=; decimal_comma", "label;x\n1;-0,5\n0;a,b\n", "1|-0.5\n0|a,b\n"},
    };
    check_cases("tsv", cases, FW_COUNT(cases));
}

TEST(pig_storage_splits_as_pig_does)
{
    static const load_case cases[] = {
        {"fields=2", "a\t1\nb\t2\t3\nc\n\n", "a|1\nb|2\nc|~\n~|~\n"},
        {"delimiter=','", "1,\"a,b\"\n\n,\n", "[1 \"a b\"]\n[~]\n[~ ~]\n"},
        {"fields=1", "a\rb\r\nc\r\r\n", "a\nb\nc\n~\n"},
        {"delimiter=\\u0001 fields=2", "1\001caf\xc3\xa9\n", "1|caf\xc3\xa9\n"},
        {"tag_file fields=2", "a\tb\n", "data|a\n"},
        {"delimiter=ab", "", "one ASCII character"},
    };
    check_cases("PigStorage", cases, FW_COUNT(cases));
    check_cases("TextLoader", &(load_case){"", "a\tb\n\nc\r\n", "a\tb\n\nc\n"}, 1);
}

TEST(fasttext_labels_are_found_anywhere)
{
    static const load_case cases[] = {
        {"", "__label__a good\nso __label__b bad\nfine __label__a\n", "a|good\nb|so bad\na|fine\n"},
        {"", "a\n\nx__label__y\n", "~|a\n~|\n~|x__label__y\n"},
        {"", "__label__a __label__b ok\n", "several labels"},
    };
    check_cases("fasttext", cases, FW_COUNT(cases));
}

TEST(fields_of_any_size_survive)
{
    fw_random random = fw_random_seeded(3, 0);
    fw_buffer text = {}, expected = {}, got = {};
    for (size_t field = 0; field < 5 * 6000; field++) {
        size_t size = fw_random_below(&random, field % 4001 ? 6 : 300);
        size *= size;
        for (size_t i = 0; i < size; i++) {
            char letter = (char)('a' + fw_random_below(&random, 26));
            fw_buffer_append_char(&text, letter);
            fw_buffer_append_char(&expected, letter);
        }
        fw_buffer_append_char(&text, field % 5 == 4 ? '\n' : '\t');
        fw_buffer_printf(&expected, "%s%c", size ? "" : "~", field % 5 == 4 ? '\n' : '|');
    }
    load("pig", "fields=5", fw_buffer_text(&text), &got);
    assert_true(fw_text_equal(fw_buffer_text(&got), fw_buffer_text(&expected)));
    fw_buffer_free(&text);
    fw_buffer_free(&expected);
    fw_buffer_free(&got);
}

TEST(utf8_is_judged_as_utf8proc_judges_it)
{
    static const unsigned char edges[] = {0x00, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0,
                                          0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xed,
                                          0xef, 0xf0, 0xf1, 0xf4, 0xf5};
    const size_t count = sizeof edges;
    for (size_t n = 0; n < count * count * count * count; n++) {
        unsigned char bytes[70];
        memset(bytes, 'a', sizeof bytes);
        size_t start = 27 + n % 7;
        for (size_t i = 0, rest = n; i < 4; i++, rest /= count) {
            bytes[start + i] = edges[rest % count];
        }
        utf8proc_ssize_t step = 1;
        for (size_t at = start; step > 0 && at < start + 4; at += (size_t)step) {
            step = utf8proc_iterate(bytes + at, 4, &(utf8proc_int32_t){0});
        }
        assert_int_equal(fw_utf8_is_valid((fw_text){(char *)bytes, sizeof bytes}), step > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_keep_every_row),
        cmocka_unit_test(pig_storage_splits_as_pig_does),
        cmocka_unit_test(fasttext_labels_are_found_anywhere),
        cmocka_unit_test(fields_of_any_size_survive),
        cmocka_unit_test(utf8_is_judged_as_utf8proc_judges_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
