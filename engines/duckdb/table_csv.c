/* CSV by DuckDB's reader, with its guessing switched off, since a guess can lose rows. */
#include "engines/duckdb/csv_copy.h"
#include "engines/duckdb/table_reader.h"
#include "learners/labels.h"
#include "loaders/layout.h"
#include "loaders/lines.h"

#include <sys/stat.h>

typedef struct {
    const fw_table_reader *reader;
    char delimiter;
    fw_column columns;
    fw_dictionary names;
    fw_csv_records records; /* at the first row */
} csv_file;

static bool has_header(const fw_table_reader *reader)
{
    return reader->settings.header != FW_HEADER_NO;
}

static bool add_name(csv_file *file, fw_text name, fw_error *error)
{
    return fw_add_table_column(name, &file->reader->settings, &file->names, &file->columns,
                               error) ||
           fw_fail_within(error, "%s", file->records.name);
}

static bool read_names(csv_file *file, fw_error *error)
{
    fw_csv_records *records = &file->records;
    if (has_header(file->reader) && !fw_csv_next(records, true)) {
        return fw_fail(error, FW_BAD_INPUT, "%s is empty", records->name);
    }
    fw_buffer_append_text(&records->header, records->text);
    bool ok = fw_buffer_check(&records->header, error);
    if (file->reader->settings.columns) {
        fw_text rest = fw_text_of(file->reader->settings.columns);
        for (fw_text name; ok && fw_text_next_item(&rest, ',', &name);) {
            ok = add_name(file, name, error);
        }
        return ok;
    }
    if (!has_header(file->reader) || records->field_count > FW_MOST_COLUMNS) {
        return fw_fail(error, FW_BAD_INPUT, "%s needs a header, or --columns, of at most %d names",
                       records->name, FW_MOST_COLUMNS);
    }
    fw_buffer field = {};
    fw_text rest = records->text;
    ok = ok && fw_csv_check_row(records, records->field_count, error);
    for (size_t i = 0; ok && i < records->field_count; i++) {
        fw_csv_take_field(&rest, file->delimiter, &field);
        ok = fw_buffer_check(&field, error) && add_name(file, fw_buffer_text(&field), error);
    }
    fw_buffer_free(&field);
    return ok;
}

/* Either way, release with close_file. */
static bool open_file(csv_file *file, const fw_table_reader *reader, size_t index, fw_error *error)
{
    *file = (csv_file){.reader = reader, .columns.type = FW_STRUCT};
    return fw_input_delimiter(&reader->settings, ',', &file->delimiter, error) &&
           fw_csv_open(&file->records, reader->paths[index], reader->names[index], file->delimiter,
                       (uint64_t)reader->settings.skip_lines, error) &&
           read_names(file, error);
}

static bool close_file(csv_file *file, fw_error *error)
{
    fw_dictionary_free(&file->names);
    fw_column_free(&file->columns);
    return fw_csv_close(&file->records, error);
}

/* With one column, an empty line is a row whose value is missing. */
static bool next_row(csv_file *file)
{
    return fw_csv_next(&file->records, file->columns.child_count > 1);
}

/* The first file names the columns. DuckDB knows them by number, for it ignores a name's case. */
static bool select_columns(fw_table_reader *reader, const csv_file *file, fw_buffer *sql,
                           fw_error *error)
{
    fw_column *schema = &reader->stream.schema;
    if (reader->part == 0 && !fw_column_init_like(schema, &file->columns, error)) {
        return false;
    }
    for (size_t i = 0; i < schema->child_count; i++) {
        size_t place = fw_column_place(&file->columns, fw_text_of(schema->children[i].name), i);
        if (place == FW_NOT_FOUND || file->columns.child_count != schema->child_count) {
            return fw_fail(error, FW_BAD_INPUT, "%s does not have the same columns as %s",
                           file->records.name, reader->names[0]);
        }
        fw_buffer_printf(sql, "%s c%zu", i ? "," : "SELECT", place);
    }
    return true;
}

/* Judges the layout as that of any table is judged, and writes it into the settings. */
static bool settle_csv(fw_files *files, fw_error *error)
{
    fw_input_settings *settings = &files->settings;
    char delimiter;
    if (!fw_input_delimiter(settings, ',', &delimiter, error)) {
        return false;
    }
    fw_text head = fw_skip_top(fw_files_sample(files), (size_t)settings->skip_lines);
    fw_layout layout = fw_layout_judge(head, delimiter, true, settings);
    fw_column schema = {.type = FW_STRUCT};
    fw_buffer names = {};
    bool ok = fw_layout_add_columns(&layout, true, settings, &schema, error) ||
              fw_fail_within(error, "%s", fw_files_sample_name(files));
    for (size_t i = 0; ok && i < schema.child_count; i++) {
        fw_buffer_printf(&names, "%s%s", i ? "," : "", schema.children[i].name);
    }
    if (ok && !layout.has_header) {
        settings->columns = fw_arena_copy(&files->arena, fw_buffer_text(&names), error);
        ok = settings->columns && fw_buffer_check(&names, error);
    }
    fw_column_free(&schema);
    fw_buffer_free(&names);
    settings->header = layout.has_header ? FW_HEADER_YES : FW_HEADER_NO;
    settings->skip_lines += (int64_t)layout.title_lines;
    if (settings->report) {
        settings->report->has_header = layout.has_header;
        settings->report->title_lines += layout.title_lines;
        settings->report->found_decimal_commas =
            layout.has_decimal_commas && !settings->decimal_comma;
    }
    settings->decimal_comma |= layout.has_decimal_commas;
    settings->delimiter =
        ok ? fw_arena_copy(&files->arena, (fw_text){&delimiter, 1}, error) : nullptr;
    return settings->delimiter;
}

static bool copy_csv(const fw_table_reader *reader, fw_feed *feed, const char *path,
                     fw_error *error)
{
    fw_csv_records records;
    fw_csv_copy copy = {.descriptor = -1};
    bool ok = fw_csv_start(&records, feed, reader->settings.delimiter[0],
                           (uint64_t)reader->settings.skip_lines, error) &&
              fw_csv_copy_start(&copy, path, error) && fw_csv_copy_lines(&copy, &records, error);
    return fw_csv_copy_finish(&copy, fw_csv_close(&records, error) && ok, error);
}

/* A query takes as long to start as it does to copy such a file. */
static bool is_small(const fw_table_reader *reader, size_t index)
{
    enum { SMALL_FILE = 1 << 20 };
    struct stat status;
    return index < reader->file_count && stat(reader->paths[index], &status) == 0 &&
           status.st_size < SMALL_FILE;
}

/* Adds the small files that come next and have the header of `first`. */
static bool copy_followers(fw_table_reader *reader, const csv_file *first, fw_csv_copy *copy,
                           fw_error *error)
{
    enum { MOST_FILES = 500 };
    bool ok = true;
    for (bool fits = true; ok && fits && reader->next_part < reader->part + MOST_FILES &&
                           is_small(reader, reader->next_part);
         reader->next_part += fits) {
        csv_file file;
        ok = open_file(&file, reader, reader->next_part, error);
        fits = ok && fw_text_equal(fw_buffer_text(&file.records.header),
                                   fw_buffer_text(&first->records.header));
        ok = ok && (!fits || fw_csv_copy_table(copy, &file.records, file.columns.child_count,
                                               &reader->settings, error));
        ok = close_file(&file, error) && ok;
    }
    return ok;
}

/* Gives the copy's path. */
static const char *copy_tidily(fw_table_reader *reader, csv_file *file, fw_csv_survey *survey,
                               fw_error *error)
{
    fw_csv_copy copy = {.descriptor = -1};
    const char *path = fw_arena_printf(&reader->files->arena, error, "%s/tidy.csv",
                                       fw_engine_scratch_folder(reader->engine));
    bool ok = path && fw_csv_copy_start(&copy, path, error) &&
              fw_csv_copy_table(&copy, &file->records, file->columns.child_count, &reader->settings,
                                error) &&
              copy_followers(reader, file, &copy, error);
    *survey = copy.survey;
    return fw_csv_copy_finish(&copy, ok, error) ? path : nullptr;
}

static bool plan_csv(fw_table_reader *reader, fw_buffer *sql, fw_error *error)
{
    csv_file file;
    fw_csv_survey survey = {};
    const char *path = reader->paths[reader->part];
    reader->next_part = reader->part + 1;
    bool header = has_header(reader);
    bool ok =
        open_file(&file, reader, reader->part, error) && select_columns(reader, &file, sql, error);
    bool needs_copy = reader->settings.skip_bad_rows || file.records.next_line > 1U + header ||
                      (is_small(reader, reader->part) && is_small(reader, reader->next_part));
    ok = ok && (needs_copy || fw_csv_look_over(path, &file.records, &survey, error));
    if (ok && (needs_copy || survey.untidy)) {
        path = copy_tidily(reader, &file, &survey, error);
        ok = path != nullptr;
        header = false;
    }
    if (ok) {
        fw_buffer_append_string(sql, " FROM ");
        fw_csv_append_reader(sql, path, file.delimiter, file.columns.child_count, survey,
                             header ? ", header = true" : ", header = false");
    }
    return close_file(&file, error) && ok;
}

/* DuckDB counts rows where users count lines, and its advice names its own options. */
static void reword_csv(const fw_table_reader *reader, size_t part, fw_error *error)
{
    fw_error fault;
    csv_file file;
    bool ok = open_file(&file, reader, part, &fault);
    while (ok && next_row(&file)) {
        ok = fw_csv_check_row(&file.records, file.columns.child_count, &fault);
    }
    if (close_file(&file, &fault) && ok) {
        char *advice = strstr(error->message, "\nPossible");
        *(advice ? advice : strchr(error->message, '\0')) = '\0';
        fw_error_prefix(error, "%s", reader->names[part]);
    } else {
        *error = fault;
    }
}

static uint64_t line_of_csv(const fw_table_reader *reader, size_t *index, uint64_t row)
{
    for (; *index < reader->file_count; ++*index) {
        fw_error error;
        csv_file file;
        bool found = open_file(&file, reader, *index, &error);
        while (found && (found = next_row(&file)) && row) {
            row--;
        }
        uint64_t line = file.records.line;
        close_file(&file, &error);
        if (found) {
            return line;
        }
    }
    return 0;
}

const fw_table_format fw_csv_format = {
    .settle = settle_csv,
    .copy = copy_csv,
    .plan = plan_csv,
    .plans_alone = true,
    .reword = reword_csv,
    .line_of = line_of_csv,
};
