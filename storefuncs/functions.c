/* farrow_store: the store functions that SQL's own COPY has no match for, as an aggregate. */
#include "core/source_stream.h"
#include "storefuncs/storefunc.h"
#include "udf/spooled_group.h"

enum { ROW, FIRST_SETTING };

/* The path, the function's name and its arguments, each ending in NUL. */
static bool read_settings(const fw_call *call, size_t row, fw_buffer *settings, fw_error *error)
{
    fw_buffer_clear(settings);
    for (size_t i = FIRST_SETTING; i < call->argument_count; i++) {
        fw_text text = fw_column_text(&call->arguments[i], row);
        if (fw_column_is_null(&call->arguments[i], row) || memchr(text.data, '\0', text.size)) {
            return fw_fail(error, FW_BAD_USAGE, "a path or an option is NULL, or holds a NUL");
        }
        fw_buffer_append_text(settings, text);
        fw_buffer_append_char(settings, '\0');
    }
    return fw_buffer_check(settings, error);
}

/* The store functions would take a timestamp for Pig's, whose microseconds hold its zone. */
static bool has_timestamp(const fw_column *column)
{
    bool found = column->type == FW_TIMESTAMP;
    for (size_t i = 0; i < column->child_count; i++) {
        found |= has_timestamp(&column->children[i]);
    }
    return found;
}

static bool check_rows(const fw_column *rows, size_t first, size_t count, fw_error *error)
{
    bool are_structs = rows->type == FW_STRUCT;
    for (size_t row = first; row < first + count; row++) {
        are_structs &= !fw_column_is_null(rows, row);
    }
    return (are_structs ||
            fw_fail(error, FW_BAD_USAGE,
                    "each row must be a struct, such as {id: id} or a table's name")) &&
           (!has_timestamp(rows) ||
            fw_fail(error, FW_BAD_USAGE,
                    "these formats have no dates or times; use epoch_ms, or cast to VARCHAR"));
}

static bool add_rows(void **state, const fw_call *call, size_t first, size_t count, fw_error *error)
{
    const fw_column *rows = &call->arguments[ROW];
    fw_buffer settings = {};
    bool ok = fw_session_check_files(call->session, error) &&
              check_rows(rows, first, count, error) &&
              read_settings(call, first, &settings, error) &&
              fw_spooled_group_add(state, call->session, fw_buffer_text(&settings), rows, first,
                                   count, error);
    for (size_t row = first + 1; ok && row < first + count; row++) {
        ok = read_settings(call, row, &settings, error) &&
             fw_spooled_group_check(*state, fw_buffer_text(&settings), error);
    }
    fw_buffer_free(&settings);
    return ok;
}

static const fw_storefunc *find_function(const char *name, fw_error *error)
{
    const fw_storefunc *function = fw_storefunc_find(fw_text_of(name));
    if (!function || !fw_text_starts_with(fw_text_of(name), "Lzo")) {
        fw_error_set(error, FW_BAD_USAGE,
                     "'%s' is not one of Elephant Bird's store functions, such as "
                     "LzoProtobufBlockPigStorage; for other formats, use COPY",
                     name);
        return nullptr;
    }
    return function;
}

static bool store_group(void *state, fw_column *result, fw_error *error)
{
    fw_spooled_group *group = state;
    if (!group) {
        fw_column_append_integer(result, 0);
        return true;
    }
    const char *words[FW_MAX_ARGUMENTS] = {"", ""};
    size_t count = 0;
    for (size_t at = 0; at < group->settings.size; at += strlen(words[count++]) + 1) {
        words[count] = group->settings.data + at;
    }
    const fw_storefunc *function = find_function(words[1], error);
    fw_source *source = function ? fw_spooled_group_finish(group, error) : nullptr;
    fw_store_job job = {
        .path = words[0],
        .arguments = words + 2,
        .argument_count = count - 2,
        .stream = source ? fw_source_stream(source, error) : nullptr,
        .threads = fw_session_threads(group->session),
        .session = group->session,
        .monitor = fw_session_monitor(group->session),
    };
    fw_store_outcome outcome = {};
    bool ok = job.stream && fw_session_check_files(group->session, error) &&
              fw_store(function, &job, &outcome, error);
    fw_column_append_integer(result, (int64_t)outcome.rows);
    fw_buffer_free(&outcome.notes);
    fw_stream_destroy(job.stream);
    fw_source_destroy(source);
    return ok;
}

static const fw_aggregate storing = {add_rows, fw_spooled_group_merge, store_group,
                                     fw_spooled_group_destroy};

#define STORE .sql_name = "farrow_store", .result = "long", .aggregate = &storing

const fw_function fw_storing_functions[] = {
    {STORE, .arguments = {"any", "text", "text"},
     .usage = "row, folder, store function [, type [, schema file]]",
     .help = "Writes the group's rows to a new folder in one of Elephant Bird's formats, in an "
             "order that their content decides, and gives their number."},
    {STORE, .arguments = {"any", "text", "text", "text"}, .help = ""},
    {STORE, .arguments = {"any", "text", "text", "text", "text"}, .help = ""},
    {},
};
