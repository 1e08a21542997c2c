#include "core/hash.h"
#include "core/pipeline.h"
#include "tests/unit/harness.h"

enum { ITEMS = 500, LANES = 3, MOST_SLOTS = 16 };

typedef struct {
    size_t taken;
    size_t first_bad_item;
    uint64_t slots[MOST_SLOTS];
    uint64_t digests[LANES]; /* each depends on the order of the items */
} job;

static bool take(void *context, fw_step step, bool *finished, fw_error *error)
{
    (void)error;
    job *self = context;
    *finished = self->taken == ITEMS;
    self->slots[step.slot] = self->taken++;
    return true;
}

static bool work(void *context, fw_step step, fw_error *error)
{
    job *self = context;
    uint64_t item = self->slots[step.slot];
    for (uint64_t round = 0; round <= item * 7919 % 2000; round++) { /* so that items overtake */
        self->slots[step.slot] = fw_hash_integer(self->slots[step.slot] + 1);
    }
    return item < self->first_bad_item || fw_fail(error, FW_BAD_INPUT, "item %zu", step.item);
}

static bool commit(void *context, fw_step step, fw_error *error)
{
    (void)error;
    job *self = context;
    self->digests[step.lane] = fw_hash_pair(self->digests[step.lane], self->slots[step.slot]);
    return true;
}

static bool run(job *self, size_t threads, fw_error *error)
{
    return fw_pipeline_run(
        &(fw_pipeline){self, threads, .lanes = LANES, .take = take, .work = work, .commit = commit},
        error);
}

static uint64_t digest_by_plain_loop(size_t items)
{
    job plain = {.first_bad_item = ITEMS};
    fw_error error;
    for (size_t item = 0; item < items; item++) {
        plain.slots[0] = item;
        assert_succeeds(work(&plain, (fw_step){}, &error) && commit(&plain, (fw_step){}, &error));
    }
    return plain.digests[0];
}

TEST(every_lane_sees_the_items_in_order)
{
    for (size_t threads = 1; threads <= 8; threads++) {
        job self = {.first_bad_item = ITEMS};
        fw_error error;
        assert_succeeds(run(&self, threads, &error));
        for (size_t lane = 0; lane < LANES; lane++) {
            assert_int_equal(self.digests[lane], digest_by_plain_loop(ITEMS));
        }
    }
}

TEST(the_earliest_failure_is_the_one_reported)
{
    for (size_t threads = 1; threads <= 8; threads++) {
        job self = {.first_bad_item = 123};
        fw_error error;
        assert_fails_with(run(&self, threads, &error), "item 123");
        assert_int_equal(self.digests[0], digest_by_plain_loop(123));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lane_sees_the_items_in_order),
        cmocka_unit_test(the_earliest_failure_is_the_one_reported),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
