#include "core/library.h"
#include "tests/unit/harness.h"

#include <stdlib.h>

typedef struct {
    double (*cbrt)(double);
} functions;

static const fw_library mathematics = {
    .files = {"libabsent.so", "libm.so.6"},
    .variable = "FARROW_TEST_LIBRARY",
    .remedy = "install it",
    .symbols = (const fw_symbol[]){FW_SYMBOL(functions, cbrt), {}},
};

TEST(loads_the_first_file_that_exists)
{
    fw_error error;
    functions table;
    assert_succeeds(fw_library_load(&mathematics, &table, &error));
    assert_double_equal(table.cbrt(27), 3, 1e-12);
}

TEST(says_what_is_missing)
{
    fw_error error;
    functions table;
    fw_library library = mathematics;
    library.symbols = (const fw_symbol[]){{"no_such_function", 0}, {}};
    assert_fails_with(fw_library_load(&library, &table, &error), "lacks the function no_such");
    library.files[1] = nullptr;
    assert_fails_with(fw_library_load(&library, &table, &error), "install it, or set FARROW_TEST");
}

TEST(a_path_from_the_environment_is_the_only_one_tried)
{
    fw_error error;
    functions table;
    setenv(mathematics.variable, "libabsent.so", 1);
    assert_fails_with(fw_library_load(&mathematics, &table, &error), "FARROW_TEST_LIBRARY names");
    unsetenv(mathematics.variable);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_the_first_file_that_exists),
        cmocka_unit_test(says_what_is_missing),
        cmocka_unit_test(a_path_from_the_environment_is_the_only_one_tried),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
