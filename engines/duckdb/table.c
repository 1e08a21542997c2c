#include "core/memory.h"
#include "engines/duckdb/table_reader.h"
#include "loaders/decimal_comma.h"
#include "loaders/lines.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* A position is a part's number, then the row's within it. */
enum { ROW_BITS = 40 };

void fw_duckdb_append_path(fw_buffer *sql, const char *path)
{
    fw_buffer pattern = {};
    fw_buffer_append_string(&pattern, *path == '/' ? "" : "./");
    for (const char *at = path; *at; at++) {
        if (strchr("*?[", *at)) {
            fw_buffer_append(&pattern, (char[]){'[', *at, ']'}, 3);
        } else {
            fw_buffer_append_char(&pattern, *at);
        }
    }
    fw_sql_append_literal(sql, FW_DIALECT_DUCKDB, fw_buffer_text(&pattern));
    sql->failed |= pattern.failed;
    fw_buffer_free(&pattern);
}

void fw_table_append_paths(const fw_table_reader *reader, fw_buffer *sql)
{
    for (size_t i = 0; i < reader->file_count; i++) {
        fw_buffer_append_string(sql, i ? ", " : "[");
        fw_duckdb_append_path(sql, reader->paths[i]);
    }
    fw_buffer_append_char(sql, ']');
}

bool fw_table_describe(fw_table_reader *reader, fw_buffer *call, fw_column *columns,
                       fw_error *error)
{
    *columns = (fw_column){};
    const char *text = fw_buffer_string(call);
    const char *sql = fw_buffer_check(call, error)
                          ? fw_arena_printf(&reader->files->arena, error, "DESCRIBE FROM %s", text)
                          : nullptr;
    fw_buffer_free(call);
    return sql && fw_engine_fetch(reader->engine, sql, columns, error);
}

bool fw_table_type_is_among(fw_text type, const char *const *names)
{
    while (*names && !fw_text_is(type, *names)) {
        names++;
    }
    return *names != nullptr;
}

/* Puts the user's name for a file in place of the path that DuckDB was given. Always false. */
static bool fail_in_part(const fw_table_reader *reader, fw_error *error)
{
    for (size_t i = reader->file_count; i-- > 0;) {
        const char *path = reader->paths[i];
        const char *found = strstr(error->message, path);
        size_t size = strlen(path);
        if (found && *path != '/' && found >= error->message + 2 &&
            strncmp(found - 2, "./", 2) == 0) {
            found -= 2;
            size += 2;
        }
        if (found) {
            fw_error old = *error;
            int before = (int)(found - error->message);
            fw_error_set(error, old.status, "%.*s%s%s", before, old.message, reader->names[i],
                         old.message + before + size);
        }
    }
    if (reader->format->reword && error->status == FW_BAD_INPUT) {
        reader->format->reword(reader, reader->part, error);
    }
    return false;
}

static bool start_part(fw_table_reader *reader, fw_error *error)
{
    fw_buffer sql = {};
    reader->part = reader->next_part;
    reader->next_part = reader->file_count;
    bool planned = reader->format->plan(reader, &sql, error);
    const char *text = fw_buffer_string(&sql);
    if (planned && fw_buffer_check(&sql, error)) {
        reader->query = fw_engine_query(reader->engine, text, error);
    }
    fw_buffer_free(&sql);
    return reader->query ||
           ((planned || !reader->format->plans_alone) && fail_in_part(reader, error));
}

static bool count_skipped(fw_table_reader *reader, fw_error *error)
{
    if (!reader->settings.skip_bad_rows || !reader->format->count_all_rows ||
        !reader->settings.report) {
        return true;
    }
    fw_buffer sql = {};
    fw_column counts = {};
    reader->format->count_all_rows(reader, &sql);
    bool ok = fw_engine_fetch_built(reader->engine, &sql, &counts, error);
    if (ok) {
        reader->settings.report->skipped_rows +=
            (uint64_t)fw_column_integer(counts.children, 0) - reader->rows_read;
    }
    fw_column_free(&counts);
    return ok;
}

static bool next_part(fw_table_reader *reader, fw_error *error)
{
    fw_stream_destroy(reader->query);
    reader->query = nullptr;
    return reader->next_part < reader->file_count ? start_part(reader, error)
                                                  : count_skipped(reader, error);
}

static bool take_rows(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    fw_table_reader *reader = (fw_table_reader *)stream;
    for (*finished = true; *finished && reader->query;) {
        if (!reader->query->take(reader->query, batch, finished, error)) {
            return fail_in_part(reader, error);
        }
        if (*finished && !next_part(reader, error)) {
            return false;
        }
    }
    for (size_t i = 0; !*finished && i < batch->rows.length; i++) {
        FW_ITEMS(uint64_t, batch->positions)[i] |= (uint64_t)reader->part << ROW_BITS;
        reader->rows_read++;
    }
    return true;
}

/* A query's rows are complete when they are taken, but for this. */
static bool finish_rows(fw_stream *stream, fw_batch *batch, fw_error *)
{
    const fw_table_reader *reader = (const fw_table_reader *)stream;
    for (size_t i = 0; reader->settings.decimal_comma && i < batch->rows.child_count; i++) {
        if (batch->rows.children[i].type == FW_TEXT) {
            fw_rewrite_decimal_commas(&batch->rows.children[i], 0);
        }
    }
    return true;
}

static void locate_row(const fw_stream *stream, uint64_t position, fw_buffer *place)
{
    const fw_table_reader *reader = (const fw_table_reader *)stream;
    size_t part = position >> ROW_BITS;
    uint64_t row = position & ((UINT64_C(1) << ROW_BITS) - 1);
    size_t file = part;
    uint64_t line = reader->format->line_of && !reader->settings.skip_bad_rows
                        ? reader->format->line_of(reader, &file, row)
                        : 0;
    if (line) {
        fw_buffer_printf(place, "%s:%" PRIu64, reader->names[file], line);
    } else {
        fw_buffer_printf(place, "%s%s: row %" PRIu64, reader->names[part],
                         part + 1 == reader->file_count ? "" : " and the files after it", row + 1);
    }
}

static void destroy_reader(fw_stream *stream)
{
    fw_table_reader *reader = (fw_table_reader *)stream;
    fw_stream_destroy(reader->query);
    fw_engine_close(reader->engine);
    fw_column_free(&stream->schema);
    fw_files_close(reader->files);
    free(reader);
}

bool fw_table_copy_bytes(const fw_table_reader *reader, fw_feed *feed, const char *path,
                         fw_error *error)
{
    fw_text head = fw_buffer_text(&feed->pending);
    size_t lines = (size_t)reader->settings.skip_lines;
    size_t skipped = lines ? head.size - fw_skip_top(head, lines).size : 0;
    for (char *at = feed->pending.data; at < feed->pending.data + skipped; at++) {
        *at = *at == '\n' ? '\n' : ' '; /* so that the later lines keep their numbers */
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return fw_fail_errno(error, "cannot write %s", path);
    }
    bool ok = fw_feed_copy(feed, descriptor, error);
    close(descriptor);
    return ok;
}

/* DuckDB reads few of our compressions and encodings, verifies no checksum, and cannot read a pipe
 * twice. So it is given a copy of such a file. */
static const char *copy_feed(fw_table_reader *reader, fw_feed *feed, fw_error *error)
{
    const char *path =
        fw_arena_printf(&reader->files->arena, error, "%s/%zu",
                        fw_engine_scratch_folder(reader->engine), reader->file_count);
    return path && reader->format->copy(reader, feed, path, error) ? path : nullptr;
}

static bool list_files(fw_table_reader *reader, fw_error *error)
{
    fw_files *files = reader->files;
    reader->paths = fw_arena_allocate(&files->arena, files->count, sizeof(char *), error);
    reader->names = fw_arena_allocate(&files->arena, files->count, sizeof(char *), error);
    bool ok = reader->paths && reader->names;
    for (size_t i = files->sampled; ok && i < files->count; i++) {
        fw_feed feed;
        ok = fw_files_open_feed(files, i, &feed, error);
        if (ok && feed.pending.size) {
            bool is_plain = fw_bytes_plain_size(feed.bytes) && !feed.carriage_ends &&
                            !(reader->format == &fw_json_format && reader->settings.skip_lines);
            const char *path = is_plain ? files->files[i].path : copy_feed(reader, &feed, error);
            reader->names[reader->file_count] = fw_path_name(files->files[i].path);
            reader->paths[reader->file_count++] = path;
            ok = path != nullptr;
        }
        fw_feed_close(&feed);
    }
    return ok;
}

static bool start(fw_table_reader *reader, fw_error *error)
{
    if (reader->format->settle && !reader->format->settle(reader->files, error)) {
        return false;
    }
    reader->settings = reader->files->settings;
    fw_engine_settings engine = {.threads = (int64_t)reader->settings.threads,
                                 .without_functions = true};
    reader->engine = fw_engine_open(&engine, error);
    fw_column *schema = &reader->stream.schema;
    return reader->engine && list_files(reader, error) && start_part(reader, error) &&
           (schema->child_count || fw_column_init_like(schema, &reader->query->schema, error));
}

fw_stream *fw_duckdb_open_table(fw_files *files, fw_error *error)
{
    fw_table_reader *reader = fw_allocate(1, sizeof *reader, error);
    if (!reader) {
        fw_files_close(files);
        return nullptr;
    }
    fw_format format = files->settings.format;
    *reader = (fw_table_reader){
        .stream = {.take = take_rows,
                   .decode = finish_rows,
                   .locate = locate_row,
                   .destroy = destroy_reader},
        .format = format == FW_FORMAT_CSV    ? &fw_csv_format
                  : format == FW_FORMAT_JSON ? &fw_json_format
                                             : &fw_parquet_format,
        .files = files,
    };
    if (!start(reader, error)) {
        destroy_reader(&reader->stream);
        return nullptr;
    }
    return &reader->stream;
}
