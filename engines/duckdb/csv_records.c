#include "engines/duckdb/csv_records.h"

#include "core/memory.h"
#include "core/utf8.h"
#include "loaders/lines.h"
#include "loaders/loader.h"

#include <inttypes.h>

enum { BLOCK_SIZE = 256 << 10 };

/* Adds lines to what is left of the block. False at the end, or after a failure. */
static bool read_on(fw_csv_records *records)
{
    fw_buffer *block = &records->block;
    size_t left = block->size - records->used;
    if (left) {
        memmove(block->data, block->data + records->used, left);
    }
    block->size = left;
    records->used = 0;
    if (records->failure.status != FW_OK ||
        !fw_feed_take(&records->feed, FW_MAX(left, BLOCK_SIZE), block, &records->failure)) {
        block->size = left;
    }
    return block->size > left;
}

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/* Uses up the block as far as the line end at `end`, and counts it. */
static void pass_line_end(fw_csv_records *records, const char *end)
{
    records->used = (size_t)(end - records->block.data) + 1 + (end[0] == '\r' && end[1] == '\n');
    records->next_line++;
}

bool fw_csv_open(fw_csv_records *records, const char *path, const char *name, char delimiter,
                 uint64_t skip_lines, fw_error *error)
{
    fw_feed feed;
    *records = (fw_csv_records){};
    bool ok = fw_feed_open(&feed, path, &(fw_input_settings){}, error);
    feed.name = name;
    ok = ok && fw_csv_start(records, &feed, delimiter, skip_lines, error);
    fw_feed_close(&feed);
    return ok;
}

bool fw_csv_start(fw_csv_records *records, fw_feed *feed, char delimiter, uint64_t skip_lines,
                  fw_error *error)
{
    *records = (fw_csv_records){*feed, feed->name, delimiter, .next_line = 1};
    *feed = (fw_feed){};
    if (records->feed.framed) {
        return fw_fail(error, FW_BAD_INPUT, "%s holds binary records, not CSV", records->name);
    }
    while (records->next_line <= skip_lines &&
           (records->used < records->block.size || read_on(records))) {
        const char *end = records->block.data + records->used;
        while (!is_line_end(*end)) {
            end++;
        }
        pass_line_end(records, end);
    }
    return true;
}

/* What follows the quoted text whose opening quote is at `at`; or nullptr if it does not close. */
static const char *pass_quoted(const char *at, const char *end)
{
    for (; (at = memchr(at + 1, '"', (size_t)(end - at - 1))); at++) {
        if (at[1] != '"') {
            return at + 1;
        }
    }
    return nullptr;
}

/* Counts the fields of the record that starts `lines`, which ends in a newline. Gives its line end,
 * or nullptr if a quote is still open there. */
static const char *scan_record(fw_csv_records *records, fw_text lines)
{
    const char delimiter = records->delimiter;
    records->field_count = records->filled_count = 0;
    records->broken_quote = false;
    for (const char *at = lines.data;; at++) {
        records->field_count++;
        at += at[0] == ' ' && at[1] == '"' && delimiter != ' '; /* as DuckDB allows */
        const char *opening = *at == '"' ? at : nullptr;
        at = opening ? pass_quoted(at, lines.data + lines.size) : at;
        if (!at) {
            return nullptr;
        }
        bool is_filled = opening && at - opening > 2;
        while ((*at == ' ' || *at == '\t') && *at != delimiter) {
            at++;
        }
        const char *unquoted = at;
        while (*at != delimiter && !is_line_end(*at)) {
            at++;
        }
        records->broken_quote |= opening && at > unquoted;
        records->filled_count =
            is_filled || at > unquoted ? records->field_count : records->filled_count;
        if (*at != delimiter) {
            return at;
        }
    }
}

static bool read_record(fw_csv_records *records)
{
    if (records->used == records->block.size && !read_on(records)) {
        return false;
    }
    fw_text lines;
    const char *end = nullptr;
    for (bool may_go_on = true; !end;
         may_go_on = end || (lines.size <= FW_LONGEST_RECORD && read_on(records))) {
        lines = fw_without_byte_order_mark(
            fw_text_after(fw_buffer_text(&records->block), records->used));
        end = scan_record(records, lines);
        if (!end && !may_go_on) {
            records->broken_quote = true;
            end = lines.data + lines.size - 1;
        }
    }
    records->text = fw_text_between(lines.data, end);
    records->line = records->next_line;
    records->next_line += fw_count_newlines(records->text);
    pass_line_end(records, end);
    return records->failure.status == FW_OK;
}

static bool is_blank(const fw_csv_records *records)
{
    return (records->filled_count == 0 && !records->broken_quote) ||
           fw_text_equal(records->text, fw_buffer_text(&records->header));
}

bool fw_csv_next(fw_csv_records *records, bool skip_blank)
{
    bool found;
    do {
        found = read_record(records);
    } while (found && skip_blank && is_blank(records));
    return found;
}

void fw_csv_take_field(fw_text *rest, char delimiter, fw_buffer *field)
{
    fw_buffer_clear(field);
    size_t at = 0;
    while (at < rest->size && rest->data[at] == ' ' && delimiter != ' ') {
        at++;
    }
    bool quoted = at < rest->size && rest->data[at] == '"';
    for (at += quoted; at < rest->size && (quoted || rest->data[at] != delimiter); at++) {
        if (quoted && rest->data[at] == '"') {
            quoted = at + 1 < rest->size && rest->data[at + 1] == '"';
            if (!quoted) {
                continue;
            }
            at++;
        }
        fw_buffer_append_char(field, rest->data[at]);
    }
    *rest = fw_text_after(*rest, FW_MIN(at + 1, rest->size));
}

bool fw_csv_check_quotes(const fw_csv_records *records, fw_error *error)
{
    return !records->broken_quote ||
           fw_fail(error, FW_BAD_INPUT,
                   "%s:%" PRIu64 ": a quoted field does not end in a quote before the next "
                   "delimiter; within quotes, write a quote twice",
                   records->name, records->line);
}

bool fw_csv_check_row(const fw_csv_records *records, size_t columns, fw_error *error)
{
    if (!fw_csv_check_quotes(records, error)) {
        return false;
    }
    if (records->text.size > FW_LONGEST_RECORD) {
        fw_error_set(error, FW_BAD_INPUT, "the row is longer than %d MB", FW_LONGEST_RECORD >> 20);
    } else if (!fw_utf8_is_valid(records->text)) {
        fw_error_set(error, FW_BAD_INPUT,
                     "the text is not UTF-8; name its encoding, as in --encoding windows-1252");
    } else if (records->field_count < columns || records->filled_count > columns) {
        fw_error_set(error, FW_BAD_INPUT,
                     "the row has %zu field%s, and the table has %zu column%s; %s, or pass "
                     "--skip-bad-rows",
                     records->field_count, records->field_count == 1 ? "" : "s", columns,
                     columns == 1 ? "" : "s",
                     records->field_count < columns ? "complete it"
                                                    : "quote each field that holds the delimiter");
    } else {
        return true;
    }
    return fw_fail_within(error, "%s:%" PRIu64, records->name, records->line);
}

bool fw_csv_close(fw_csv_records *records, fw_error *error)
{
    fw_feed_close(&records->feed);
    fw_buffer_free(&records->block);
    fw_buffer_free(&records->header);
    if (records->failure.status != FW_OK) {
        *error = records->failure;
    }
    return records->failure.status == FW_OK;
}
