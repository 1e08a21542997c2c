/* JSON and Parquet. DuckDB describes the columns first, and each is then read as a type that keeps
 * every value as it was written. */
#include "engines/duckdb/table_reader.h"

#include "loaders/lines.h"

#include <stdio.h>
#include <stdlib.h>

/* Rows of name and type. Either way, release `columns` with fw_column_free. */
static bool describe(fw_table_reader *reader,
                     void (*append_from)(const fw_table_reader *, fw_buffer *), fw_column *columns,
                     fw_error *error)
{
    *columns = (fw_column){0};
    fw_buffer sql = {0};
    fw_buffer_append_string(&sql, "DESCRIBE FROM ");
    append_from(reader, &sql);
    const char *text = fw_buffer_string(&sql);
    bool ok = fw_buffer_check(&sql, error) && fw_engine_fetch(reader->engine, text, columns, error);
    fw_buffer_free(&sql);
    return ok;
}

static bool is_one_of(fw_text type, const char *const *names)
{
    while (*names && !fw_text_is(type, *names)) {
        names++;
    }
    return *names != NULL;
}

static void begin_json_call(const fw_table_reader *reader, const char *function, fw_buffer *sql)
{
    fw_buffer_printf(sql, "%s(", function);
    fw_table_append_paths(reader, sql);
    fw_buffer_append_string(sql, ", compression = 'uncompressed', hive_partitioning = false");
    if (reader->settings.skip_bad_rows) {
        fw_buffer_append_string(sql, ", format = 'newline_delimited', ignore_errors = true");
    }
}

/* Every row is looked at, or a key that first comes late would be lost. */
static void append_json_survey(const fw_table_reader *reader, fw_buffer *sql)
{
    begin_json_call(reader, "read_json", sql);
    fw_buffer_append_string(sql, ", records = true, sample_size = -1, union_by_name = true, "
                                 "maximum_depth = 3, map_inference_threshold = -1, "
                                 "field_appearance_threshold = 0)");
}

/* An object is a map whichever keys this file happens to have, so that all files are read alike. */
static fw_text json_type(fw_text detected)
{
    static const char *const exact[] = {"BOOLEAN",  "BIGINT",   "UBIGINT", "DOUBLE",
                                        "BIGINT[]", "DOUBLE[]", NULL};
    if (is_one_of(detected, exact)) {
        return detected;
    }
    bool is_object =
        fw_text_starts_with(detected, "STRUCT") || fw_text_starts_with(detected, "MAP");
    return fw_text_of(fw_text_ends_with(detected, "[]") ? "VARCHAR[]"
                      : is_object                       ? "MAP(VARCHAR, VARCHAR)"
                                                        : "VARCHAR");
}

/* Whether `name` is that of another column in other letter case, and then "_" and a number. */
static bool looks_renamed(const fw_column *names, fw_text name)
{
    const char *mark = memrchr(name.data, '_', name.size);
    fw_text stem = fw_text_between(name.data, mark ? mark : name.data);
    int64_t number;
    bool numbered = mark && fw_parse_integer(fw_text_after(name, stem.size + 1), &number);
    for (size_t row = 0; numbered && row < names->length; row++) {
        fw_text other = fw_column_text(names, row);
        if (fw_text_equal_folded(other, stem) && !fw_text_equal(other, stem)) {
            return true;
        }
    }
    return false;
}

/* Of two keys that differ only in case, DuckDB renames the second, which then has no values. */
static bool check_key(fw_table_reader *reader, fw_text name, fw_error *error)
{
    fw_buffer sql = {0};
    fw_column found = {0};
    begin_json_call(reader, "FROM read_json", &sql);
    fw_buffer_append_string(&sql, ", records = true, columns = {");
    fw_sql_append_name(&sql, FW_DIALECT_DUCKDB, name);
    fw_buffer_append_string(&sql, ": 'VARCHAR'}) WHERE #1 IS NOT NULL LIMIT 1");
    const char *text = fw_buffer_string(&sql);
    bool ok = fw_buffer_check(&sql, error) && fw_engine_fetch(reader->engine, text, &found, error);
    if (ok && found.length == 0) {
        fw_text stem = fw_text_between(name.data, memrchr(name.data, '_', name.size));
        ok = fw_fail(error, FW_BAD_INPUT,
                     "%s: the key '%.*s' also appears in other letter case; spell it one way",
                     reader->names[0], FW_SHOW(stem));
    }
    fw_column_free(&found);
    fw_buffer_free(&sql);
    return ok;
}

static bool plan_json(fw_table_reader *reader, size_t part, fw_buffer *sql, fw_error *error)
{
    (void)part;
    fw_column columns;
    bool ok = describe(reader, append_json_survey, &columns, error);
    begin_json_call(reader, "FROM read_json", sql);
    fw_buffer_append_string(sql, ", records = true, columns = {");
    for (size_t row = 0; ok && row < columns.length; row++) {
        fw_text name = fw_column_text(&columns.children[0], row);
        ok = !looks_renamed(&columns.children[0], name) || check_key(reader, name, error);
        fw_buffer_append_string(sql, row ? ", " : "");
        fw_sql_append_name(sql, FW_DIALECT_DUCKDB, name);
        fw_buffer_append_string(sql, ": ");
        fw_sql_append_literal(sql, FW_DIALECT_DUCKDB,
                              json_type(fw_column_text(&columns.children[1], row)));
    }
    fw_buffer_append_string(sql, "})");
    /* A line that cannot be read becomes a row of nulls. */
    for (size_t row = 0; ok && reader->settings.skip_bad_rows && row < columns.length; row++) {
        fw_buffer_printf(sql, " %s #%zu IS NOT NULL", row ? "OR" : "WHERE", row + 1);
    }
    fw_column_free(&columns);
    return ok;
}

static void append_json_count(fw_table_reader *reader, fw_buffer *sql)
{
    fw_buffer_append_string(sql, "SELECT count(*) FROM ");
    begin_json_call(reader, "read_json_objects", sql);
    fw_buffer_append_string(sql, ")");
}

/* What lies between two marks; its `data` is NULL if either is absent. */
static fw_text between(const char *text, const char *opening, const char *closing)
{
    const char *start = strstr(text, opening);
    const char *end = start ? strstr(start + strlen(opening), closing) : NULL;
    return end ? fw_text_between(start + strlen(opening), end) : (fw_text){0};
}

static void reword_json(const fw_table_reader *reader, size_t part, fw_error *error)
{
    const fw_error old = *error;
    fw_text name = between(old.message, "Malformed JSON in file \"", "\", at byte");
    fw_text line = between(old.message, " in line ", ": ");
    if (strstr(old.message, "non-record JSON")) {
        fw_error_set(error, FW_BAD_INPUT,
                     "%s: each row must be a JSON object, as in {\"label\": 1, \"text\": \"good\"}",
                     reader->names[part]);
    } else if (name.data && line.data) {
        const char *cause = line.data + line.size + strlen(": ");
        fw_error_set(error, FW_BAD_INPUT, "%.*s:%.*s: not JSON: %.*s; %s", (int)name.size,
                     name.data, FW_SHOW(line), (int)strcspn(cause, ".\n"), cause,
                     strstr(cause, "UTF-8")
                         ? "name the file's encoding, as in --encoding windows-1252"
                         : "correct it, or pass --skip-bad-rows");
    }
}

/* Known where each row starts a line, as in JSON lines. */
static uint64_t line_of_json(const fw_table_reader *reader, size_t part, uint64_t row)
{
    FILE *file = fopen(reader->paths[part], "re");
    if (!file) {
        return 0;
    }
    uint64_t line = 1;
    int byte;
    for (int previous = '\n'; (byte = getc_unlocked(file)) != EOF; previous = byte) {
        if (previous == '\n' && byte != '\n' && byte != '\r' && (byte != '{' || row-- == 0)) {
            break;
        }
        line += byte == '\n';
    }
    fclose(file);
    return byte == '{' ? line : 0;
}

const fw_table_format fw_json_format = {
    .plan = plan_json,
    .count_all_rows = append_json_count,
    .reword = reword_json,
    .line_of = line_of_json,
};

/* Otherwise later files would be cast to the first one's types, and 0.5 could become 1. */
static void append_parquet_call(const fw_table_reader *reader, fw_buffer *sql)
{
    fw_buffer_append_string(sql, "read_parquet(");
    fw_table_append_paths(reader, sql);
    fw_buffer_append_string(sql, ", union_by_name = true)");
}

/* The types that a column cannot hold, or not exactly. */
static bool is_read_as_text(fw_text type)
{
    static const char *const names[] = {"TIME",     "TIME_NS", "TIME WITH TIME ZONE",
                                        "INTERVAL", "BIT",     "HUGEINT",
                                        "UHUGEINT", "VARIANT", "GEOMETRY",
                                        NULL};
    enum { DIGITS_IN_A_DOUBLE = 15 };
    return is_one_of(type, names) ||
           (fw_text_starts_with(type, "DECIMAL(") && fw_text_ends_with(type, ")") &&
            strtol(type.data + strlen("DECIMAL("), NULL, 10) > DIGITS_IN_A_DOUBLE);
}

static bool plan_parquet(fw_table_reader *reader, size_t part, fw_buffer *sql, fw_error *error)
{
    (void)part;
    fw_column columns;
    bool ok = describe(reader, append_parquet_call, &columns, error);
    for (size_t row = 0; ok && row < columns.length; row++) {
        bool as_text = is_read_as_text(fw_column_text(&columns.children[1], row));
        fw_buffer_printf(sql, "%s #%zu%s AS ", row ? "," : "SELECT", row + 1,
                         as_text ? "::VARCHAR" : "");
        fw_sql_append_name(sql, FW_DIALECT_DUCKDB, fw_column_text(&columns.children[0], row));
    }
    fw_buffer_append_string(sql, " FROM ");
    append_parquet_call(reader, sql);
    fw_column_free(&columns);
    return ok;
}

const fw_table_format fw_parquet_format = {.plan = plan_parquet};
