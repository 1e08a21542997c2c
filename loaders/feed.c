#include "loaders/feed.h"

#include "core/file.h"
#include "core/memory.h"
#include "core/pig_datum.h"
#include "loaders/frames.h"
#include "loaders/lines.h"
#include "loaders/loader.h"

enum { HEAD_SIZE = 64 << 10, COPY_SIZE = 1 << 20 };

bool fw_fail_long_record(const char *name, fw_error *error)
{
    return fw_fail(
        error, FW_BAD_INPUT,
        "%s: a line or record is longer than the limit of %d MB; check the file's format", name,
        FW_LONGEST_RECORD >> 20);
}

static void replace_carriage_returns(char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        text[i] = (char)(text[i] == '\r' ? '\n' : text[i]);
    }
}

static bool read_more(fw_feed *feed, size_t size, fw_buffer *out, fw_error *error)
{
    size_t before = out->size;
    if (!fw_bytes_read(feed->bytes, size, out, &feed->ended, error)) {
        return false;
    }
    if (feed->carriage_ends) {
        replace_carriage_returns(out->data + before, out->size - before);
    }
    return true;
}

/* The size of the whole records at the start of `bytes`. */
static size_t whole_records(const fw_feed *feed, fw_text bytes)
{
    if (feed->framed) {
        fw_text rest = bytes;
        bool (*next)(fw_text *, fw_text *) =
            fw_starts_with_datum_record(bytes) ? fw_datum_take_record : fw_next_frame;
        for (fw_text content; next(&rest, &content);) {
        }
        return bytes.size - rest.size;
    }
    const char *newline = memrchr(bytes.data, '\n', bytes.size);
    return newline ? (size_t)(newline + 1 - bytes.data) : 0;
}

/* Reads until `out` has a whole record after `start`, or the file ends. */
static bool complete_record(fw_feed *feed, fw_buffer *out, size_t start, fw_error *error)
{
    while (!feed->ended && !whole_records(feed, fw_text_after(fw_buffer_text(out), start))) {
        size_t size = out->size - start;
        if (size > FW_LONGEST_RECORD) {
            return fw_fail_long_record(feed->name, error);
        }
        size_t step = FW_MIN(FW_MAX(size, HEAD_SIZE), FW_LONGEST_RECORD + 1 - size);
        if (!read_more(feed, step, out, error)) {
            return false;
        }
    }
    return true;
}

static bool has_at(fw_text head, size_t offset, const char *magic)
{
    return head.size > offset && fw_text_starts_with(fw_text_after(head, offset), magic);
}

/* Names the files that users often give by mistake, and that would otherwise be read as rubbish. */
static bool check_not_foreign(const fw_feed *feed, fw_error *error)
{
    enum { TAR_MAGIC_OFFSET = 257 };
    fw_text head = fw_buffer_text(&feed->pending);
    const char *fault = nullptr;
    if (has_at(head, TAR_MAGIC_OFFSET, "ustar") && head.data[TAR_MAGIC_OFFSET - 1] == '\0') {
        fault = "is a tar archive; unpack this first";
    } else if (has_at(head, 0, "PK\3\4") || has_at(head, 0, "\xd0\xcf\x11\xe0")) {
        fault = "is a zip archive or a workbook; unpack this first, or save the sheet as CSV";
    } else if (has_at(head, 0, "\xff\xfe") || has_at(head, 0, "\xfe\xff")) {
        fault = "is UTF-16; read it with --encoding utf-16";
    } else if (head.size >= 4 && head.data[0] && !head.data[1] && head.data[2] && !head.data[3]) {
        fault = "seems to be UTF-16; read it with --encoding utf-16le";
    } else if (head.size >= 4 && !head.data[0] && head.data[1] && !head.data[2] && head.data[3]) {
        fault = "seems to be UTF-16; read it with --encoding utf-16be";
    }
    return !fault || fw_fail(error, FW_BAD_INPUT, "%s %s", feed->name, fault);
}

bool fw_feed_open(fw_feed *feed, const char *path, const fw_input_settings *settings,
                  fw_error *error)
{
    *feed = (fw_feed){.name = fw_path_name(path)};
    feed->bytes = fw_bytes_open(path, settings->encoding, error);
    if (!feed->bytes || !read_more(feed, HEAD_SIZE, &feed->pending, error) ||
        !check_not_foreign(feed, error)) {
        return false;
    }
    fw_text head = fw_buffer_text(&feed->pending);
    feed->framed = fw_starts_with_frame(head) || fw_starts_with_datum_record(head);
    if (feed->framed || fw_text_starts_with(head, "PAR1\x15")) {
        return true;
    }
    feed->carriage_ends = !memchr(head.data, '\n', head.size) && head.size &&
                          memchr(head.data, '\r', head.size - !feed->ended);
    if (feed->carriage_ends) {
        replace_carriage_returns(feed->pending.data, feed->pending.size);
    }
    if (fw_text_starts_with(head, "[{\"") &&
        !settings->skip_lines) { /* JSON, perhaps on one line */
        return true;
    }
    /* However long lines are, the head has those to be skipped, a header and a row. */
    fw_text rest = head;
    for (int64_t lines = 0; lines < settings->skip_lines + 2; lines++) {
        size_t start = feed->pending.size - rest.size;
        if (!complete_record(feed, &feed->pending, start, error)) {
            return false;
        }
        fw_text line;
        rest = fw_text_after(fw_buffer_text(&feed->pending), start);
        fw_next_line(&rest, &line);
    }
    return true;
}

fw_text fw_feed_head(const fw_feed *feed)
{
    fw_text head = fw_buffer_text(&feed->pending);
    size_t whole = feed->ended || feed->framed ? 0 : whole_records(feed, head);
    return whole ? (fw_text){head.data, whole} : head;
}

void fw_feed_skip(fw_feed *feed, size_t size)
{
    if (size) {
        feed->pending.size -= size;
        memmove(feed->pending.data, feed->pending.data + size, feed->pending.size);
    }
}

bool fw_feed_take(fw_feed *feed, size_t size, fw_buffer *block, fw_error *error)
{
    size_t start = block->size;
    fw_buffer_append_text(block, fw_buffer_text(&feed->pending));
    fw_buffer_clear(&feed->pending);
    if (!fw_buffer_check(block, error) || (!feed->ended && !read_more(feed, size, block, error)) ||
        !complete_record(feed, block, start, error)) {
        return false;
    }
    if (feed->ended && !feed->framed && block->size > start) {
        fw_end_last_line(block);
    }
    fw_text taken = fw_text_after(fw_buffer_text(block), start);
    fw_text partial = fw_text_after(taken, whole_records(feed, taken));
    fw_buffer_append_text(&feed->pending, partial);
    block->size -= partial.size;
    return fw_buffer_check(block, error) && fw_buffer_check(&feed->pending, error) &&
           (!feed->ended || !partial.size ||
            fw_fail(error, FW_BAD_INPUT, "%s: the last block is cut short; get the whole file",
                    feed->name));
}

bool fw_feed_copy(fw_feed *feed, int descriptor, fw_error *error)
{
    while (fw_write_all(descriptor, fw_buffer_text(&feed->pending), "a scratch file", error)) {
        fw_buffer_clear(&feed->pending);
        if (feed->ended) {
            return true;
        }
        if (!read_more(feed, COPY_SIZE, &feed->pending, error)) {
            break;
        }
    }
    return false;
}

void fw_feed_close(fw_feed *feed)
{
    fw_bytes_close(feed->bytes);
    fw_buffer_free(&feed->pending);
    *feed = (fw_feed){};
}
