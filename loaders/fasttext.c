/* fastText's format: a line of text, in which a word that starts with __label__ is the label. */
#include "loaders/formats.h"
#include "loaders/lines.h"

enum { LABEL, TEXT };

static const char prefix[] = "__label__";

/* The first word of `text` that starts with the prefix; empty, at its end, if there is none. */
static fw_text find_label(fw_text text)
{
    const char *end = text.data + text.size;
    const char *at = text.data;
    for (; (at = memchr(at, prefix[0], (size_t)(end - at))); at++) {
        if ((at == text.data || fw_is_space(at[-1])) &&
            fw_text_starts_with(fw_text_between(at, end), prefix)) {
            const char *after = at + sizeof prefix - 1;
            while (after < end && !fw_is_space(*after)) {
                after++;
            }
            return fw_text_between(at, after);
        }
    }
    return (fw_text){end, 0};
}

static bool check_label(const fw_parser *parser, fw_text word, fw_text after, fw_error *error)
{
    if (word.size < sizeof prefix && parser->settings.labels_required) {
        return fw_fail(error, FW_BAD_INPUT,
                       "no labels found: no word starts with %s; if a tab follows the label, use "
                       "--format tsv",
                       prefix);
    }
    return !word.size || !memchr(word.data, ',', word.size - (after.size > 0)) ||
           fw_fail(error, FW_BAD_INPUT,
                   "the label '%.*s' has a comma in it, so it may have taken a word of the text; "
                   "put a space after each label",
                   FW_SHOW(word));
}

static bool append_row(const fw_parser *parser, fw_text line, fw_buffer *joined, fw_column *columns,
                       fw_error *error)
{
    fw_text word = find_label(line);
    fw_text before = fw_text_trim(fw_text_between(line.data, word.data));
    fw_text after = fw_text_trim(fw_text_between(word.data + word.size, line.data + line.size));
    if (find_label(after).size) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the row has several labels, and multilabel data is not supported; keep "
                       "one label a row");
    }
    if (!check_label(parser, word, after, error)) {
        return false;
    }
    if (word.size >= sizeof prefix) {
        fw_parser_append_text(parser, &columns[LABEL], fw_text_after(word, sizeof prefix - 1));
    } else {
        fw_column_append_null(&columns[LABEL]);
    }
    fw_text text = before.size ? before : after;
    if (before.size && after.size) {
        fw_buffer_clear(joined);
        fw_buffer_append_text(joined, before);
        fw_buffer_append_char(joined, ' ');
        fw_buffer_append_text(joined, after);
        text = fw_buffer_text(joined);
    }
    fw_parser_append_text(parser, &columns[TEXT], text);
    return fw_buffer_check(joined, error);
}

static bool parse(const fw_parser *parser, fw_block *block, fw_batch *batch, fw_error *error)
{
    fw_text rest = block->bytes;
    const char *start = rest.data;
    for (fw_text line; fw_next_line(&rest, &line); start = rest.data) {
        /* In scoring, a blank line is a row, so that the output lines up with the input. */
        if (parser->settings.labels_required && fw_text_trim(line).size == 0) {
            continue;
        }
        if (append_row(parser, line, &block->scratch, batch->rows.children, error)) {
            fw_parser_end_row(block, start, batch);
        } else if (!fw_parser_reject(parser, block, start, error)) {
            return false;
        }
    }
    return true;
}

static bool prepare(fw_parser *parser, fw_text, fw_error *error)
{
    return fw_column_add_child(&parser->schema, FW_TEXT, fw_label_column(&parser->settings),
                               error) &&
           fw_column_add_child(&parser->schema, FW_TEXT, fw_text_column(&parser->settings), error);
}

const fw_loader fw_fasttext_loader = {
    .name = "fasttext",
    .sql_name = "read_fasttext",
    .options = "skip_bad_rows,skip_lines,encoding",
    .help = "fastText's lines of __label__NAME and text",
    .prepare = prepare,
    .parse = parse,
    .needs_rows = true,
};
