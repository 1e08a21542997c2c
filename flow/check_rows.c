/* Tests of rows. The rows are the view `data`, and each test is a query for those that offend. */
#include "core/grid.h"
#include "core/number.h"
#include "core/sql_text.h"
#include "engines/duckdb/engine.h"
#include "engines/duckdb/table.h"
#include "engines/duckdb/table_import.h"
#include "flow/check.h"
#include "loaders/paths.h"
#include "storefuncs/pig_schema.h"

#include <math.h>

enum { OFFENDERS_SHOWN = 10, WIDEST_CELL = 60 };

/* ---- Tables ---- */

/* Pig's names for these types are DuckDB's too. Any other field stays text. */
static bool append_field(fw_buffer *sql, size_t number, fw_text field, fw_error *error)
{
    static const char *const cast[] = {"int", "long", "float", "double", "boolean", "datetime"};
    fw_text name, type = field;
    fw_text_next_item(&type, ':', &name);
    type = fw_text_trim(type);
    bool known = !type.size || fw_text_is(type, "chararray") || fw_text_is(type, "bytearray");
    fw_buffer_printf(sql, "%sc%zu", number ? ", " : "", number);
    for (size_t i = 0; i < FW_COUNT(cast); i++) {
        if (fw_text_is(type, cast[i])) {
            fw_buffer_printf(sql, "::%s", cast[i]);
            known = true;
        }
    }
    fw_buffer_append_string(sql, " AS ");
    fw_sql_append_name(sql, FW_DIALECT_DUCKDB, fw_text_trim(name));
    return known ||
           fw_fail(error, FW_BAD_INPUT,
                   "'%.*s' is not int, long, float, double, boolean, datetime or chararray; "
                   "leave out the type of a bag, tuple or map",
                   FW_SHOW(type));
}

static bool is_named(const char *file, const char *extension)
{
    return strcasestr(basename(file), extension);
}

/* DuckDB's function and options for the files with such a name that carry their columns' types. */
static const char *reader_for(const char *file, const char **options)
{
    bool is_json = is_named(file, ".json") || is_named(file, ".ndjson");
    *options = is_json ? ", union_by_name = true, sample_size = -1" : ", union_by_name = true";
    return is_named(file, ".parquet") ? "read_parquet" : is_json ? "read_json" : nullptr;
}

typedef struct {
    const char *path;
    const char *columns;   /* or nullptr */
    const char *delimiter; /* or nullptr */
} table;

/* What PigStorage's -schema left beside the files, as a `columns` key would give it. */
static bool read_stored_columns(fw_check *check, table *from, fw_error *error)
{
    static const char *const types[FW_STRUCT + 1] = {
        [FW_BOOL] = "boolean", [FW_INT32] = "int",     [FW_INT64] = "long",
        [FW_FLOAT] = "float",  [FW_DOUBLE] = "double", [FW_TIMESTAMP] = "datetime"};
    fw_column schema = {};
    fw_buffer list = {};
    bool found = false;
    bool ok = fw_pig_schema_read(from->path, &schema, &found, error);
    for (size_t i = 0; ok && found && i < schema.child_count; i++) {
        const char *name = fw_pig_field_name(&schema.children[i]),
                   *type = types[schema.children[i].type];
        const char *colon = name ? strrchr(name, ':') : nullptr; /* of alias::name */
        if (name) {
            fw_buffer_append_string(&list, colon ? colon + 1 : name);
        } else {
            fw_buffer_printf(&list, "c%zu", i);
        }
        fw_buffer_printf(&list, ":%s,", type ? type : "");
    }
    if (ok && found) {
        from->columns = fw_arena_copy(&check->arena, fw_buffer_text(&list), error);
        ok = from->columns && fw_buffer_check(&list, error);
    }
    fw_buffer_free(&list);
    fw_column_free(&schema);
    return ok;
}

static bool append_table(fw_check *check, fw_engine *engine, table from, fw_buffer *sql,
                         fw_error *error)
{
    fw_buffer files = {};
    bool ok = check->plan->check_only || fw_expand_path(from.path, &files, &check->arena, error);
    size_t count = FW_ITEM_COUNT(char *, files), fields = 0;
    const char *options = nullptr;
    const char *first = ok && count && !from.columns ? FW_ITEMS(char *, files)[0] : nullptr;
    const char *reader = first ? reader_for(first, &options) : nullptr;
    if (first && !reader && (is_named(first, ".csv") || is_named(first, ".tsv"))) {
        fw_buffer_free(&files);
        return fw_engine_import_table(engine, check->imports++, from.path, from.delimiter, sql,
                                      error);
    }
    if (ok && count && !reader && !from.columns) {
        ok = read_stored_columns(check, &from, error);
    }
    fw_buffer_append_string(sql, from.columns ? "SELECT " : "SELECT *");
    for (fw_text rest = fw_list_of(from.columns), field; ok && fw_list_next(&rest, &field);) {
        ok = append_field(sql, fields++, field, error);
    }
    fw_buffer_printf(sql, " FROM %s([", reader ? reader : "read_pig");
    for (size_t i = 0; i < count; i++) {
        fw_buffer_append_string(sql, i ? ", " : "");
        fw_duckdb_append_path(sql, FW_ITEMS(char *, files)[i]);
    }
    if (reader) {
        fw_buffer_printf(sql, "]%s)", options);
    } else {
        fw_buffer_printf(sql, "], fields := %zu, delimiter := ", fields);
        fw_sql_append_literal(sql, FW_DIALECT_DUCKDB,
                              fw_text_of(from.delimiter ? from.delimiter : "tab"));
        fw_buffer_append_char(sql, ')');
    }
    fw_buffer_free(&files);
    return ok;
}

/* ---- Tests ---- */

static void append_names(fw_buffer *sql, const char *list, const char *before, const char *between)
{
    const char *separator = before;
    for (fw_text rest = fw_list_of(list), name; fw_list_next(&rest, &name); separator = between) {
        fw_buffer_append_string(sql, separator);
        fw_sql_append_name(sql, FW_DIALECT_DUCKDB, name);
    }
}

static bool find_repeats(const char *, const char *columns, fw_buffer *sql, fw_error *)
{
    append_names(sql, columns, "FROM data QUALIFY count(*) OVER (PARTITION BY ", ", ");
    append_names(sql, columns, ") > 1 ORDER BY ", ", ");
    return true;
}

static bool find_nulls(const char *, const char *columns, fw_buffer *sql, fw_error *)
{
    if (strcmp(columns, "*") == 0) {
        fw_buffer_append_string(
            sql, "FROM data WHERE list_position([UNPACK(COLUMNS(*)::VARCHAR)], NULL) > 0");
    } else {
        append_names(sql, columns, "FROM data WHERE ", " IS NULL OR ");
        fw_buffer_append_string(sql, " IS NULL");
    }
    return true;
}

static bool parse_bound(fw_text text, double *bound)
{
    return !fw_text_trim(text).size || fw_parse_double(fw_text_trim(text), bound);
}

static bool find_outliers(const char *column, const char *range, fw_buffer *sql, fw_error *error)
{
    const char *dots = strstr(range, "..");
    double least = -INFINITY, most = INFINITY;
    if (!*column || !dots || !parse_bound((fw_text){range, (size_t)(dots - range)}, &least) ||
        !parse_bound(fw_text_of(dots + 2), &most)) {
        return fw_fail(error, FW_BAD_INPUT,
                       "write a range as 'range.COLUMN: 0..100'; either end may be left out");
    }
    append_names(sql, column, "FROM data WHERE ", "");
    append_names(sql, column, " IS NOT NULL AND (TRY_CAST(", "");
    fw_buffer_printf(sql, "::VARCHAR AS DOUBLE) BETWEEN '%.17g' AND '%.17g') IS NOT TRUE", least,
                     most);
    return true;
}

static bool find_exceptions(const char *, const char *predicate, fw_buffer *sql, fw_error *)
{
    fw_buffer_printf(sql, "FROM data WHERE (%s\n) IS NOT TRUE", predicate);
    return true;
}

static bool take_query(const char *, const char *query, fw_buffer *sql, fw_error *)
{
    fw_buffer_append(sql, query, strlen(query) - fw_text_ends_with(fw_text_of(query), ";"));
    return true;
}

/* A key is a test's name, perhaps with a dot and a suffix. */
typedef struct {
    const char *name;
    bool (*find)(const char *suffix, const char *value, fw_buffer *sql, fw_error *error);
} row_test;

static const row_test *test_for(const char *key, const char **suffix)
{
    static const row_test tests[] = {{"unique", find_repeats},
                                     {"not.null", find_nulls},
                                     {"range", find_outliers},
                                     {"require", find_exceptions},
                                     {"forbid", take_query}};
    for (size_t i = 0; i < FW_COUNT(tests); i++) {
        size_t size = strlen(tests[i].name);
        if (strncmp(key, tests[i].name, size) == 0 && (!key[size] || key[size] == '.')) {
            *suffix = key + size + (key[size] == '.');
            return &tests[i];
        }
    }
    return nullptr;
}

bool fw_is_row_test(const char *key)
{
    const char *suffix;
    return test_for(key, &suffix);
}

/* ---- Running them ---- */

static bool check_syntax(fw_engine *engine, const char *query, fw_error *error)
{
    return !engine || fw_engine_check_script(engine, "SQL", fw_text_of(query), error);
}

static bool count_rows(fw_check *check, fw_engine *engine, const char *query, double *count,
                       fw_error *error)
{
    if (check->plan->check_only) {
        return check_syntax(engine, query, error);
    }
    const char *sql = fw_arena_printf(&check->arena, error, "SELECT count(*) FROM (%s\n)", query);
    fw_column result = {};
    bool ok = sql && fw_engine_fetch(engine, sql, &result, error);
    *count = ok ? fw_column_number(&result.children[0], 0) : 0;
    fw_column_free(&result);
    return ok;
}

static bool show_rows(fw_check *check, fw_engine *engine, const char *query, fw_error *error)
{
    const char *sql = fw_arena_printf(&check->arena, error,
                                      "SELECT coalesce(left(COLUMNS('(.*)')::VARCHAR, %d), 'NULL') "
                                      "AS \"\\1\" FROM (%s\n) LIMIT %d",
                                      WIDEST_CELL, query, OFFENDERS_SHOWN);
    fw_column rows = {};
    bool ok = sql && fw_engine_fetch(engine, sql, &rows, error);
    if (ok) {
        fw_grid grid = {.left = UINT64_MAX};
        for (size_t row = 0; row <= rows.length; row++) {
            fw_grid_printf(&grid, "%6s", "");
            for (const fw_column *column = rows.children; column < rows.children + rows.child_count;
                 column++) {
                fw_grid_text(&grid, row ? fw_column_text(column, row - 1)
                                        : fw_text_of(fw_column_name(column)));
            }
            if (row == 0) {
                fw_grid_end_header(&grid);
            }
        }
        fw_grid_finish_text(&grid, check->report);
    }
    fw_column_free(&rows);
    return ok;
}

static bool run_test(fw_check *check, fw_engine *engine, const char *key, fw_error *error)
{
    const char *suffix, *value = fw_member(check->keys, key);
    const row_test *test = test_for(key, &suffix);
    if (!test) {
        return true;
    }
    fw_buffer sql = {};
    double offenders = 0;
    bool ok = (*value || fw_fail(error, FW_BAD_INPUT, "the value is missing")) &&
              test->find(suffix, value, &sql, error) && fw_buffer_check(&sql, error) &&
              count_rows(check, engine, fw_buffer_string(&sql), &offenders, error);
    if (ok && offenders == 0) {
        fw_check_verdict(check, true, "%s", key);
    } else if (ok) {
        bool is_short = test->find != take_query && !strchr(value, '\n');
        fw_check_verdict(check, false, "%s%s%s: %.0f %s", key, is_short ? " " : "",
                         is_short ? value : "", offenders,
                         offenders == 1 ? "row offends" : "rows offend");
        ok = show_rows(check, engine, fw_buffer_string(&sql), error);
    }
    fw_buffer_free(&sql);
    return ok || fw_fail_within(error, "%s", key);
}

/* The key that adds `suffix` to `key`, or that is `suffix` alone for the table `data`. */
static const char *table_setting(fw_check *check, const char *key, const char *suffix,
                                 fw_error *error)
{
    const char *name = strcmp(key, "data") == 0
                           ? suffix
                           : fw_arena_printf(&check->arena, error, "%s.%s", key, suffix);
    return name ? fw_member(check->keys, name) : nullptr;
}

static bool define_view(fw_check *check, fw_engine *engine, const char *key, fw_error *error)
{
    const char *value = fw_member(check->keys, key);
    const char *name =
        fw_text_starts_with(fw_text_of(key), "table.") ? key + strlen("table.") : "data";
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "CREATE VIEW ");
    fw_sql_append_name(&sql, FW_DIALECT_DUCKDB, fw_text_of(name));
    fw_buffer_append_string(&sql, " AS ");
    size_t query = sql.size;
    table from = {value, table_setting(check, key, "columns", error),
                  table_setting(check, key, "delimiter", error)};
    bool ok = (strcmp(key, "query") == 0 ? take_query("", value, &sql, error)
                                         : append_table(check, engine, from, &sql, error)) &&
              fw_buffer_check(&sql, error) &&
              (check->plan->check_only ? check_syntax(engine, fw_buffer_string(&sql) + query, error)
                                       : fw_engine_execute(engine, fw_buffer_string(&sql), error));
    fw_buffer_free(&sql);
    return ok || fw_fail_within(error, "%s", key);
}

static bool has_users_sql(const fw_check *check)
{
    const char *key;
    json_t *value;
    json_object_foreach (check->keys, key, value) {
        const char *suffix;
        const row_test *test = test_for(key, &suffix);
        if (test && (test->find == find_exceptions || test->find == take_query)) {
            return true;
        }
    }
    return fw_member(check->keys, "query");
}

bool fw_check_rows(fw_check *check, fw_error *error)
{
    bool check_only = check->plan->check_only;
    bool needs_engine = !check_only || has_users_sql(check);
    fw_engine *engine =
        needs_engine ? fw_engine_open(&(fw_engine_settings){.without_functions = check_only}, error)
                     : nullptr;
    bool ok = engine || !needs_engine;
    const char *key;
    json_t *value;
    json_object_foreach (check->keys, key, value) {
        bool is_table =
            fw_text_starts_with(fw_text_of(key), "table.") && strrchr(key, '.') == strchr(key, '.');
        ok = ok && (!is_table || define_view(check, engine, key, error));
    }
    ok = ok &&
         define_view(check, engine, fw_member(check->keys, "query") ? "query" : "data", error) &&
         count_rows(check, engine, "FROM data", &check->rows, error);
    json_object_foreach (check->keys, key, value) {
        ok = ok && run_test(check, engine, key, error);
    }
    fw_engine_close(engine);
    return ok;
}
