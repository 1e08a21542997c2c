/* The accumulators against brute force. tests/evaluation compares them with scikit-learn. */
#include "core/random.h"
#include "learners/metrics.h"
#include "tests/unit/harness.h"

#include <math.h>

enum { ROWS = 3000 };

typedef fw_scored_row row;

static double any_number(fw_random *random)
{
    static const double special[] = {0,           -0.0,        0.5,      1,
                                     1 - 0x1p-53, 1 + 0x1p-52, INFINITY, -INFINITY};
    return fw_random_below(random, 4) ? 4 * fw_random_unit(random) - 2
                                      : special[fw_random_below(random, FW_COUNT(special))];
}

/* As from a very confident model: within 1e-9 of 0 or of 1. */
static double extreme_probability(fw_random *random)
{
    double distance = 1e-9 * fw_random_unit(random);
    return fw_random_below(random, 2) ? distance : 1 - distance;
}

static void draw_rows(row *rows, double (*draw_score)(fw_random *))
{
    fw_random random = fw_random_seeded(1, 0);
    for (size_t i = 0; i < ROWS; i++) {
        double score = draw_score(&random);
        bool positive = fw_random_unit(&random) < (score > 1 - 5e-10 ? 0.8 : 0.3);
        rows[i] = (row){score, fw_random_below(&random, 4), positive};
    }
}

static double auc_by_pairs(const row *rows)
{
    fw_mean wins = {};
    for (const row *a = rows; a < rows + ROWS; a++) {
        for (const row *b = rows; a->positive && b < rows + ROWS; b++) {
            double win = a->score == b->score ? 0.5 : a->score > b->score;
            fw_mean_add(&wins, win, b->positive ? 0 : a->weight * b->weight);
        }
    }
    return fw_mean_value(&wins);
}

/* Deals the rows to some rankings, and merges those. */
static double auc_in_parts(const row *rows, size_t limit, size_t parts)
{
    fw_error error;
    fw_ranking all = {.limit = limit};
    for (size_t part = 0; part < parts; part++) {
        fw_ranking one = {.limit = limit};
        for (size_t i = part; i < ROWS; i += parts) {
            assert_succeeds(fw_ranking_add(&one, &rows[i], 1, &error));
        }
        assert_succeeds(fw_ranking_merge(&all, &one, &error));
        fw_ranking_free(&one);
    }
    fw_buffer curve = {};
    assert_succeeds(fw_ranking_curve(&all, &curve, &error));
    assert_true(!limit || (all.capacity <= 4 * limit && FW_ITEM_COUNT(fw_cut, curve) <= limit));
    double auc = fw_curve_auc(&curve);
    fw_buffer_free(&curve);
    fw_ranking_free(&all);
    return auc;
}

TEST(auc_is_exact_for_any_numbers)
{
    static row rows[ROWS];
    draw_rows(rows, any_number);
    assert_true(fabs(auc_in_parts(rows, 0, 1) - auc_by_pairs(rows)) < 1e-12);
    assert_true(fabs(auc_in_parts(rows, 0, 7) - auc_by_pairs(rows)) < 1e-12);
}

TEST(a_bounded_ranking_is_close_and_ignores_the_order_of_rows)
{
    static row rows[ROWS];
    draw_rows(rows, extreme_probability);
    double whole = auc_in_parts(rows, 128, 1);
    assert_true(fabs(whole - auc_by_pairs(rows)) < 1e-3);
    assert_true(auc_in_parts(rows, 128, 5) == whole);
    assert_true(auc_in_parts(rows, 128, 100) == whole);
}

TEST(measures_of_nothing_are_undefined)
{
    fw_error error;
    fw_buffer curve = {};
    assert_succeeds(fw_ranking_curve(&(fw_ranking){}, &curve, &error));
    assert_true(isnan(fw_curve_auc(&curve)) && isnan(fw_curve_average_precision(&curve)));
    assert_true(isnan(fw_confusion_measure(&(fw_confusion){}, nullptr).accuracy));
    assert_true(isnan(fw_regression_measure(&(fw_regression){}).rmse));
    assert_true(isfinite(fw_log_loss(0)));
}

static void confuse(fw_confusion *confusion, const char *actual, const char *predicted,
                    double weight)
{
    fw_error error;
    fw_class_pair pair;
    assert_succeeds(
        fw_dictionary_add(&confusion->classes, fw_text_of(actual), &pair.actual, &error));
    assert_succeeds(
        fw_dictionary_add(&confusion->classes, fw_text_of(predicted), &pair.predicted, &error));
    assert_succeeds(fw_confusion_add(confusion, pair.actual, pair.predicted, weight, &error));
}

TEST(confusion_is_weighted)
{
    fw_confusion confusion = {};
    confuse(&confusion, "cat", "cat", 3);
    confuse(&confusion, "dog", "dog", 2);
    confuse(&confusion, "dog", "cat", 2);
    confuse(&confusion, "cat", "cat", 1);
    fw_class_figures by_class[2];
    fw_confusion_figures figures = fw_confusion_measure(&confusion, by_class);
    assert_true(fw_confusion_weight(&confusion, 0, 0) == 4 &&
                fw_confusion_weight(&confusion, 1, 0) == 2);
    assert_true(figures.accuracy == 0.75 && figures.macro_recall == 0.75);
    assert_true(fabs(figures.baseline_log_loss - log(2)) < 1e-12);
    fw_confusion_free(&confusion);
}

TEST(regression_keeps_its_digits_when_the_mean_is_large)
{
    fw_regression halves[2] = {};
    for (int i = 0; i < 100; i++) {
        double actual = 1e12 + (i % 2 ? 2 : -2);
        fw_regression_add(&halves[i < 31], actual, actual + 1, 1);
    }
    fw_regression_merge(&halves[0], &halves[1]);
    fw_regression_figures figures = fw_regression_measure(&halves[0]);
    assert_true(figures.rmse == 1 && figures.mae == 1);
    assert_true(fabs(figures.baseline_rmse - 2) < 1e-3 && fabs(figures.r2 - 0.75) < 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auc_is_exact_for_any_numbers),
        cmocka_unit_test(a_bounded_ranking_is_close_and_ignores_the_order_of_rows),
        cmocka_unit_test(measures_of_nothing_are_undefined),
        cmocka_unit_test(confusion_is_weighted),
        cmocka_unit_test(regression_keeps_its_digits_when_the_mean_is_large),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
