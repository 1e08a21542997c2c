/* JSON. DuckDB describes the columns first, and each is then read as a type that keeps every value
 * as it was written. */
#include "core/file.h"
#include "engines/duckdb/json_examples.h"
#include "engines/duckdb/table_reader.h"
#include "loaders/lines.h"

#include <stdio.h>

static void begin_json_call(const fw_table_reader *reader, const char *function, fw_buffer *sql)
{
    fw_buffer_printf(sql, "%s(", function);
    fw_table_append_paths(reader, sql);
    fw_buffer_append_string(sql, ", compression = 'uncompressed', hive_partitioning = false");
    if (reader->settings.skip_bad_rows) {
        fw_buffer_append_string(sql, ", format = 'newline_delimited', ignore_errors = true");
    }
}

static bool describe_examples(fw_table_reader *reader, fw_text rows, const char *options,
                              fw_column *columns, fw_error *error)
{
    const char *path = fw_arena_printf(&reader->files->arena, error, "%s/examples.json",
                                       fw_engine_scratch_folder(reader->engine));
    if (!path || !fw_file_write(path, rows, error)) {
        return false;
    }
    fw_buffer call = {};
    fw_buffer_append_string(&call, "read_json(");
    fw_duckdb_append_path(&call, path);
    fw_buffer_printf(&call, ", hive_partitioning = false%s", options);
    return fw_table_describe(reader, &call, columns, error);
}

/* Every row has its say, or a key that first comes late would be lost. Where the examples will not
 * do, DuckDB looks at all the rows, and names the one at fault. */
static bool describe(fw_table_reader *reader, fw_column *columns, fw_error *error)
{
    static const char options[] = ", records = true, sample_size = -1, union_by_name = true, "
                                  "maximum_depth = 3, map_inference_threshold = -1, "
                                  "field_appearance_threshold = 0)";
    *columns = (fw_column){};
    fw_json_examples examples = {.by_line = reader->settings.skip_bad_rows};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->file_count; i++) {
        ok = fw_json_examples_add(&examples, reader->paths[i], reader->names[i], error);
    }
    bool is_described =
        ok && examples.rows.size && !examples.is_doubtful && !reader->settings.skip_bad_rows &&
        describe_examples(reader, fw_buffer_text(&examples.rows), options, columns, error);
    fw_json_examples_free(&examples);
    if (!ok || is_described) {
        return ok;
    }
    fw_column_free(columns);
    fw_buffer call = {};
    begin_json_call(reader, "read_json", &call);
    fw_buffer_append_string(&call, options);
    return fw_table_describe(reader, &call, columns, error);
}

/* An object is a map whichever keys this file happens to have, so that all files are read alike. */
static fw_text json_type(fw_text detected)
{
    static const char *const exact[] = {"BOOLEAN",  "BIGINT",   "UBIGINT", "DOUBLE",
                                        "BIGINT[]", "DOUBLE[]", nullptr};
    if (fw_table_type_is_among(detected, exact)) {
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
    fw_buffer sql = {};
    fw_column found = {};
    begin_json_call(reader, "FROM read_json", &sql);
    fw_buffer_append_string(&sql, ", records = true, columns = {");
    fw_sql_append_name(&sql, FW_DIALECT_DUCKDB, name);
    fw_buffer_append_string(&sql, ": 'VARCHAR'}) WHERE #1 IS NOT NULL LIMIT 1");
    bool ok = fw_engine_fetch_built(reader->engine, &sql, &found, error);
    if (ok && found.length == 0) {
        fw_text stem = fw_text_between(name.data, memrchr(name.data, '_', name.size));
        ok = fw_fail(error, FW_BAD_INPUT,
                     "%s: the key '%.*s' also appears in other letter case; spell it one way",
                     reader->names[0], FW_SHOW(stem));
    }
    fw_column_free(&found);
    return ok;
}

static bool plan_json(fw_table_reader *reader, fw_buffer *sql, fw_error *error)
{
    fw_column columns;
    bool ok = describe(reader, &columns, error);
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

/* What lies between two marks; its `data` is nullptr if either is absent. */
static fw_text between(const char *text, const char *opening, const char *closing)
{
    const char *start = strstr(text, opening);
    const char *end = start ? strstr(start + strlen(opening), closing) : nullptr;
    return end ? fw_text_between(start + strlen(opening), end) : (fw_text){};
}

static void reword_json(const fw_table_reader *reader, size_t part, fw_error *error)
{
    const fw_error old = *error;
    fw_text name = between(old.message, "Malformed JSON in file \"", "\", at byte");
    fw_text line = between(old.message, " in line ", ": ");
    fw_text record = between(old.message, " in record/value ", ": ");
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
    } else if (name.data && record.data) { /* DuckDB's count of records is not to be trusted */
        const char *cause = record.data + record.size + strlen(": ");
        fw_error_set(error, FW_BAD_INPUT,
                     "%.*s: not JSON: %.*s; remove what is no row, or pass over it with "
                     "--skip-lines or --skip-bad-rows",
                     (int)name.size, name.data, (int)strcspn(cause, ".\n"), cause);
    } else if (strstr(old.message, "\nTry ")) { /* advice about DuckDB's own options */
        *strstr(error->message, "\nTry ") = '\0';
    }
}

/* Known where each row starts a line, as in JSON lines. */
static uint64_t line_of_json(const fw_table_reader *reader, size_t *index, uint64_t row)
{
    FILE *file = reader->file_count == 1 ? fopen(reader->paths[*index], "re") : nullptr;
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
    .copy = fw_table_copy_bytes,
    .plan = plan_json,
    .count_all_rows = append_json_count,
    .reword = reword_json,
    .line_of = line_of_json,
};
