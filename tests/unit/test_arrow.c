/* Columns through Arrow and back. tests/python/test_inputs.py checks against pyarrow's arrays. */
#include "core/arrow.h"
#include "core/column_compare.h"
#include "core/memory_source.h"
#include "core/random.h"
#include "tests/unit/harness.h"

static const char every_type[] =
    "struct<b:bool,i:int,l:long,u:ulong,f:float,d:double,t:timestamp,s:text,y:bytes,n:null,"
    "items:list<struct<x:int,words:list<text>>>,m:map<text,double>>";

static void append_random(fw_column *column, fw_random *random, bool nullable)
{
    if (column->type == FW_NULL || (nullable && fw_random_below(random, 4) == 0)) {
        fw_column_append_null(column);
    } else if (fw_type_is_string(column->type)) {
        fw_column_append_text(column, (fw_text){"abcdefgh", fw_random_below(random, 9)});
    } else if (!fw_type_is_nested(column->type)) {
        fw_column_append_integer(column, fw_random_below(random, 3));
    } else {
        for (size_t n = column->type == FW_STRUCT ? 1 : fw_random_below(random, 4); n; n--) {
            for (size_t i = 0; i < column->child_count; i++) {
                append_random(&column->children[i], random, column->type != FW_MAP || i);
            }
        }
        fw_column_end_row(column);
    }
}

static fw_column random_rows(size_t count)
{
    fw_error error;
    fw_column rows;
    fw_random random = fw_random_seeded(1, 1);
    assert_succeeds(fw_column_init_from(&rows, every_type, &error));
    while (rows.length < count) {
        append_random(&rows, &random, false);
    }
    return rows;
}

static void assert_same_value(const fw_column *a, size_t i, const fw_column *b, size_t j)
{
    assert_int_equal(fw_column_is_null(a, i), fw_column_is_null(b, j));
    if (fw_column_is_null(a, i)) {
        return;
    }
    char rooms[2][FW_NUMBER_SIZE];
    assert_true(fw_text_equal(fw_column_spell(a, i, rooms[0]), fw_column_spell(b, j, rooms[1])));
    size_t count = 1;
    if (fw_type_has_offsets(a->type)) {
        count = fw_column_offset(a, i + 1) - fw_column_offset(a, i);
        assert_int_equal(count, fw_column_offset(b, j + 1) - fw_column_offset(b, j));
        i = fw_column_offset(a, i);
        j = fw_column_offset(b, j);
    }
    for (size_t child = 0; child < a->child_count; child++) {
        for (size_t item = 0; item < count; item++) {
            assert_same_value(&a->children[child], i + item, &b->children[child], j + item);
        }
    }
}

TEST(every_slice_comes_back_the_same)
{
    fw_error error;
    fw_column original = random_rows(40);
    fw_column moved = random_rows(40);
    struct ArrowSchema schema;
    struct ArrowArray array;
    assert_succeeds(fw_arrow_export(&moved, &schema, &array, &error));
    fw_column_free(&moved);
    for (array.offset = 0; array.offset <= 40; array.offset++) {
        for (array.length = 0; array.offset + array.length <= 40; array.length += 3) {
            fw_column slice;
            assert_succeeds(fw_arrow_import(&schema, &array, &slice, &error));
            assert_true(fw_column_same_type(&slice, &original));
            assert_int_equal(slice.length, array.length);
            for (size_t row = 0; row < slice.length; row++) {
                assert_same_value(&slice, row, &original, (size_t)array.offset + row);
            }
            fw_column_free(&slice);
        }
    }
    fw_arrow_release(&schema, &array);
    assert_fails_with(fw_arrow_import(&schema, &array, &moved, &error), "released");
    fw_column_free(&original);
}

TEST(agreeing_layouts_are_not_copied)
{
    fw_error error;
    fw_column rows = random_rows(20);
    fw_column back;
    struct ArrowSchema schema;
    struct ArrowArray array;
    assert_succeeds(fw_arrow_export_schema(&rows, &schema, &error));
    assert_succeeds(fw_arrow_lend(&rows, &array, &error));
    assert_succeeds(fw_arrow_import(&schema, &array, &back, &error));
    for (size_t i = 0; i < rows.child_count; i++) {
        assert_ptr_equal(back.children[i].values.data, rows.children[i].values.data);
        assert_ptr_equal(back.children[i].offsets.data, rows.children[i].offsets.data);
    }
    fw_column_free(&back);
    fw_arrow_release(&schema, &array);
    fw_column_free(&rows);
}

TEST(ranges_that_tile_a_memory_source_give_each_row_once)
{
    fw_error error;
    fw_column whole = random_rows(100);
    const size_t cuts[] = {0, 0, 37, 38, 38, 100};
    fw_column pieces[FW_COUNT(cuts) - 1];
    const fw_column *batches[FW_COUNT(pieces)];
    for (size_t i = 0; i < FW_COUNT(pieces); i++) {
        assert_succeeds(fw_column_init_like(&pieces[i], &whole, &error));
        fw_column_append_rows(&pieces[i], &whole, cuts[i], cuts[i + 1] - cuts[i]);
        batches[i] = &pieces[i];
    }
    fw_source *source = fw_memory_source(batches, FW_COUNT(batches), &error);
    fw_batch batch;
    assert_succeeds(source && fw_batch_init(&batch, &source->schema, &error));
    size_t seen = 0;
    for (uint64_t start = 0; start < source->size; start += 333) {
        const fw_range ranges[] = {{start, start + 7}, {start + 7, start + 333}};
        assert_succeeds(source->read(source, ranges, 2, &batch, &error));
        for (size_t row = 0; row < batch.rows.length; row++, seen++) {
            assert_int_equal(FW_ITEMS(uint64_t, batch.positions)[row], seen);
            assert_same_value(&batch.rows, row, &whole, seen);
        }
    }
    assert_int_equal(seen, 100);
    batches[1] = &whole.children[0];
    assert_fails_with(fw_memory_source(batches, 2, &error), "same columns");
    fw_batch_free(&batch);
    fw_source_destroy(source);
    for (size_t i = 0; i < FW_COUNT(pieces); i++) {
        fw_column_free(&pieces[i]);
    }
    fw_column_free(&whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_slice_comes_back_the_same),
        cmocka_unit_test(agreeing_layouts_are_not_copied),
        cmocka_unit_test(ranges_that_tile_a_memory_source_give_each_row_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
