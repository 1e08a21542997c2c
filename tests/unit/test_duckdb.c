/* The adapter between DuckDB's vectors and columns, judged by DuckDB's own comparisons. */
#include "engines/duckdb/statement.h"
#include "tests/unit/harness.h"

#include <stdio.h>

static fw_error error;
static fw_engine *engine;

static int open_engine(void **state)
{
    (void)state;
    engine = fw_engine_open(&(fw_engine_settings){.threads = 2, .without_functions = true}, &error);
    return engine == nullptr;
}

static int close_engine(void **state)
{
    (void)state;
    fw_engine_close(engine);
    return 0;
}

static int64_t count_of(const char *sql)
{
    fw_column rows;
    assert_succeeds(fw_engine_fetch(engine, sql, &rows, &error));
    int64_t count = fw_column_integer(&rows.children[0], 0);
    fw_column_free(&rows);
    return count;
}

static bool echo(const fw_call *call, fw_column *result, fw_error *failure)
{
    (void)failure;
    fw_column_append_rows(result, &call->arguments[0], 0, call->rows);
    return true;
}

/* Each value is an expression of i. */
static const char *const values[] = {
    "i % 3 = 0",
    "(i % 100 - 50)::TINYINT",
    "(i * 13)::USMALLINT",
    "(4000000000 + i)::UINTEGER",
    "18446744073709551615::UBIGINT - i::UBIGINT",
    "-i * 1e12::HUGEINT",
    "(i / 7)::FLOAT",
    "(i * -1.25)::DECIMAL(9, 2)",
    "(i * 1.5)::DECIMAL(30, 4)",
    "(900719925474099300 + i)::DECIMAL(18, 0)",
    "DATE '1960-01-01' + i::INT",
    "make_timestamp(i * 1000000000)::TIMESTAMP_S",
    "make_timestamp(i * 1001)::TIMESTAMP_NS",
    "repeat('é', i % 20)",
    "encode(repeat(chr((i % 300)::INT), i % 17))",
    "md5(i::VARCHAR)::UUID",
    "['a', 'b'][1 + i % 2]::ENUM('b', 'a')",
    "range(i % 5)",
    "[i, NULL, 3]::BIGINT[3]",
    "['constant', 'list']",
    "list_reverse([[i::VARCHAR], NULL, [], [NULL, repeat('x', i % 30)]])[1 + i % 3:]",
    "MAP {'a': {x: i, y: [i % 2 = 0]}, i::VARCHAR: NULL}",
    "{a: if(i % 4 = 0, NULL, {b: 'text ' || i, c: [i / 2]}), d: 7}",
};

/* The filter makes DuckDB hand over lists that do not lie end to end. */
TEST(values_pass_through_a_function_and_a_stream_unchanged)
{
    static const fw_function echoing = {.kernel = echo};
    fw_engine *source = fw_engine_open(&(fw_engine_settings){.without_functions = true}, &error);
    assert_succeeds(source);
    for (size_t i = 0; i < FW_COUNT(values); i++) {
        char query[400];
        char sql[1000];
        char name[32];
        snprintf(query, sizeof query,
                 "FROM (SELECT i %% 11 = 5 AS gone, [%s] AS v, i FROM "
                 "range(5000) t(i)) SELECT v[if(gone, 2, 1)] AS v, i WHERE hash(v, i) %% 4 > 0",
                 values[i]);
        fw_stream *stream = fw_engine_query(source, query, &error);
        assert_succeeds(stream);
        snprintf(name, sizeof name, "echo%zu", i);
        assert_succeeds(fw_engine_define_function(engine, name, &echoing,
                                                  &stream->schema.children[0], nullptr, &error));
        assert_succeeds(fw_engine_attach_stream(engine, name, stream, &error));
        snprintf(sql, sizeof sql,
                 "SELECT count(*) FILTER (cast_to_type(a.v, b.v) IS DISTINCT FROM b.v OR a.echoed "
                 "IS DISTINCT FROM b.v OR a.i IS NULL OR b.i IS NULL) - (count(b.v) < 3000)::INT "
                 "FROM (SELECT *, %s(v) AS echoed FROM (%s)) a FULL JOIN %s() b ON a.i = b.i",
                 name, query, name);
        if (count_of(sql) != 0) {
            fail_msg("%s changed", values[i]);
        }
        fw_stream_destroy(stream);
    }
    fw_engine_close(source);
}

TEST(text_that_is_not_utf8_is_refused)
{
    static const fw_function decoding = {.kernel = echo, .result = "text"};
    assert_succeeds(
        fw_engine_define_function(engine, "as_text", &decoding, nullptr, "here", &error));
    assert_fails_with(fw_engine_execute(engine, "SELECT as_text('\\xFF'::BLOB)", &error),
                      "here: a text is not UTF-8");
    assert_fails_with(
        fw_engine_execute(engine, "SELECT as_text(unnest(['\\xC3'::BLOB, '\\xA9'::BLOB]))", &error),
        "not UTF-8");
}

TEST(quoted_names_and_literals_come_back_whole)
{
    const fw_text awkward = FW_TEXT_LITERAL("a'b\"c\\ -- ;\n\0$1");
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "SELECT ");
    fw_sql_append_bytes(&sql, FW_DIALECT_DUCKDB, awkward);
    fw_buffer_append_string(&sql, ", ");
    fw_sql_append_literal(&sql, FW_DIALECT_DUCKDB, awkward);
    fw_buffer_append_string(&sql, " AS ");
    fw_sql_append_name(&sql, FW_DIALECT_DUCKDB, awkward);
    fw_column rows;
    assert_succeeds(fw_engine_fetch(engine, fw_buffer_string(&sql), &rows, &error));
    assert_true(fw_text_equal(fw_column_text(&rows.children[0], 0), awkward));
    assert_true(fw_text_equal(fw_column_text(&rows.children[1], 0), awkward));
    assert_string_equal(rows.children[1].name, "a'b\"c\\ -- ;\n $1");
    fw_column_free(&rows);
    fw_buffer_free(&sql);
}

static bool refuse(const fw_call *call, fw_column *result, fw_error *failure)
{
    return (fw_column_integer(&call->arguments[0], 0) < 200000 ||
            fw_fail(failure, FW_BAD_INPUT, "too late")) &&
           echo(call, result, failure);
}

/* Whether DuckDB loses the message is a race, so each query runs several times. */
TEST(a_failure_on_another_thread_keeps_its_message)
{
    static const fw_function refusing = {.kernel = refuse, .result = "long"};
    assert_succeeds(
        fw_engine_define_function(engine, "refuse", &refusing, nullptr, nullptr, &error));
    assert_succeeds(fw_engine_execute(engine, "CREATE TABLE t AS FROM range(400000) r(i)", &error));
    const char *const queries[] = {
        "SELECT refuse(i) FROM t",
        "SELECT if(i = 200000, error('too late'), i) FROM t",
    };
    for (size_t trial = 0; trial < 12; trial++) {
        fw_column rows;
        assert_false(fw_engine_fetch(engine, queries[trial % 2], &rows, &error));
        assert_string_equal(error.message, "too late");
        fw_column_free(&rows);
    }
    for (size_t i = 0; i < FW_COUNT(queries); i++) { /* the rarest outcome, staged */
        duckdb_result result;
        assert_false(fw_statement_run(engine, queries[i], false, &result, &error));
        duckdb_destroy_result(&result);
        fw_buffer_clear(&engine->rehearsal);
        fw_buffer_printf(&engine->rehearsal, "EXPLAIN ANALYZE %s", queries[i]);
        assert_false(fw_statement_fail_fetch(engine, "INTERRUPT Error: Interrupted!", &error));
        assert_string_equal(error.message, "too late");
    }
}

static bool stop_after_a_while(void *context, const char *stage, double fraction)
{
    (void)stage, (void)fraction;
    return ++*(int *)context < 50;
}

TEST(a_monitor_interrupts_and_the_engine_goes_on)
{
    int reports = 0;
    fw_engine *watched = fw_engine_open(
        &(fw_engine_settings){.monitor = &(fw_monitor){stop_after_a_while, &reports}}, &error);
    assert_succeeds(watched);
    assert_false(
        fw_engine_execute(watched, "SELECT max(hash(i)) FROM range(1000000000000) t(i)", &error));
    assert_int_equal(error.status, FW_CANCELLED);
    reports = -1000000;
    assert_succeeds(fw_engine_execute(watched, "SELECT 1", &error));
    fw_engine_close(watched);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_pass_through_a_function_and_a_stream_unchanged),
        cmocka_unit_test(text_that_is_not_utf8_is_refused),
        cmocka_unit_test(quoted_names_and_literals_come_back_whole),
        cmocka_unit_test(a_failure_on_another_thread_keeps_its_message),
        cmocka_unit_test(a_monitor_interrupts_and_the_engine_goes_on),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
