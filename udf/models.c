/* Functions of a model as a whole, and of the session. */
#include "core/file.h"
#include "core/memory.h"
#include "learners/explain.h"
#include "udf/model_cache.h"

static bool pin_run(const fw_model_run *run, fw_column *result, fw_error *)
{
    int64_t handle = fw_pin_model(run->cached);
    for (size_t i = 0; i < run->count; i++) {
        fw_column_append_integer(result, handle);
    }
    return true;
}

static bool unpin_run(const fw_model_run *run, fw_column *result, fw_error *)
{
    fw_unpin_model(run->cached);
    for (size_t i = 0; i < run->count; i++) {
        fw_column_append_integer(result, true);
    }
    return true;
}

static bool save_run(const fw_model_run *run, fw_column *result, fw_error *error)
{
    fw_text name = fw_column_text(&run->call->arguments[1], run->first);
    char *path = fw_copy_text(name, error);
    bool ok = path && fw_session_check_files(run->call->session, error) &&
              (strlen(path) == name.size || fw_fail(error, FW_BAD_USAGE, "the path holds a NUL")) &&
              fw_model_save(run->model, path, error);
    free(path);
    for (size_t i = 0; ok && i < run->count; i++) {
        fw_column_append_text(result, name);
    }
    return ok;
}

static bool encode_run(const fw_model_run *run, fw_column *result, fw_error *error)
{
    fw_buffer bytes = {};
    bool ok = fw_model_encode(run->model, &bytes, error);
    for (size_t i = 0; ok && i < run->count; i++) {
        fw_column_append_text(result, fw_buffer_text(&bytes));
    }
    fw_buffer_free(&bytes);
    return ok;
}

static bool list_weights_run(const fw_model_run *run, fw_column *result, fw_error *error)
{
    for (size_t i = 0; i < run->count; i++) {
        if (!fw_list_weights(run->model, false, &result->children[0], error)) {
            return false;
        }
        fw_column_end_row(result);
    }
    return true;
}

/* Appends "first\tsecond\n" lines as one list of pairs. The first may be a count. */
static void append_pairs(fw_column *result, fw_text lines)
{
    fw_column *pairs = &result->children[0];
    for (fw_text line, first; lines.size && fw_text_next_item(&lines, '\n', &line);) {
        int64_t count = 0;
        fw_text_next_item(&line, '\t', &first);
        if (pairs->children[0].type == FW_TEXT) {
            fw_column_append_text(&pairs->children[0], first);
        } else {
            fw_parse_integer(first, &count);
            fw_column_append_integer(&pairs->children[0], count);
        }
        for (fw_text part; fw_text_next_item(&line, '\t', &part);) {
            fw_buffer_append_text(&pairs->children[1].values, part);
            fw_buffer_append_string(&pairs->children[1].values, line.data ? ": " : "");
        }
        fw_column_end_row(&pairs->children[1]);
        fw_column_end_row(pairs);
    }
    fw_column_end_row(result);
}

static bool list_notes_run(const fw_model_run *run, fw_column *result, fw_error *)
{
    for (size_t i = 0; i < run->count; i++) {
        append_pairs(result, fw_buffer_text(&run->model->notes));
    }
    return true;
}

static bool for_each_model(const fw_call *call, fw_column *result, fw_error *error)
{
    return fw_visit_models(call, 0, *(const fw_model_visitor *)call->function->detail, result,
                           error);
}

static bool merge_row(const fw_call *call, size_t row, fw_column *result, fw_error *error)
{
    const fw_column *list = &call->arguments[0];
    size_t start = fw_column_offset(list, row);
    size_t end = fw_column_offset(list, row + 1);
    fw_model **models = fw_allocate(end - start + 1, sizeof(fw_model *), error);
    size_t count = 0;
    bool ok = models != nullptr;
    for (size_t i = start; ok && i < end; i++) {
        if (!fw_column_is_null(&list->children[0], i)) {
            models[count] = fw_model_decode(fw_column_text(&list->children[0], i), error);
            ok = models[count++] != nullptr;
        }
    }
    fw_combine combine = FW_COMBINE_DEFAULT;
    ok = ok && (call->argument_count == 1 ||
                fw_parse_combine(fw_column_text(&call->arguments[1], row), &combine, error));
    if (ok && count) {
        fw_model *merged = fw_model_merge((const fw_model *const *)models, count, combine, error);
        fw_buffer bytes = {};
        ok = merged && fw_model_encode(merged, &bytes, error);
        fw_column_append_text(result, fw_buffer_text(&bytes));
        fw_buffer_free(&bytes);
        fw_model_destroy(merged);
    } else {
        fw_column_append_null(result);
    }
    while (count) {
        fw_model_destroy(models[--count]);
    }
    free((void *)models);
    return ok;
}

static bool merge(const fw_call *call, fw_column *result, fw_error *error)
{
    for (size_t row = 0; row < call->rows; row++) {
        if (fw_call_has_null(call, row)) {
            fw_column_append_null(result);
        } else if (!merge_row(call, row, result, error)) {
            return false;
        }
    }
    return true;
}

static bool disable_files(const fw_call *call, fw_column *result, fw_error *)
{
    fw_session_forbid_files(call->session);
    for (size_t row = 0; row < call->rows; row++) {
        fw_column_append_integer(result, true);
    }
    return true;
}

static bool take_warnings(const fw_call *call, fw_column *result, fw_error *error)
{
    fw_buffer lines = {};
    fw_session_take_warnings(call->session, &lines);
    for (size_t row = 0; row < call->rows; row++) {
        append_pairs(result, fw_buffer_text(&lines));
    }
    bool ok = fw_buffer_check(&lines, error);
    fw_buffer_free(&lines);
    return ok;
}

#define OF_A_MODEL(visitor)                                                                        \
    .kernel = for_each_model, .views_first = true, .detail = &(const fw_model_visitor) { visitor }

const fw_function fw_model_functions[] = {
    {.sql_name = "farrow_save",
     .arguments = {"any", "text"},
     .result = "text",
     OF_A_MODEL(save_run),
     .is_volatile = true,
     .usage = "model, path",
     .help = "Writes the model's file atomically, and returns its path."},
    {.sql_name = "farrow_load",
     .arguments = {"any"},
     .result = "long",
     OF_A_MODEL(pin_run),
     .usage = "model",
     .help = "A handle, which stands for this version of the model until `farrow_unload`."},
    {.sql_name = "farrow_unload",
     .arguments = {"long"},
     .result = "bool",
     OF_A_MODEL(unpin_run),
     .is_volatile = true,
     .usage = "handle",
     .help = "Ends a handle."},
    {.sql_name = "farrow_blob",
     .arguments = {"any"},
     .result = "bytes",
     OF_A_MODEL(encode_run),
     .usage = "model",
     .help = "The model as a BLOB, to keep in a table."},
    {.sql_name = "farrow_merge",
     .arguments = {"list<bytes>"},
     .result = "bytes",
     .kernel = merge,
     .usage = "models [, combine]",
     .help = "An ensemble of a list of models' BLOBs."},
    {.sql_name = "farrow_merge",
     .arguments = {"list<bytes>", "text"},
     .result = "bytes",
     .kernel = merge,
     .help = ""},
    {.sql_name = "farrow_weights",
     .arguments = {"any"},
     .result = "list<" FW_WEIGHTS_TYPE ">",
     OF_A_MODEL(list_weights_run),
     .is_table = true,
     .usage = "model",
     .help = "A linear model's intercept, and every weight that is not zero."},
    {.sql_name = "farrow_inspect",
     .arguments = {"any"},
     .result = "list<struct<name:text,value:text>>",
     OF_A_MODEL(list_notes_run),
     .is_table = true,
     .usage = "model",
     .help = "What training saw and chose: rows, classes, each column's role, passes."},
    {.sql_name = "farrow_warnings",
     .result = "list<struct<count:long,warning:text>>",
     .kernel = take_warnings,
     .is_volatile = true,
     .usage = "",
     .help = "What loaders have skipped or repaired since the last call."},
    {.sql_name = "farrow_disable_files",
     .result = "bool",
     .kernel = disable_files,
     .is_volatile = true,
     .usage = "",
     .help = "From now on, no function or loader of farrow's takes a path in this database."},
    {},
};
