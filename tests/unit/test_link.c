/* The link of every tier, against libm. */
#include "core/random.h"
#include "learners/link.h"
#include "tests/unit/harness.h"

#include <math.h>

enum { MARGINS = 2100 };

static void make_margins(double margins[MARGINS])
{
    static const double odd[] = {0, -0.0, 1e-300, 700, -700, 707.9, 1e38, -1e38};
    fw_random random = fw_random_seeded(1, 0);
    for (size_t i = 0; i < MARGINS; i++) {
        double spread = (double[]){1, 30, 600}[i % 3];
        margins[i] = i < FW_COUNT(odd) ? odd[i] : (2 * fw_random_unit(&random) - 1) * spread;
    }
}

static double expected(fw_link link, const double *margins, size_t classes, size_t class)
{
    if (classes == 2) {
        return 1 / (1 + exp(class ? -margins[0] : margins[0]));
    }
    double total = 0;
    for (size_t i = 0; i < classes; i++) {
        total += link == FW_LINK_ONE_VS_REST ? (1 + exp(-margins[class])) / (1 + exp(-margins[i]))
                                             : exp(margins[i] - margins[class]);
    }
    return 1 / total;
}

static void check(fw_link link, size_t classes, size_t skipped)
{
    static double all[MARGINS], found[2 * MARGINS], other[2 * MARGINS];
    make_margins(all);
    const double *margins = all + skipped;
    size_t outputs = fw_output_count(classes), rows = (MARGINS - skipped) / outputs;
    fw_apply_link_portable(link, margins, rows, classes, found);
    for (size_t i = 0; i < rows * classes; i++) {
        double truth = expected(link, margins + i / classes * outputs, classes, i % classes);
        assert_true(fabs(found[i] - truth) <= truth * (classes == 2 ? 1e-15 : 1e-12) + 1e-300);
    }
    for (fw_cpu_level level = 0; level <= fw_cpu_detect(); level++) { /* from the second row on */
        (*FW_TIER_FOR(fw_apply_link, level))(link, margins + outputs, rows - 1, classes, other);
        assert_memory_equal(other, found + classes, (rows - 1) * classes * sizeof *other);
    }
}

TEST(probabilities_are_libms_and_the_same_on_every_tier)
{
    check(FW_LINK_LOGISTIC, 2, 0);
    check(FW_LINK_LOGISTIC, 3, 0);
    check(FW_LINK_LOGISTIC, 100, 8);
    check(FW_LINK_ONE_VS_REST, 7, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probabilities_are_libms_and_the_same_on_every_tier),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
