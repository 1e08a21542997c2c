#include "cli/row_job.h"

#include "cli/output.h"
#include "cli/print.h"
#include "core/cut_stream.h"
#include "core/file.h"
#include "core/memory.h"
#include "core/pipeline.h"
#include "core/printable.h"
#include "engines/duckdb/input.h"
#include "learners/labels.h"

#include <math.h>

const fw_option fw_row_job_options[] = {
    {"output", FW_OPTION_TEXT, offsetof(fw_row_job_flags, output), "FILE",
     "where to write (default: standard output)", .letter = 'o'},
    {"keep", FW_OPTION_LIST, offsetof(fw_row_job_flags, keep), "COL,...",
     .help = "input columns to copy; the label is written as true_label, and "
             "any other name that is taken as input_NAME"},
    {"threads", FW_OPTION_INTEGER, offsetof(fw_row_job_flags, threads), "N", "default: every core",
     .most = 1024},
    {},
};

/* pandas, DuckDB and spreadsheets would read from such a quote to the next, over tabs and rows. */
static void escape_opening_quote(fw_buffer *text, fw_text value)
{
    if (value.size && value.data[0] == '"') {
        fw_buffer_append_char(text, '\\');
    }
}

void fw_write_text_cell(fw_buffer *text, fw_text value)
{
    escape_opening_quote(text, value);
    fw_append_printable(text, value);
    fw_buffer_append_char(text, '\t');
}

void fw_write_printable_cell(fw_buffer *text, fw_text value)
{
    escape_opening_quote(text, value);
    fw_buffer_append_text(text, value);
    fw_buffer_append_char(text, '\t');
}

/* Divides both halves at once, in two lanes of an integer. */
static void write_four_digits(char *out, uint32_t number)
{
    uint32_t pairs = number / 100 | number % 100 << 16;
    uint32_t tens = (pairs * 103 >> 10) & 0x000f000f;
    uint32_t digits = tens | (pairs - 10 * tens) << 8 | 0x30303030;
    memcpy(out, &digits, sizeof digits);
}

/* Nearly every number written is a probability, and printf would take longer than scoring it. */
static bool write_fraction(fw_buffer *text, double value)
{
    char *start = value >= 1e-5 && value < 0.9999999995 ? fw_buffer_reserve(text, 16) : nullptr;
    if (!start) {
        return false;
    }
    /* Nine decimals, or for a small value twelve, so that seven digits or more are significant. */
    size_t is_small = value < 0.01;
    uint64_t digits =
        (uint64_t)llrint(value * (double[]){1e9, 1e12}[is_small]) * (uint64_t[]){1000, 1}[is_small];
    start[0] = '0';
    start[1] = '.';
    write_four_digits(start + 2, (uint32_t)(digits / 100000000));
    write_four_digits(start + 6, (uint32_t)(digits / 10000 % 10000));
    write_four_digits(start + 10, (uint32_t)(digits % 10000));
    text->size += 11 + 3 * is_small;
    return true;
}

void fw_write_number_cell(fw_buffer *text, double value)
{
    if (value >= 0.9999999995 && value <= 1) {
        fw_buffer_append_char(text, '1');
    } else if (!isnan(value) && !write_fraction(text, value)) {
        char *room = fw_buffer_reserve(text, FW_NUMBER_SIZE);
        text->size += room ? (size_t)strfromd(room, FW_NUMBER_SIZE, "%.9g", value) : 0;
    }
    fw_buffer_append_char(text, '\t');
}

void fw_write_kept_cells(fw_row_block *block, size_t row)
{
    for (size_t i = 0; i < FW_ITEM_COUNT(size_t, block->job->kept); i++) {
        const fw_column *column = &block->rows->children[FW_ITEMS(size_t, block->job->kept)[i]];
        char room[FW_NUMBER_SIZE];
        fw_write_text_cell(&block->text, fw_column_is_null(column, row)
                                             ? FW_TEXT_LITERAL("")
                                             : fw_column_spell(column, row, room));
    }
}

static bool is_true_label(const fw_model *model, const fw_column *schema, fw_text name)
{
    return model->label_name && fw_column_child(schema, model->label_name)
               ? fw_text_is(name, model->label_name)
               : fw_text_equal_folded(name, FW_TEXT_LITERAL("label"));
}

/* Whether a cell, with its tab, is among these. SQL would not tell them apart by case. */
static bool has_cell(fw_text cells, fw_text cell)
{
    cell.size--;
    for (fw_text one; cells.size && fw_text_next_item(&cells, '\t', &one);) {
        if (fw_text_equal_folded(one, cell)) {
            return true;
        }
    }
    return false;
}

/* A kept column's name gets a prefix until it is neither in the header nor among the job's own. */
static void write_kept_name(fw_text name, fw_text own, fw_buffer *header)
{
    size_t start = header->size;
    for (size_t prefixes = 0;; prefixes++) {
        header->size = start;
        for (size_t i = 0; i < prefixes; i++) {
            fw_buffer_append_string(header, "input_");
        }
        fw_write_text_cell(header, name);
        fw_text all = fw_buffer_text(header);
        if (header->failed || !(has_cell(own, fw_text_after(all, start)) ||
                                has_cell((fw_text){all.data, start}, fw_text_after(all, start)))) {
            return;
        }
    }
}

static bool keep_column(fw_row_job *job, const fw_column *schema, const char *wanted, fw_text own,
                        fw_buffer *header, fw_error *error)
{
    size_t place;
    if (!fw_find_column(schema, wanted, "keep", &place, error)) {
        return false;
    }
    if (fw_type_is_nested(schema->children[place].type)) {
        return fw_fail(
            error, FW_BAD_USAGE,
            "column '%s' is nested, and does not fit a cell of TSV; keep its row's id instead",
            wanted);
    }
    FW_PUSH(size_t, &job->kept, place);
    fw_text name = fw_text_of(fw_column_name(&schema->children[place]));
    write_kept_name(is_true_label(job->model, schema, name) ? FW_TEXT_LITERAL("true_label") : name,
                    own, header);
    return true;
}

static bool plan_header(fw_row_job *job, const fw_column *schema, fw_arena *arena, fw_buffer *text,
                        fw_error *error)
{
    fw_buffer own = {};
    job->write_header(job, &own);
    bool ok = fw_buffer_check(&own, error);
    for (fw_text rest = job->flags.keep ? fw_text_of(job->flags.keep) : (fw_text){}, item;
         ok && fw_text_next_item(&rest, ',', &item);) {
        const char *name = fw_arena_copy(arena, item, error);
        ok = name && keep_column(job, schema, name, fw_buffer_text(&own), text, error);
    }
    fw_buffer_append_text(text, fw_buffer_text(&own));
    fw_end_line(text);
    fw_buffer_free(&own);
    return ok && fw_buffer_check(&job->kept, error) && fw_buffer_check(text, error);
}

typedef struct {
    fw_batch batch;
    fw_row_block block;
} job_slot;

typedef struct {
    fw_row_job *job;
    fw_stream *stream;
    const fw_monitor *monitor;
    job_slot *slots;
    fw_output output;
    fw_buffer header; /* held back until there is a row, so that an early error prints nothing */
    uint64_t rows;
} run;

static bool take(void *context, fw_step step, bool *finished, fw_error *error)
{
    run *self = context;
    return self->stream->take(self->stream, &self->slots[step.slot].batch, finished, error);
}

static bool format(const run *self, job_slot *slot, fw_error *error)
{
    fw_buffer_clear(&slot->block.text);
    return (self->job->write_block(&slot->block, error) ||
            fw_stream_blame(self->stream, &slot->batch, error)) &&
           fw_buffer_check(&slot->block.text, error);
}

static bool work(void *context, fw_step step, fw_error *error)
{
    const run *self = context;
    job_slot *slot = &self->slots[step.slot];
    return self->stream->decode(self->stream, &slot->batch, error) &&
           (self->job->numbered || format(self, slot, error));
}

static bool flush_header(run *self, fw_error *error)
{
    bool ok =
        !self->header.size || fw_output_write(&self->output, fw_buffer_text(&self->header), error);
    fw_buffer_free(&self->header);
    return ok;
}

static bool commit(void *context, fw_step step, fw_error *error)
{
    run *self = context;
    job_slot *slot = &self->slots[step.slot];
    const fw_buffer *positions = &slot->batch.positions;
    double done = self->stream->size && positions->size
                      ? (double)FW_ITEMS(uint64_t, *positions)[0] / (double)self->stream->size
                      : -1;
    slot->block.rows_before = self->rows;
    self->rows += slot->batch.rows.length;
    return (!self->job->numbered || format(self, slot, error)) && flush_header(self, error) &&
           fw_output_write(&self->output, fw_buffer_text(&slot->block.text), error) &&
           fw_monitor_report(self->monitor, "scoring", done, error);
}

static bool run_pipeline(run *self, fw_error *error)
{
    fw_row_job *job = self->job;
    size_t count = fw_pipeline_slots(job->input.threads);
    self->slots = fw_allocate(count, sizeof *self->slots, error);
    bool ok = self->slots != nullptr;
    for (job_slot *each = self->slots; ok && each < self->slots + count; each++) {
        each->block = (fw_row_block){.job = job,
                                     .rows = &each->batch.rows,
                                     .scorer = fw_scorer_create(job->model, job->combine, error)};
        ok = each->block.scorer && fw_batch_init(&each->batch, &self->stream->schema, error);
    }
    ok = ok && fw_pipeline_run(&(fw_pipeline){self, job->input.threads, .take = take, .work = work,
                                              .commit = commit},
                               error);
    for (size_t i = 0; self->slots && i < count; i++) {
        fw_batch_free(&self->slots[i].batch);
        fw_scorer_destroy(self->slots[i].block.scorer);
        fw_buffer_free(&self->slots[i].block.text);
    }
    free(self->slots);
    return ok;
}

bool fw_run_row_job(fw_row_job *job, const fw_invocation *invocation, fw_error *error)
{
    const char *path = job->flags.output ? job->flags.output : "-";
    job->model = fw_check_output(invocation->words, invocation->word_count, path, "tsv", error)
                     ? fw_model_load(invocation->words[0], error)
                     : nullptr;
    if (!job->model) {
        return false;
    }
    fw_input_report report = {};
    job->input.label = job->model->label_name;
    job->input.inputs = &job->model->inputs;
    job->input.threads = (size_t)job->flags.threads;
    job->input.report = &report;
    fw_arena arena = {};
    fw_stream *rows =
        fw_input_open_stream(invocation->words + 1, invocation->word_count - 1, &job->input, error);
    run self = {.job = job, .stream = fw_cut_stream(rows, fw_rows_at_once(job->model), error)};
    self.monitor =
        job->flags.output ? fw_terminal_monitor() : nullptr; /* a bar would break up the rows */
    bool ok = self.stream && plan_header(job, &self.stream->schema, &arena, &self.header, error) &&
              fw_output_open(&self.output, path, error) && run_pipeline(&self, error) &&
              flush_header(&self, error) && fw_output_commit(&self.output, error);
    fw_print_input_report(&report);
    job->input.report = nullptr;
    fw_output_close(&self.output);
    fw_buffer_free(&self.header);
    fw_stream_destroy(self.stream);
    fw_arena_free(&arena);
    fw_buffer_free(&job->kept);
    fw_model_destroy(job->model);
    return ok;
}
