#include "core/random.h"

fw_random fw_random_seeded(uint64_t seed, uint64_t stream)
{
    fw_random random = {.increment = stream << 1 | 1};
    fw_random_next(&random);
    random.state += seed;
    fw_random_next(&random);
    return random;
}

void fw_random_permutation(fw_random *random, uint32_t *order, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = fw_random_below(random, i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}
