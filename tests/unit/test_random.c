#include "core/random.h"
#include "tests/unit/harness.h"

TEST(matches_the_published_vector)
{
    fw_random random = fw_random_seeded(42, 54);
    assert_int_equal(fw_random_next(&random), 0xa15c02b7);
    assert_int_equal(fw_random_next(&random), 0x7b47f409);
}

TEST(permutations_are_equally_likely)
{
    fw_random random = fw_random_seeded(1, 0);
    int counts[3][3] = {};
    for (int trial = 0; trial < 60000; trial++) {
        uint32_t order[3];
        fw_random_permutation(&random, order, 3);
        assert_int_equal(1 << order[0] | 1 << order[1] | 1 << order[2], 7);
        counts[order[0]][order[1]]++;
    }
    for (int first = 0; first < 3; first++) {
        assert_int_in_range(counts[first][(first + 1) % 3], 9600, 10400);
        assert_int_in_range(counts[first][(first + 2) % 3], 9600, 10400);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_published_vector),
        cmocka_unit_test(permutations_are_equally_likely),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
