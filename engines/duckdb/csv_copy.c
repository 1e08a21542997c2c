#include "engines/duckdb/csv_copy.h"

#include "core/file.h"
#include "core/memory.h"
#include "core/sql_text.h"
#include "core/utf8.h"
#include "engines/duckdb/table.h"
#include "loaders/lines.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { BLOCK_SIZE = 256 << 10 };

/* DuckDB allows fields beyond the last column only if they are quite empty. */
static bool ends_in_blank_field(fw_text line, char delimiter)
{
    bool has_blank = false;
    for (; line.size; line.size--) {
        char last = line.data[line.size - 1];
        if (last == delimiter ? has_blank : last != ' ' && last != '\t') {
            return last == delimiter;
        }
        has_blank = last != delimiter;
    }
    return false;
}

static bool is_untidy(fw_text line, const fw_csv_records *known, bool is_first)
{
    size_t blanks = 0;
    while (blanks < line.size && (line.data[blanks] == known->delimiter ||
                                  line.data[blanks] == '"' || fw_is_space(line.data[blanks]))) {
        blanks++;
    }
    return line.size && (blanks == line.size || ends_in_blank_field(line, known->delimiter) ||
                         memchr(line.data, '\r', line.size) ||
                         (!is_first && (fw_text_starts_with(line, FW_BYTE_ORDER_MARK) ||
                                        fw_text_equal(line, fw_buffer_text(&known->header)))));
}

bool fw_csv_look_over(const char *path, const fw_csv_records *known, fw_csv_survey *survey,
                      fw_error *error)
{
    *survey = (fw_csv_survey){};
    fw_feed feed;
    fw_buffer block = {};
    size_t ends[2] = {}; /* without a carriage return, and with one */
    bool ok = fw_feed_open(&feed, path, &(fw_input_settings){}, error);
    for (bool more = ok; more; more = ok && block.size && !survey->untidy) {
        fw_buffer_clear(&block);
        ok = fw_feed_take(&feed, BLOCK_SIZE, &block, error);
        fw_text rest = fw_buffer_text(&block);
        for (fw_text line; ok && rest.size && fw_text_next_item(&rest, '\n', &line);) {
            bool has_return = fw_text_ends_with(line, "\r");
            line.size -= has_return;
            survey->longest_line = FW_MAX(survey->longest_line, line.size);
            survey->untidy |= is_untidy(line, known, ends[0] + ends[1] == 0);
            ends[has_return] += has_return || rest.size || !feed.ended; /* the last may be ours */
        }
        survey->untidy |= ends[0] && ends[1];
        survey->ends_in_crlf = ends[1];
    }
    fw_feed_close(&feed);
    fw_buffer_free(&block);
    return ok;
}

bool fw_csv_copy_start(fw_csv_copy *copy, const char *path, fw_error *error)
{
    *copy = (fw_csv_copy){.path = path,
                          .descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)};
    return copy->descriptor >= 0 || fw_fail_errno(error, "cannot write %s", path);
}

static bool flush(fw_csv_copy *copy, fw_error *error)
{
    bool ok = fw_buffer_check(&copy->rows, error) &&
              fw_write_all(copy->descriptor, fw_buffer_text(&copy->rows), copy->path, error);
    fw_buffer_clear(&copy->rows);
    return ok;
}

/* Ends the row that began at `start` in the copy's buffer. */
static bool end_row(fw_csv_copy *copy, size_t start, fw_error *error)
{
    copy->survey.longest_line = FW_MAX(copy->survey.longest_line, copy->rows.size - start);
    fw_buffer_append_char(&copy->rows, '\n');
    return copy->rows.size < BLOCK_SIZE || flush(copy, error);
}

bool fw_csv_copy_table(fw_csv_copy *copy, fw_csv_records *records, size_t columns,
                       const fw_input_settings *settings, fw_error *error)
{
    bool ok = true;
    while (ok && fw_csv_next(records, columns > 1)) {
        if (fw_csv_check_row(records, columns, error)) {
            size_t start = copy->rows.size;
            fw_text row = records->text;
            for (size_t count = records->field_count; count > columns; count--) {
                row = fw_text_between(row.data, memrchr(row.data, records->delimiter, row.size));
            }
            fw_buffer_append_text(&copy->rows, row);
            ok = end_row(copy, start, error);
        } else if (!settings->skip_bad_rows || records->next_line > records->line + 1) {
            ok = false; /* several lines may be many good rows behind one stray quote */
        } else if (settings->report) {
            settings->report->skipped_rows++;
        }
    }
    return ok;
}

bool fw_csv_copy_lines(fw_csv_copy *copy, fw_csv_records *records, fw_error *error)
{
    bool ok = true;
    for (uint64_t line = 1; line < records->next_line; line++) {
        fw_buffer_append_char(&copy->rows, '\n');
    }
    while (ok && fw_csv_next(records, false)) {
        size_t start = copy->rows.size;
        ok = records->next_line == records->line + 1 || fw_csv_check_quotes(records, error);
        fw_buffer_append_text(&copy->rows, ok ? records->text : FW_TEXT_LITERAL(""));
        ok = ok && end_row(copy, start, error);
    }
    return ok;
}

static bool check_width(const fw_csv_records *records, size_t most_fields, fw_error *error)
{
    return most_fields == 0 || records->filled_count <= most_fields ||
           fw_fail(error, FW_BAD_INPUT,
                   "%s:%" PRIu64 ": the row has %zu fields, and only %zu can be read with no "
                   "schema; name them with AS",
                   records->name, records->line, records->filled_count, most_fields);
}

bool fw_csv_copy_as_pig(fw_csv_copy *copy, const char *path, const fw_input_settings *settings,
                        size_t most_fields, fw_error *error)
{
    fw_csv_records records;
    bool ok = fw_csv_open(&records, path, fw_path_name(path), settings->delimiter[0], 0, error);
    for (bool is_header = settings->header == FW_HEADER_YES; ok && fw_csv_next(&records, false);
         is_header = false) {
        ok = fw_csv_check_quotes(&records, error) && check_width(&records, most_fields, error);
        if (ok && !is_header) {
            size_t start = copy->rows.size;
            if (!fw_utf8_append_repaired(&copy->rows, records.text)) {
                settings->report->replaced_bytes = true;
            }
            ok = end_row(copy, start, error);
        }
    }
    return fw_csv_close(&records, error) && ok;
}

bool fw_csv_copy_finish(fw_csv_copy *copy, bool ok, fw_error *error)
{
    ok = ok && flush(copy, error);
    if (copy->descriptor >= 0 && close(copy->descriptor) != 0 && ok) {
        ok = fw_fail_errno(error, "cannot write %s", copy->path);
    }
    fw_buffer_free(&copy->rows);
    return ok;
}

void fw_csv_append_reader(fw_buffer *sql, const char *path, char delimiter, size_t columns,
                          fw_csv_survey survey, const char *options)
{
    enum { USUAL_LINE_LIMIT = 2 << 20, LINE_END = 16 };
    size_t line_limit = FW_MAX(USUAL_LINE_LIMIT, survey.longest_line + LINE_END);
    fw_buffer_append_string(sql, "read_csv(");
    fw_duckdb_append_path(sql, path);
    fw_buffer_append_string(sql, ", delim = ");
    fw_sql_append_literal(sql, FW_DIALECT_DUCKDB, (fw_text){&delimiter, 1});
    fw_buffer_printf(sql,
                     "%s, auto_detect = false, quote = '\"', escape = '\"', compression = 'none', "
                     "hive_partitioning = false, max_line_size = %zu, buffer_size = %zu, "
                     "new_line = '%s', columns = {",
                     options, line_limit, 4 * line_limit, survey.ends_in_crlf ? "\\r\\n" : "\\n");
    for (size_t i = 0; i < columns; i++) {
        fw_buffer_printf(sql, "%sc%zu: 'VARCHAR'", i ? ", " : "", i);
    }
    fw_buffer_append_string(sql, "})");
}
