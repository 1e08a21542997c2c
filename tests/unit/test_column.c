#include "core/column.h"
#include "tests/unit/harness.h"

static const char *const NOTATION = "struct<flag:bool,words:list<text>,weights:map<long,float>>";

/* Row i has i words and i weights, and each third row is null. */
static void append_row(fw_column *rows, int i)
{
    if (i % 3 == 2) {
        fw_column_append_null(rows);
        return;
    }
    fw_column_append_integer(&rows->children[0], i % 2);
    for (int item = 0; item < i; item++) {
        fw_column_append_text(&rows->children[1].children[0],
                              (fw_text){"abcdefghijklmnopqrst", (size_t)item});
        fw_column_append_integer(&rows->children[2].children[0], item);
        fw_column_append_number(&rows->children[2].children[1], i + 0.5);
    }
    fw_column_end_row(&rows->children[1]);
    fw_column_end_row(&rows->children[2]);
    fw_column_end_row(rows);
}

TEST(a_type_reads_back_from_its_notation)
{
    fw_column column;
    fw_error error;
    fw_buffer text = {};
    assert_succeeds(fw_column_init_from(&column, NOTATION, &error));
    fw_column_describe_type(&column, &text);
    assert_string_equal(fw_buffer_string(&text), NOTATION);
    fw_buffer_free(&text);
    fw_column_free(&column);
    assert_fails_with(fw_column_init_from(&column, "map<int>", &error), "malformed");
    fw_column_free(&column);
}

TEST(a_slice_of_nested_rows_is_copied_whole)
{
    fw_column rows;
    fw_column copy;
    fw_error error;
    assert_succeeds(fw_column_init_from(&rows, NOTATION, &error) &&
                    fw_column_init_like(&copy, &rows, &error));
    for (int i = 0; i < 20; i++) {
        append_row(&rows, i);
    }
    fw_column_append_rows(&copy, &rows, 3, 6);
    fw_column_append_rows(&copy, &rows, 9, 11);
    assert_succeeds(fw_column_check(&copy, &error));
    assert_int_equal(copy.length, 17);
    for (size_t row = 0; row < copy.length; row++) {
        size_t i = row + 3;
        assert_int_equal(fw_column_is_null(&copy, row), i % 3 == 2);
        if (i % 3 != 2) {
            size_t end = fw_column_offset(&copy.children[1], row + 1);
            assert_int_equal(fw_column_integer(&copy.children[0], row), i % 2);
            assert_int_equal(end - fw_column_offset(&copy.children[1], row), i);
            assert_int_equal(fw_column_text(&copy.children[1].children[0], end - 1).size, i - 1);
            assert_true(fw_column_number(&copy.children[2].children[1], end - 1) ==
                        (double)i + 0.5);
        }
    }
    fw_column_free(&rows);
    fw_column_free(&copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_type_reads_back_from_its_notation),
        cmocka_unit_test(a_slice_of_nested_rows_is_copied_whole),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
