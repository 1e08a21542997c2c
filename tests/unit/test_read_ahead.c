/* Decoding a stream ahead of its consumer. */
#include "core/read_ahead.h"
#include "tests/unit/harness.h"

enum { FAILING_BLOCK = 500 };

static fw_error error;

/* An endless stream, whose batches hold their own number as their one position. */
static bool take_number(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *failure)
{
    *finished = false;
    fw_buffer_clear(&batch->positions);
    FW_PUSH(uint64_t, &batch->positions, stream->size++);
    return fw_buffer_check(&batch->positions, failure);
}

static bool decode_number(fw_stream *stream, fw_batch *batch, fw_error *failure)
{
    (void)stream;
    return FW_ITEMS(uint64_t, batch->positions)[0] != FAILING_BLOCK ||
           fw_fail(failure, FW_BAD_INPUT, "a bad block");
}

TEST(batches_come_in_order_up_to_a_failure_or_a_stop)
{
    const uint64_t wanted[] = {0, 3, 100, FAILING_BLOCK};
    for (size_t trial = 0; trial < 3 * FW_COUNT(wanted); trial++) {
        fw_stream stream = {.schema.type = FW_STRUCT, .take = take_number, .decode = decode_number};
        fw_read_ahead *ahead = fw_read_ahead_start(&stream, 1 + trial % 3, &error);
        assert_succeeds(ahead);
        fw_batch batch;
        bool finished;
        assert_succeeds(fw_batch_init(&batch, &stream.schema, &error));
        for (uint64_t i = 0; i < wanted[trial / 3]; i++) {
            assert_succeeds(fw_read_ahead_next(ahead, &batch, &finished, &error) && !finished);
            assert_int_equal(FW_ITEMS(uint64_t, batch.positions)[0], i);
        }
        if (wanted[trial / 3] == FAILING_BLOCK) {
            assert_fails_with(fw_read_ahead_next(ahead, &batch, &finished, &error), "a bad block");
        }
        fw_read_ahead_stop(ahead);
        assert_true(stream.size < wanted[trial / 3] + 50);
        fw_batch_free(&batch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_come_in_order_up_to_a_failure_or_a_stop),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
