#include "core/hash.h"
#include "core/memory.h"
#include "core/random.h"
#include "core/spool.h"
#include "tests/unit/loading.h"

#include <malloc.h>

static void append_random(fw_column *column, fw_random *random)
{
    if (fw_random_below(random, 9) == 0 || column->type == FW_NULL) {
        fw_column_append_null(column);
    } else if (fw_type_is_string(column->type)) {
        for (size_t left = fw_random_below(random, fw_random_below(random, 500) ? 40 : 9000); left;
             left--) {
            fw_buffer_append_char(&column->values, (char)('a' + fw_random_below(random, 26)));
        }
        fw_column_end_row(column);
    } else if (fw_type_is_nested(column->type)) {
        for (size_t left = column->type == FW_STRUCT ? 1 : fw_random_below(random, 4); left;
             left--) {
            for (size_t i = 0; i < column->child_count; i++) {
                append_random(&column->children[i], random);
            }
        }
        fw_column_end_row(column);
    } else {
        int64_t bits = (int64_t)fw_hash_integer(fw_random_next(random));
        fw_column_append_integer(
            column, bits >> (column->type == FW_TIMESTAMP ? 20 : fw_random_below(random, 3) * 31));
    }
}

static fw_column random_rows(const char *notation, size_t count)
{
    fw_random random = fw_random_seeded(count, 0);
    fw_column rows;
    fw_error error;
    assert_succeeds(fw_column_init_from(&rows, notation, &error));
    for (; rows.length < count; rows.length++) {
        for (size_t i = 0; i < rows.child_count; i++) {
            append_random(&rows.children[i], &random);
        }
    }
    return rows;
}

/* Adds runs of `step` rows, forwards or backwards, to two spools by turns or to one. */
static fw_source *spool_rows(const fw_column *rows, fw_spool_options options, size_t step,
                             bool jumbled)
{
    fw_error error;
    fw_spool_store *store = fw_spool_store_create(1 << 20, &error);
    fw_spool *spools[2];
    for (size_t i = 0; i < 2; i++) {
        spools[i] = fw_spool_create(store, rows, options, &error);
        assert_succeeds(spools[i]);
    }
    fw_spool_store_release(store);
    size_t runs = (rows->length + step - 1) / step;
    for (size_t run = 0; run < runs; run++) {
        size_t first = (jumbled ? runs - 1 - run : run) * step;
        assert_succeeds(fw_spool_add(spools[jumbled ? run % 2 : run > runs / 3], rows, first,
                                     FW_MIN(step, rows->length - first), &error));
    }
    assert_succeeds(fw_spool_absorb(spools[0], spools[1], &error));
    fw_source *source = fw_spool_finish(spools[0], &error);
    assert_succeeds(source);
    fw_spool_destroy(spools[0]);
    fw_spool_destroy(spools[1]);
    return source;
}

/* Reads the whole source in ranges of `size`, and destroys it. */
static fw_batch drain(fw_source *source, uint64_t size)
{
    fw_error error;
    fw_batch batch;
    fw_buffer ranges = {};
    for (uint64_t start = 0; start < source->size; start += size) {
        FW_PUSH(fw_range, &ranges, {start, start + size});
    }
    assert_succeeds(fw_batch_init(&batch, &source->schema, &error));
    assert_succeeds(source->read(source, FW_ITEMS(fw_range, ranges),
                                 FW_ITEM_COUNT(fw_range, ranges), &batch, &error));
    fw_buffer_free(&ranges);
    fw_source_destroy(source);
    return batch;
}

/* A hash of the rows, that depends on their order or does not. */
static uint64_t digest(const fw_column *rows, bool ordered)
{
    fw_buffer text = {};
    uint64_t sum = 0;
    for (size_t row = 0; row < rows->length; row++) {
        fw_buffer_clear(&text);
        spell_value(rows, row, &text);
        sum += fw_hash_text(fw_buffer_text(&text), ordered ? row : 0);
    }
    fw_buffer_free(&text);
    return sum;
}

TEST(every_type_comes_back_through_any_ranges)
{
    fw_column rows =
        random_rows("struct<a:null,b:bool,c:int,d:long,e:float,f:double,g:timestamp,"
                    "h:text,i:map<ulong,float>,j:list<struct<k:bytes,l:list<double>>>>",
                    12000);
    for (uint64_t size = 333; size < 1U << 24; size *= 31) {
        fw_batch back =
            drain(spool_rows(&rows, (fw_spool_options){.threads = 2}, size % 1000, false), size);
        assert_int_equal(digest(&back.rows, true), digest(&rows, true));
        fw_batch_free(&back);
    }
    fw_column_free(&rows);
}

/* These are too many to sort in memory, and a third of the numbers are 0 or -1. */
static void check_order(const char *notation, fw_spool_order order)
{
    fw_column rows = random_rows(notation, 400000);
    fw_spool_options options = {order, .threads = 2};
    fw_batch first = drain(spool_rows(&rows, options, 2048, false), 1 << 16);
    fw_batch second = drain(spool_rows(&rows, options, 777, true), 1 << 20);
    assert_int_equal(digest(&first.rows, false), digest(&rows, false));
    assert_int_equal(digest(&first.rows, true), digest(&second.rows, true));
    const fw_column *key = first.rows.children;
    for (size_t row = 1; order == FW_SPOOL_BY_COLUMN && row < key->length; row++) {
        assert_true(
            fw_column_is_null(key, row - 1) ||
            (!fw_column_is_null(key, row) &&
             (key->type == FW_TEXT
                  ? fw_text_compare(fw_column_text(key, row - 1), fw_column_text(key, row)) <= 0
                  : fw_column_number(key, row - 1) <= fw_column_number(key, row))));
    }
    fw_batch_free(&first);
    fw_batch_free(&second);
    fw_column_free(&rows);
}

TEST(order_does_not_depend_on_arrival)
{
    check_order("struct<a:int,b:bool>", FW_SPOOL_BY_CONTENT);
    check_order("struct<a:null>", FW_SPOOL_BY_CONTENT);
    check_order("struct<a:float,b:bool>", FW_SPOOL_BY_COLUMN);
    check_order("struct<a:text>", FW_SPOOL_BY_COLUMN);
}

/* With no extra memory, with enough, and with some that runs out. */
TEST(extra_memory_does_not_show_in_the_source)
{
    fw_column rows = random_rows("struct<a:text,b:list<long>>", 300000);
    fw_spool_options options = {FW_SPOOL_BY_CONTENT, .threads = 2};
    fw_batch plain = drain(spool_rows(&rows, options, 2048, false), 1 << 16);
    for (options.extra_memory = 5 << 20; options.extra_memory < 1 << 30;
         options.extra_memory *= 20) {
        fw_batch back = drain(spool_rows(&rows, options, 777, false), 3333);
        assert_int_equal(digest(&back.rows, true), digest(&plain.rows, true));
        assert_true(
            fw_text_equal(fw_buffer_text(&back.positions), fw_buffer_text(&plain.positions)));
        fw_batch_free(&back);
    }
    fw_batch_free(&plain);
    fw_column_free(&rows);
}

static size_t heap_size(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

TEST(ten_thousand_spools_share_one_budget)
{
    enum { SPOOLS = 10000, BUDGET = 4 << 20, ROWS = 100 };
    static fw_spool *spools[SPOOLS];
    fw_error error;
    fw_column rows = random_rows("struct<a:text>", ROWS);
    fw_spool_store *store = fw_spool_store_create(BUDGET, &error);
    size_t before = heap_size();
    for (size_t i = 0; i < 3 * SPOOLS; i++) {
        if (i < SPOOLS) {
            spools[i] = fw_spool_create(
                store, &rows, (fw_spool_options){FW_SPOOL_BY_CONTENT, .threads = 1}, &error);
        }
        assert_succeeds(fw_spool_add(spools[i % SPOOLS], &rows, 0, ROWS, &error));
    }
    assert_true(heap_size() - before < BUDGET + SPOOLS * 1024); /* the rows take 75 MB */
    fw_batch back = drain(fw_spool_finish(spools[SPOOLS - 1], &error), 4096);
    assert_int_equal(digest(&back.rows, false), 3 * digest(&rows, false));
    for (size_t i = 0; i < SPOOLS; i++) {
        fw_spool_destroy(spools[i]);
    }
    fw_spool_store_release(store);
    fw_batch_free(&back);
    fw_column_free(&rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_comes_back_through_any_ranges),
        cmocka_unit_test(order_does_not_depend_on_arrival),
        cmocka_unit_test(extra_memory_does_not_show_in_the_source),
        cmocka_unit_test(ten_thousand_spools_share_one_budget),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
