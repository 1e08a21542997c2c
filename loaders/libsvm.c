/* The libsvm, or SVMLight, format:
 *
 *   line  = [label [":" weight]] {entry | "qid:" digits} ["#" comment]
 *   entry = index ":" value
 *
 * Indices are never shifted. A row's are put in order, and the values of a repeated one add up. */
#include "core/memory.h"
#include "core/sort.h"
#include "loaders/formats.h"
#include "loaders/libsvm_entries.h"
#include "loaders/lines.h"

#include <inttypes.h>
#include <math.h>
#include <stdckdint.h>

enum { LABEL, FEATURES, WEIGHT };

typedef struct {
    const fw_parser *parser;
    fw_text window;
    const char *at;
    fw_entries converted; /* none without the vector kernel */
    size_t next_converted;
    uint64_t *indices; /* where the row's entries go: at or before their converted ones */
    float *values;

    fw_text label; /* of the row */
    float weight;
    size_t entry_count;
    size_t missing_count;
    bool is_unsorted;
    fw_buffer sorting;
} cursor;

static inline bool ends_line(char c) { return c == '\n' || c == '\r' || c == '#'; }
static inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
static inline bool ends_token(char c) { return is_blank(c) || ends_line(c); }

static inline const char *after_blanks(const char *at)
{
    while (is_blank(*at)) {
        at++;
    }
    return at;
}

static inline fw_text token_at(const char *start)
{
    const char *end = start;
    while (!ends_token(*end)) {
        end++;
    }
    return fw_text_between(start, end);
}

static bool is_all_digits(fw_text text) { return text.size && fw_count_digits(text) == text.size; }

static bool spells(fw_text value, const char *word)
{
    size_t sign = value.size && (value.data[0] == '-' || value.data[0] == '+');
    return fw_text_equal_folded(fw_text_after(value, sign), fw_text_of(word));
}

static const char *fault_of_value(fw_text value)
{
    float number;
    if (value.size == 0) {
        return "has no value; write index:value";
    }
    if (spells(value, "nan")) {
        return "is not a number; --nan-missing reads nan as an absent entry";
    }
    if (spells(value, "inf") || spells(value, "infinity") ||
        fw_scan_float(value, &number) == value.size) {
        return "is too large; a value must be finite, and within 3.4e38";
    }
    return memchr(value.data, ',', value.size)
               ? "has a comma in its value; write 0.5, and put spaces between entries"
               : "has a value that is not a number; give each category an index of its own";
}

/* Settles a token that is not a plain entry: passes over it, or says what is wrong with it. */
[[gnu::noinline]] static bool read_oddity(cursor *self, fw_error *error)
{
    fw_text token = token_at(self->at);
    self->at += token.size;
    const char *colon = memchr(token.data, ':', token.size);
    fw_text index = colon ? fw_text_between(token.data, colon) : token;
    fw_text value = fw_text_after(token, index.size + (colon != nullptr));
    const char *fault = nullptr;
    if (fw_text_is(index, "qid") && value.size) {
        return true;
    }
    if (!colon) {
        fault = token.data[0] == ','   ? "makes this a multilabel row; keep one label a row"
                : is_all_digits(token) ? "has no value; write index:value, or use --bare-indices"
                                       : "is not index:value; if this is not libsvm, give --format";
    } else if (!is_all_digits(index)) {
        fault = "has an index that is not a whole number from 0 up; number the features";
    } else if (self->parser->settings.nan_missing && spells(value, "nan")) {
        self->missing_count++;
        return true;
    } else {
        fault = fault_of_value(value);
    }
    return fw_fail(error, FW_BAD_INPUT, "'%.*s' %s", FW_SHOW(token), fault);
}

/* Keeps the rising entries that were written after the row's others. */
static inline void keep_entries(cursor *self, size_t count)
{
    const uint64_t *first = self->indices + self->entry_count;
    self->is_unsorted |= self->entry_count && count && first[0] <= first[-1];
    self->entry_count += count;
}

static inline bool read_entry(cursor *self, fw_error *error)
{
    const char *at = self->at;
    uint64_t index = 0;
    for (; fw_is_digit(*at); at++) {
        if (ckd_mul(&index, index, 10) || ckd_add(&index, index, (unsigned)(*at - '0'))) {
            fw_text token = token_at(self->at);
            return fw_fail(error, FW_BAD_INPUT,
                           "'%.*s' has an index beyond 64 bits; number the features from 0 up",
                           FW_SHOW(token));
        }
    }
    float value = 1;
    bool valid = at > self->at;
    if (at[0] == ':' && at[1] == '1' && at[2] == ' ') {
        at += 2;
    } else if (*at == ':') {
        size_t size =
            fw_scan_float(fw_text_between(at + 1, self->window.data + self->window.size), &value);
        valid &= size && isfinite(value);
        at += 1 + size;
    } else {
        valid &= self->parser->settings.bare_indices;
    }
    if (!valid || !ends_token(*at)) {
        return read_oddity(self, error);
    }
    self->indices[self->entry_count] = index;
    self->values[self->entry_count] = value;
    keep_entries(self, 1);
    self->at = at;
    return true;
}

/* Takes the run of converted entries that starts here, if one does. They are in their place
 * already, unless an earlier colon was not an entry's. */
static inline bool take_converted(cursor *self)
{
    const fw_entries *converted = &self->converted;
    size_t offset = (size_t)(self->at - self->window.data);
    if (converted->count == 0) {
        return false;
    }
    while ((converted->extents[self->next_converted].start & FW_OFFSET_BITS) < offset) {
        self->next_converted++;
    }
    size_t first = self->next_converted;
    if (converted->extents[first].start != offset) {
        return false;
    }
    size_t last = fw_entries_run_end(converted, first);
    const char *end = self->window.data + (converted->extents[last].next & FW_OFFSET_BITS) - 1;
    bool last_is_whole = ends_token(*end);
    size_t count = last - first + last_is_whole;
    if (self->indices + self->entry_count != converted->indices + first) {
        memmove(self->indices + self->entry_count, converted->indices + first,
                count * sizeof *self->indices);
        memmove(self->values + self->entry_count, converted->values + first,
                count * sizeof *self->values);
    }
    keep_entries(self, count);
    self->next_converted += count;
    self->at = last_is_whole ? end : self->window.data + converted->extents[last].start;
    return last_is_whole;
}

static bool read_weight(cursor *self, fw_text token, fw_error *error)
{
    fw_text weight = fw_text_after(token, self->label.size + 1);
    return (self->label.size && fw_parse_float(weight, &self->weight) && self->weight >= 0) ||
           fw_fail(error, FW_BAD_INPUT, "'%.*s' is not label:weight, with a weight from 0 up",
                   FW_SHOW(token));
}

static bool read_label(cursor *self, fw_error *error)
{
    const fw_input_settings *settings = &self->parser->settings;
    const char *end = self->at;
    while (!ends_token(*end) && *end != ':' && *end != ',') {
        end++;
    }
    self->label = fw_text_between(self->at, end);
    self->weight = 1;
    if (ends_token(*end)) {
        self->at = end;
        return true;
    }
    fw_text token = token_at(self->at);
    if (*end == ',') {
        return fw_fail(error, FW_BAD_INPUT,
                       "'%.*s' is a multilabel, or has a decimal comma; keep one label a row",
                       FW_SHOW(token));
    }
    if (settings->label_weights) {
        self->at += token.size;
        return read_weight(self, token, error);
    }
    self->label.size = 0;
    return !settings->labels_required ||
           fw_fail(error, FW_BAD_INPUT,
                   "the row has no label; if '%.*s' is label:weight, use --label-weights",
                   FW_SHOW(token));
}

[[gnu::noinline]] static bool sort_entries(cursor *self, fw_error *error)
{
    fw_keyed *entries =
        fw_buffer_scratch(&self->sorting, 2 * self->entry_count * sizeof *entries, error);
    if (!entries) {
        return false;
    }
    for (size_t i = 0; i < self->entry_count; i++) {
        entries[i] = (fw_keyed){self->indices[i], self->values[i]};
    }
    self->entry_count = fw_sum_by_key(entries, self->entry_count);
    for (size_t i = 0; i < self->entry_count; i++) {
        if (!isfinite(entries[i].value)) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the values of index %" PRIu64
                           " add up to more than 3.4e38; rescale them",
                           entries[i].key);
        }
        self->indices[i] = entries[i].key;
        self->values[i] = entries[i].value;
    }
    return true;
}

static bool read_row(cursor *self, fw_error *error)
{
    self->entry_count = self->missing_count = 0;
    self->is_unsorted = false;
    if (!read_label(self, error)) {
        return false;
    }
    for (self->at = after_blanks(self->at); !ends_line(*self->at);
         self->at = after_blanks(self->at)) {
        if (!take_converted(self) && !read_entry(self, error)) {
            return false;
        }
    }
    return !self->is_unsorted || sort_entries(self, error);
}

static void append_row(cursor *self, fw_column *columns)
{
    if (self->label.size) {
        fw_parser_append_padded(self->parser, &columns[LABEL], self->label);
    } else {
        fw_column_append_null(&columns[LABEL]);
    }
    if (columns[FEATURES].type == FW_MAP) {
        fw_column *indices = &columns[FEATURES].children[0];
        fw_column *values = &columns[FEATURES].children[1];
        indices->length = values->length += self->entry_count;
        indices->values.size += self->entry_count * sizeof *self->indices;
        values->values.size += self->entry_count * sizeof *self->values;
        fw_column_end_row(&columns[FEATURES]);
    }
    self->indices += self->entry_count;
    self->values += self->entry_count;
    if (self->parser->settings.label_weights && columns[WEIGHT].type == FW_FLOAT) {
        fw_column_append_number(&columns[WEIGHT], self->weight);
    }
    if (self->missing_count) {
        self->parser->settings.report->missing_values += self->missing_count;
    }
}

static bool read_lines(cursor *self, fw_block *block, fw_batch *batch, fw_error *error)
{
    const char *end = self->window.data + self->window.size;
    for (self->at = self->window.data; self->at < end; self->at++) {
        const char *line = self->at;
        self->at = after_blanks(fw_without_byte_order_mark(fw_text_between(line, end)).data);
        if (!ends_line(*self->at)) {
            if (read_row(self, error)) {
                append_row(self, batch->rows.children);
                fw_parser_end_row(block, line, batch);
            } else if (!fw_parser_reject(self->parser, block, line, error)) {
                return false;
            }
        }
        while (*self->at != '\n' && *self->at != '\r') {
            self->at++;
        }
    }
    return true;
}

/* Finds the window's colons, where the vector kernel can be used. */
static bool find_colons(cursor *self, fw_buffer *scratch, fw_error *error)
{
    fw_entries *converted = &self->converted;
    converted->count = self->next_converted = 0;
    if (self->parser->cpu == FW_CPU_PORTABLE || self->window.size > FW_MOST_CONVERTED ||
        self->parser->settings.bare_indices) {
        return true;
    }
    size_t most = self->window.size + FW_ENTRY_SLACK;
    converted->colons =
        fw_buffer_scratch(scratch, most * (sizeof(uint32_t) + sizeof(fw_extent) + 1), error);
    if (!converted->colons) {
        return false;
    }
    converted->count = fw_find_marks(self->window, ":::", self->parser->cpu, converted->colons);
    converted->extents = (fw_extent *)(converted->colons + converted->count + FW_ENTRY_SLACK);
    converted->breaks = (uint8_t *)(converted->extents + converted->count + FW_ENTRY_SLACK);
    return true;
}

/* Makes room for the window's entries, in the map or in `unwanted` where that is projected away,
 * and converts them there. */
static bool start_window(cursor *self, fw_block *block, fw_column *features, fw_buffer unwanted[2],
                         fw_error *error)
{
    if (!find_colons(self, &block->scratch, error)) {
        return false;
    }
    fw_entries *converted = &self->converted;
    size_t most = (converted->count ? converted->count : self->window.size / 2) + FW_ENTRY_SLACK;
    bool wanted = features->type == FW_MAP;
    converted->indices = self->indices = fw_buffer_reserve(
        wanted ? &features->children[0].values : &unwanted[0], most * sizeof *self->indices);
    converted->values = self->values = fw_buffer_reserve(
        wanted ? &features->children[1].values : &unwanted[1], most * sizeof *self->values);
    if (!self->indices || !self->values) {
        return fw_fail_memory(error);
    }
#if FW_HAS_X86_KERNELS
    if (converted->count) {
        (self->parser->cpu == FW_CPU_AVX2 ? fw_convert_entries_avx2 : fw_convert_entries_avx512)(
            self->window.data, *converted);
    }
#endif
    return true;
}

static bool parse(const fw_parser *parser, fw_block *block, fw_batch *batch, fw_error *error)
{
    cursor self = {.parser = parser};
    fw_buffer unwanted[2] = {{}};
    bool ok = true;
    for (fw_text rest = block->bytes; ok && fw_next_window(&rest, &self.window);) {
        ok = start_window(&self, block, &batch->rows.children[FEATURES], unwanted, error) &&
             read_lines(&self, block, batch, error);
    }
    fw_buffer_free(&self.sorting);
    fw_buffer_free(&unwanted[0]);
    fw_buffer_free(&unwanted[1]);
    return ok;
}

/* Extreme-classification sets open with their numbers of rows, features and labels. */
static bool preamble(const fw_parser *parser, fw_text head, size_t *, fw_error *error)
{
    fw_text line = {};
    size_t counts = 0;
    fw_next_line(&head, &line);
    fw_text rest = fw_text_trim(line);
    for (fw_text word; fw_text_next_item(&rest, ' ', &word);) {
        counts += is_all_digits(word) ? 1 : 4;
    }
    return counts != 3 || parser->settings.bare_indices ||
           fw_fail(error, FW_BAD_INPUT,
                   "the first line, '%.*s', is a header of counts; pass over it with "
                   "--skip-lines 1, or if it is a row, use --bare-indices",
                   FW_SHOW(line));
}

static bool prepare(fw_parser *parser, fw_text, fw_error *error)
{
    fw_column *schema = &parser->schema;
    if (!fw_column_add_child(schema, FW_TEXT, fw_label_column(&parser->settings), error)) {
        return false;
    }
    fw_column *features = fw_column_add_child(schema, FW_MAP, "features", error);
    return features && fw_column_add_child(features, FW_UINT64, nullptr, error) &&
           fw_column_add_child(features, FW_FLOAT, nullptr, error) &&
           (!parser->settings.label_weights ||
            fw_column_add_child(schema, FW_FLOAT, "weight", error));
}

const fw_loader fw_libsvm_loader = {
    .name = "libsvm",
    .pig_names = "SVMLightStorage",
    .sql_name = "read_libsvm",
    .options = "label_weights,nan_missing,bare_indices,skip_bad_rows,skip_lines,encoding",
    .help = "libsvm or SVMLight text, as a label and a map of features",
    .prepare = prepare,
    .preamble = preamble,
    .parse = parse,
    .needs_rows = true,
};
