/* The store functions that write rows: PigStorage, CSVExcelStorage, JsonStorage and BinStorage. */
#include "loaders/settings.h"
#include "storefuncs/json_form.h"
#include "storefuncs/part_file.h"
#include "storefuncs/pig_schema.h"
#include "udf/pig/binary_form.h"
#include "udf/pig/text_form.h"

typedef struct {
    char delimiter;
    bool with_schema;
    bool overwrite;
    bool with_header;
    bool is_raw; /* values are written even where they break their row */
    const char *line_end;
} settings;

typedef struct {
    bool (*configure)(const fw_store_job *job, settings *chosen, fw_error *error);
    bool (*append)(const void *chosen, const fw_column *rows, fw_buffer *out, fw_error *error);
    bool lzo;
} text_writer;

static bool check_count(const fw_store_job *job, const char *name, size_t most, fw_error *error)
{
    return job->argument_count <= most ||
           fw_fail(error, FW_BAD_USAGE, "%s takes at most %zu arguments", name, most);
}

static bool set_delimiter(const fw_store_job *job, char usual, settings *chosen, fw_error *error)
{
    fw_input_settings spelled = {.delimiter = job->argument_count ? job->arguments[0] : nullptr};
    return fw_input_delimiter(&spelled, usual, &chosen->delimiter, error);
}

/* ---- PigStorage ---- */

static bool configure_plain(const fw_store_job *job, settings *chosen, fw_error *error)
{
    fw_text rest = fw_text_of(job->argument_count > 1 ? job->arguments[1] : "");
    for (fw_text word; fw_text_next_item(&rest, ' ', &word);) {
        if (fw_text_is(word, "-schema")) {
            chosen->with_schema = true;
        } else if (fw_text_is(word, "-raw")) {
            chosen->is_raw = true;
        } else if (fw_text_is(word, "-overwrite") || fw_text_is(word, "false")) {
            chosen->overwrite = fw_text_is(word, "-overwrite");
        } else if (word.size && !fw_text_is(word, "true") && !fw_text_is(word, "-noschema") &&
                   !fw_text_starts_with(word, "-tag")) {
            return fw_fail(
                error, FW_BAD_USAGE,
                "PigStorage has no option %.*s; a STORE takes -schema, -raw and -overwrite true",
                FW_SHOW(word));
        }
    }
    return check_count(job, "PigStorage", 2, error) && set_delimiter(job, '\t', chosen, error);
}

static bool holds(fw_text text, char byte) { return memchr(text.data, byte, text.size); }

/* Whether any string within the column has the byte. It is quick, and rules out most batches. */
static bool column_holds(const fw_column *column, char byte)
{
    bool found = false;
    if (fw_type_is_string(column->type) && column->length) {
        size_t start = fw_column_offset(column, 0);
        size_t size = fw_column_offset(column, column->length) - start;
        found = size && holds((fw_text){column->values.data + start, size}, byte);
    }
    for (size_t i = 0; !found && i < column->child_count; i++) {
        found = column_holds(&column->children[i], byte);
    }
    return found;
}

/* A row of one field is a script's way to write any text, and the last field displaces no other. */
static bool check_row(fw_pig_value tuple, char delimiter, fw_buffer *scratch, fw_error *error)
{
    size_t count = fw_pig_size(tuple);
    for (size_t i = 0; count > 1 && i < count; i++) {
        fw_pig_value field = fw_pig_item(tuple, i);
        fw_buffer_clear(scratch);
        fw_pig_append_value(field, scratch);
        fw_text text = fw_buffer_text(scratch);
        bool has_break = holds(text, '\n') || holds(text, '\r');
        if (has_break ||
            (i + 1 < count && fw_type_is_string(field.column->type) && holds(text, delimiter))) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the value '%.*s' holds %s, and would break its row; REPLACE it, store "
                           "USING CSVExcelStorage or JsonStorage, or give PigStorage the option "
                           "'-raw' to write it as Pig does",
                           FW_SHOW(text), has_break ? "a line break" : "the delimiter");
        }
    }
    return fw_buffer_check(scratch, error);
}

static bool append_plain(const void *untyped, const fw_column *rows, fw_buffer *out,
                         fw_error *error)
{
    const settings *chosen = untyped;
    bool may_break = !chosen->is_raw && (column_holds(rows, '\n') || column_holds(rows, '\r') ||
                                         column_holds(rows, chosen->delimiter));
    fw_buffer scratch = {};
    bool ok = true;
    for (size_t row = 0; ok && may_break && row < rows->length; row++) {
        ok = check_row(fw_pig_row(rows, row), chosen->delimiter, &scratch, error);
    }
    fw_buffer_free(&scratch);
    fw_pig_append_lines(rows, chosen->delimiter, out);
    return ok;
}

/* ---- CSVExcelStorage ---- */

static bool is_among(const char *argument, const char *words)
{
    fw_text rest = fw_text_of(words);
    bool found = false;
    for (fw_text word; fw_text_next_item(&rest, ' ', &word);) {
        found |= fw_text_equal_folded(word, fw_text_of(argument));
    }
    return found;
}

static bool configure_csv(const fw_store_job *job, settings *chosen, fw_error *error)
{
    static const char *const choices[] = {
        "NO_MULTILINE YES_MULTILINE",
        "NOCHANGE UNIX WINDOWS",
        "DEFAULT WRITE_OUTPUT_HEADER SKIP_OUTPUT_HEADER READ_INPUT_HEADER SKIP_INPUT_HEADER",
    };
    if (!check_count(job, "CSVExcelStorage", 1 + FW_COUNT(choices), error)) {
        return false;
    }
    for (size_t i = 1; i < job->argument_count; i++) {
        const char *argument = job->arguments[i];
        if (!is_among(argument, choices[i - 1])) {
            return fw_fail(error, FW_BAD_USAGE,
                           "argument %zu of CSVExcelStorage is '%s', not one of %s", i + 1,
                           argument, choices[i - 1]);
        }
        chosen->line_end = is_among(argument, "WINDOWS") ? "\r\n" : chosen->line_end;
        chosen->with_header |= is_among(argument, "WRITE_OUTPUT_HEADER");
    }
    return set_delimiter(job, ',', chosen, error);
}

/* Quotes the field that begins at `start`, if it needs that. */
static void quote_field(fw_buffer *out, size_t start, char delimiter)
{
    size_t quotes = 0;
    bool needs_quotes = false;
    for (size_t i = start; i < out->size; i++) {
        quotes += out->data[i] == '"';
        needs_quotes |= out->data[i] == delimiter || out->data[i] == '\n' || out->data[i] == '\r';
    }
    size_t from = out->size;
    if ((!quotes && !needs_quotes) || !fw_buffer_extend(out, quotes + 2)) {
        return;
    }
    char *to = out->data + out->size;
    *--to = '"';
    while (from > start) {
        *--to = out->data[--from];
        if (*to == '"') {
            *--to = '"';
        }
    }
    *--to = '"';
}

/* A spreadsheet runs a text that starts like a formula, unless an apostrophe comes first. LOAD
 * takes one apostrophe off such a field, so a text that already looks guarded needs one more. */
static void guard_formula(fw_buffer *out, size_t start)
{
    fw_text text = {out->data + start, out->size - start};
    size_t lead = 0;
    while (lead < text.size && text.data[lead] == '\'') {
        lead++;
    }
    double number;
    if (lead < text.size && text.data[lead] && strchr("=+-@\t\r", text.data[lead]) &&
        !fw_parse_double(text, &number) && fw_buffer_extend(out, 1)) {
        memmove(out->data + start + 1, out->data + start, text.size);
        out->data[start] = '\'';
    }
}

static bool append_csv(const void *untyped, const fw_column *rows, fw_buffer *out, fw_error *)
{
    const settings *chosen = untyped;
    for (size_t row = 0; row < rows->length; row++) {
        fw_pig_value tuple = fw_pig_row(rows, row);
        for (size_t i = 0; i < fw_pig_size(tuple); i++) {
            fw_buffer_append(out, &chosen->delimiter, i > 0);
            size_t start = out->size;
            fw_pig_value field = fw_pig_item(tuple, i);
            fw_pig_append_value(field, out);
            if (fw_type_is_string(field.column->type) && out->size > start) {
                guard_formula(out, start);
            }
            quote_field(out, start, chosen->delimiter);
        }
        fw_buffer_append_string(out, chosen->line_end);
    }
    return true;
}

/* ---- JsonStorage ---- */

static bool configure_json(const fw_store_job *job, settings *chosen, fw_error *error)
{
    chosen->with_schema = true;
    return check_count(job, "JsonStorage", 0, error);
}

static bool append_json(const void *, const fw_column *rows, fw_buffer *out, fw_error *)
{
    fw_json_append_lines(rows, out);
    return true;
}

/* ---- BinStorage ---- */

static bool configure_binary(const fw_store_job *job, settings *, fw_error *error)
{
    return check_count(job, "BinStorage", 1, error); /* Pig's caster, which is not needed */
}

static bool append_binary(const void *, const fw_column *rows, fw_buffer *out, fw_error *)
{
    fw_pig_append_records(rows, out);
    return true;
}

/* ---- What they share ---- */

static bool configure(const fw_storefunc *function, const fw_store_job *job, settings *chosen,
                      fw_error *error)
{
    *chosen = (settings){.delimiter = '\t', .line_end = "\n"};
    return ((const text_writer *)function->detail)->configure(job, chosen, error);
}

static bool check(const fw_storefunc *function, const fw_store_job *job, const fw_column *schema,
                  fw_error *error)
{
    const text_writer *writer = function->detail;
    settings chosen;
    return configure(function, job, &chosen, error) &&
           (writer->append != append_json || fw_json_check_schema(schema, error));
}

static bool overwrites(const fw_store_job *job)
{
    settings chosen = {};
    fw_error error;
    return configure_plain(job, &chosen, &error) && chosen.overwrite;
}

static void append_names(const fw_column *schema, const settings *chosen, fw_buffer *out)
{
    if (fw_pig_row(schema, 0).column != schema) {
        return;
    }
    for (size_t i = 0; i < schema->child_count; i++) {
        const char *name = fw_pig_field_name(&schema->children[i]);
        fw_buffer_append(out, &chosen->delimiter, i > 0);
        if (name) {
            fw_buffer_append_string(out, name);
        } else {
            fw_buffer_printf(out, "$%zu", i);
        }
    }
    fw_buffer_append_string(out, chosen->line_end);
}

static bool write_text(const fw_storefunc *function, const fw_store_job *job, const char *folder,
                       fw_store_outcome *outcome, fw_error *error)
{
    const fw_column *schema = &job->stream->schema;
    settings chosen;
    if (!configure(function, job, &chosen, error)) {
        return false;
    }
    fw_buffer names = {};
    append_names(schema, &chosen, &names);
    fw_text_format format = {
        .append = ((const text_writer *)function->detail)->append,
        .settings = &chosen,
        .lzo = ((const text_writer *)function->detail)->lzo,
        .header = chosen.with_header ? fw_buffer_text(&names) : FW_TEXT_LITERAL(""),
    };
    bool ok =
        fw_buffer_check(&names, error) && fw_write_part_file(&format, job, folder, outcome, error);
    if (ok && chosen.with_schema && names.size && job->part == 0) {
        ok = fw_pig_schema_write(folder, schema, error) &&
             fw_write_side_file(folder, ".pig_header", &names, error);
    }
    fw_buffer_free(&names);
    return ok;
}

const fw_storefunc fw_file_storefuncs[] = {
    {
        .pig_name = "PigStorage",
        .usage = "[delimiter [, '-schema -raw -overwrite true']]",
        .help = "A line a row, with a tab or another byte between fields, and no quoting.",
        .detail = &(const text_writer){configure_plain, append_plain, false},
        .check = check,
        .overwrites = overwrites,
        .write = write_text,
    },
    {
        .pig_name = "CSVExcelStorage",
        .usage = "[delimiter [, 'YES_MULTILINE' [, 'UNIX' | 'WINDOWS' [, 'WRITE_OUTPUT_HEADER']]]]",
        .help = "CSV, quoted where it must be.",
        .detail = &(const text_writer){configure_csv, append_csv, false},
        .check = check,
        .write = write_text,
    },
    {
        .pig_name = "JsonStorage",
        .usage = "",
        .help = "A JSON object a line, and a schema for JsonLoader.",
        .detail = &(const text_writer){configure_json, append_json, false},
        .check = check,
        .write = write_text,
    },
    {
        .pig_name = "LzoPigStorage",
        .usage = "[delimiter]",
        .help = "PigStorage's lines, compressed with LZO.",
        .detail = &(const text_writer){configure_plain, append_plain, true},
        .check = check,
        .write = write_text,
    },
    {
        .pig_name = "BinStorage",
        .usage = "",
        .help = "Pig's binary records, in which each value keeps its type.",
        .detail = &(const text_writer){configure_binary, append_binary, false},
        .check = check,
        .write = write_text,
    },
    {
        .pig_name = "LzoTokenizedStorage",
        .usage = "[delimiter]",
        .help = "Another name for LzoPigStorage.",
        .detail = &(const text_writer){configure_plain, append_plain, true},
        .check = check,
        .write = write_text,
    },
    {},
};
