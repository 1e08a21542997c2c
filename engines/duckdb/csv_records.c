#include "engines/duckdb/csv_records.h"

#include "core/memory.h"
#include "core/utf8.h"
#include "loaders/lines.h"
#include "loaders/loader.h"

#include <inttypes.h>

/* The next byte, with any kind of line end as '\n'. */
static int next_byte(fw_csv_records *records)
{
    int byte = getc_unlocked(records->file);
    if (byte == '\r') {
        int after = getc_unlocked(records->file);
        if (after != '\n') {
            ungetc(after, records->file);
        }
        byte = '\n';
    }
    records->next_line += byte == '\n';
    return byte;
}

bool fw_csv_open(fw_csv_records *records, const char *path, const char *name, char delimiter,
                 uint64_t skip_lines, fw_error *error)
{
    *records = (fw_csv_records){fopen(path, "re"), name, delimiter, .next_line = 1};
    if (!records->file) {
        return fw_fail_errno(error, "cannot open %s", name);
    }
    while (records->next_line <= skip_lines && next_byte(records) != EOF) {
    }
    return true;
}

/* Copies a quoted field, whose opening quote is copied already, and returns the byte after it. Line
 * ends within it are data, and stay as they are. */
static int read_quoted(fw_csv_records *records)
{
    for (int byte;
         records->text.size <= FW_LONGEST_RECORD && (byte = getc_unlocked(records->file)) != EOF;) {
        fw_buffer_append_char(&records->text, (char)byte);
        records->next_line += byte == '\n';
        if (byte != '"') {
            records->filled_count = records->field_count;
            continue;
        }
        byte = next_byte(records);
        if (byte != '"') {
            return byte;
        }
        fw_buffer_append_char(&records->text, '"');
        records->filled_count = records->field_count;
    }
    records->broken_quote = true;
    return EOF;
}

static bool read_record(fw_csv_records *records)
{
    enum { AT_START, IN_PLAIN, AFTER_QUOTE } state = AT_START;
    fw_buffer_clear(&records->text);
    records->line = records->next_line;
    records->field_count = 1;
    records->filled_count = 0;
    records->broken_quote = false;
    int byte = next_byte(records);
    bool found = byte != EOF;
    while (byte != EOF && byte != '\n' && records->text.size <= FW_LONGEST_RECORD) {
        fw_buffer_append_char(&records->text, (char)byte);
        if (byte == '"' && state == AT_START) {
            state = AFTER_QUOTE;
            byte = read_quoted(records);
            continue;
        }
        if (byte == records->delimiter) {
            records->field_count++;
            state = AT_START;
        } else if (fw_text_is(fw_buffer_text(&records->text), FW_BYTE_ORDER_MARK)) {
            records->text.size = records->filled_count = 0;
            state = AT_START;
        } else if (byte != ' ' && (byte != '\t' || state != AT_START)) {
            records->broken_quote |= state == AFTER_QUOTE;
            records->filled_count = records->field_count;
            state = IN_PLAIN;
        }
        byte = next_byte(records);
    }
    return found && !records->text.failed;
}

static bool is_blank(const fw_csv_records *records)
{
    return (records->filled_count == 0 && !records->broken_quote) ||
           fw_text_equal(fw_buffer_text(&records->text), fw_buffer_text(&records->header));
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

bool fw_csv_check_row(const fw_csv_records *records, size_t columns, fw_error *error)
{
    if (records->broken_quote) {
        fw_error_set(error, FW_BAD_INPUT,
                     "a quoted field does not end in a quote before the next delimiter; within "
                     "quotes, write a quote twice");
    } else if (records->text.size > FW_LONGEST_RECORD) {
        fw_error_set(error, FW_BAD_INPUT, "the row is longer than %d MB", FW_LONGEST_RECORD >> 20);
    } else if (!fw_utf8_is_valid(fw_buffer_text(&records->text))) {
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
    bool ok = records->file && fw_buffer_check(&records->text, error) &&
              (!ferror(records->file) || fw_fail_errno(error, "cannot read %s", records->name));
    if (records->file) {
        fclose(records->file);
    }
    fw_buffer_free(&records->text);
    fw_buffer_free(&records->header);
    return ok;
}

static bool is_untidy(fw_text line, const fw_csv_records *known, bool is_first)
{
    size_t blanks = 0;
    while (blanks < line.size && (line.data[blanks] == known->delimiter ||
                                  line.data[blanks] == '"' || fw_is_space(line.data[blanks]))) {
        blanks++;
    }
    return line.size && (blanks == line.size || memchr(line.data, '\r', line.size) ||
                         (!is_first && (fw_text_starts_with(line, FW_BYTE_ORDER_MARK) ||
                                        fw_text_equal(line, fw_buffer_text(&known->header)))));
}

/* A line that is longer than a block is judged in pieces. That can only make
 * a tidy file seem untidy, which costs some time. */
static void look_at_block(fw_text block, const fw_csv_records *known, fw_csv_survey *survey,
                          size_t ends[2], size_t *carried)
{
    while (block.size) {
        const char *newline = memchr(block.data, '\n', block.size);
        fw_text line = newline ? fw_text_between(block.data, newline) : block;
        block = fw_text_after(block, line.size + (newline != NULL));
        survey->longest_line = FW_MAX(survey->longest_line, *carried + line.size);
        *carried = newline ? 0 : *carried + line.size;
        bool has_return = fw_text_ends_with(line, "\r");
        line.size -= has_return;
        survey->untidy |= is_untidy(line, known, ends[0] + ends[1] == 0);
        ends[has_return] += newline != NULL;
    }
}

bool fw_csv_look_over(const char *path, const fw_csv_records *known, fw_csv_survey *survey,
                      fw_error *error)
{
    enum { BLOCK = 1 << 18 };
    *survey = (fw_csv_survey){0};
    fw_csv_records records;
    char *block = fw_csv_open(&records, path, known->name, known->delimiter, 0, error)
                      ? fw_buffer_reserve(&records.text, BLOCK)
                      : NULL;
    size_t ends[2] = {0}; /* without a carriage return, and with one */
    size_t carried = 0;
    for (size_t kept = 0, size;
         block && (size = kept + fread(block + kept, 1, BLOCK - kept, records.file)) > 0;) {
        const char *last = size == BLOCK ? memrchr(block, '\n', size) : NULL;
        size_t whole = last ? (size_t)(last - block) + 1 : size;
        look_at_block((fw_text){block, whole}, known, survey, ends, &carried);
        kept = size - whole;
        memmove(block, block + whole, kept);
    }
    survey->untidy |= ends[0] && ends[1];
    return fw_csv_close(&records, error);
}
