#include "engines/spark/spark.h"
#include "pig/dialect.h"
#include "tests/unit/harness.h"

/* Spark's own tests run apart, so a form that was added for DuckDB alone must fail here. */
TEST(spark_has_every_form_but_those_for_spilling)
{
    for (size_t form = 0; form < FW_FORM_TOTAL; form++) {
        bool is_for_spilling = form >= FW_FORM_INSERT && form <= FW_FORM_IN_PARTITION;
        if (!fw_spark_dialect.forms[form] && !is_for_spilling) {
            fail_msg("Spark lacks the form that DuckDB spells %s", fw_duckdb_dialect.forms[form]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spark_has_every_form_but_those_for_spilling)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
