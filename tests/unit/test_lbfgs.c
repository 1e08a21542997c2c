#include "learners/lbfgs.h"
#include "tests/unit/harness.h"

#include <math.h>
#include <stdlib.h>

enum { LARGE = 70001 };

static bool rosenbrock(void *context, const double *x, double *value, double *gradient,
                       fw_error *error)
{
    (void)error;
    *value = 0;
    for (size_t i = 0; i + 1 < *(size_t *)context; i += 2) {
        double valley = x[i + 1] - x[i] * x[i], offset = 1 - x[i];
        *value += 100 * valley * valley + offset * offset;
        gradient[i] = -400 * valley * x[i] - 2 * offset;
        gradient[i + 1] = 200 * valley;
    }
    return true;
}

/* A bowl with the given curvatures and its bottom at x[i] = sin(i). */
static bool bowl(void *context, const double *x, double *value, double *gradient, fw_error *error)
{
    (void)error;
    const double *curvatures = context;
    *value = 0;
    for (size_t i = 0; i < LARGE; i++) {
        double offset = x[i] - sin((double)i);
        gradient[i] = curvatures[i] * offset;
        *value += gradient[i] * offset / 2;
    }
    return true;
}

/* Least at 0.001, and not a number below 0. */
static bool barrier(void *context, const double *x, double *value, double *gradient,
                    fw_error *error)
{
    if (context && --*(int *)context == 0) {
        return fw_fail(error, FW_CANCELLED, "cancelled");
    }
    *value = 1000 * x[0] - log(x[0]);
    gradient[0] = 1000 - 1 / x[0];
    return true;
}

static fw_lbfgs_outcome minimise(fw_lbfgs_problem problem, double *x)
{
    fw_error error;
    fw_lbfgs_outcome outcome;
    assert_succeeds(fw_lbfgs_minimise(&problem, x, &outcome, &error));
    return outcome;
}

TEST(follows_rosenbrocks_valley)
{
    size_t size = 4;
    double x[] = {-1.2, 1, -1.2, 1};
    fw_lbfgs_problem problem = {size, rosenbrock, &size, .tolerance = 1e-10, .history = 5};
    fw_lbfgs_outcome outcome = minimise(problem, x);
    assert_int_equal(outcome.ending, FW_LBFGS_CONVERGED);
    assert_int_in_range(outcome.evaluations, 20, 60);
    for (size_t i = 0; i < size; i++) {
        assert_true(fabs(x[i] - 1) < 1e-6);
    }
    x[0] = -3;
    problem.most_iterations = 2;
    assert_int_equal(minimise(problem, x).ending, FW_LBFGS_OUT_OF_ITERATIONS);
}

TEST(threads_change_nothing_and_a_preconditioner_saves_steps)
{
    static double curvatures[LARGE], x[3][LARGE];
    for (size_t i = 0; i < LARGE; i++) {
        curvatures[i] = (double)(1 + i % 30);
    }
    fw_lbfgs_problem problem = {LARGE, bowl, curvatures, .tolerance = 1e-9, .threads = 1};
    assert_int_in_range(minimise(problem, x[0]).iterations, 20, 70);
    problem.threads = 3;
    minimise(problem, x[1]);
    assert_memory_equal(x[0], x[1], sizeof x[0]);
    problem.diagonal = curvatures;
    assert_int_in_range(minimise(problem, x[2]).iterations, 1, 2);
    for (size_t i = 0; i < LARGE; i++) {
        assert_true(fabs(x[0][i] - sin((double)i)) < 1e-5 && fabs(x[2][i] - x[0][i]) < 1e-5);
    }
}

TEST(backs_away_from_undefined_values)
{
    double x = 0.5;
    minimise((fw_lbfgs_problem){1, barrier, .tolerance = 0}, &x);
    assert_true(fabs(x - 0.001) < 1e-12);
}

TEST(reports_failures)
{
    fw_error error;
    fw_lbfgs_outcome outcome;
    double x = -1;
    fw_lbfgs_problem problem = {1, barrier, &(int){4}, .tolerance = 1e-9};
    assert_fails_with(fw_lbfgs_minimise(&problem, &x, &outcome, &error), "not finite");
    x = 0.5;
    assert_fails_with(fw_lbfgs_minimise(&problem, &x, &outcome, &error), "cancelled");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_rosenbrocks_valley),
        cmocka_unit_test(threads_change_nothing_and_a_preconditioner_saves_steps),
        cmocka_unit_test(backs_away_from_undefined_values),
        cmocka_unit_test(reports_failures),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
