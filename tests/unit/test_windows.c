#include "learners/windows.h"
#include "tests/unit/harness.h"

enum { SIZE = 100003 };

/* A source with a row at every position, which counts how often each is read. */
typedef struct {
    fw_source source;
    uint8_t *reads;
    size_t *upper_half;
} counting_source;

static bool count_reads(const fw_source *source, const fw_range *ranges, size_t count,
                        fw_batch *batch, fw_error *error)
{
    (void)error;
    const counting_source *self = (const counting_source *)source;
    batch->rows.length = *self->upper_half = 0;
    for (const fw_range *range = ranges; range < ranges + count; range++) {
        for (uint64_t position = range->start; position < range->end; position++) {
            self->reads[position]++;
            *self->upper_half += position >= SIZE / 2;
            batch->rows.length++;
        }
    }
    return true;
}

TEST(windows_tile_the_source_and_each_mirrors_it)
{
    for (uint64_t window_size = 2000; window_size < 300000; window_size *= 3) {
        static uint8_t reads[SIZE];
        size_t upper_half;
        counting_source source = {
            {.size = SIZE, .read = count_reads}, memset(reads, 0, SIZE), &upper_half};
        fw_windows windows = fw_windows_plan(SIZE, window_size, FW_MOST_STRATA, window_size);
        for (uint64_t window = 0; window < windows.count; window++) {
            fw_batch batch = {};
            fw_error error;
            assert_succeeds(fw_windows_read(&windows, window, &source.source, &batch, &error));
            assert_int_in_range(100 * upper_half / batch.rows.length, 46, 53);
        }
        for (size_t position = 0; position < SIZE; position++) {
            assert_int_equal(reads[position], 1);
        }
    }
}

TEST(spread_is_a_permutation)
{
    for (uint64_t count = 1; count <= 64; count++) {
        uint64_t seen = 0;
        for (uint64_t index = 0; index < count; index++) {
            seen |= (uint64_t)1 << fw_spread(index, count, count);
        }
        assert_int_equal(seen, UINT64_MAX >> (64 - count));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_tile_the_source_and_each_mirrors_it),
        cmocka_unit_test(spread_is_a_permutation),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
