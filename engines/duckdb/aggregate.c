/* An fw_aggregate as a DuckDB aggregate function. */
#include "engines/duckdb/binding.h"

#include "core/memory.h"

#include <sys/uio.h>
#include <unistd.h>

/* What DuckDB keeps for a group. It may move these in memory. */
typedef struct {
    const void *mark; /* &live_mark from creation to destruction */
    const fw_aggregate *aggregate;
    void *state;
} group;

static const char live_mark;

static idx_t group_size(duckdb_function_info) { return sizeof(group); }

static void start_group(duckdb_function_info info, duckdb_aggregate_state state)
{
    const fw_binding *binding = duckdb_aggregate_function_get_extra_info(info);
    *(group *)state = (group){&live_mark, binding->function->aggregate, nullptr};
}

static void empty_groups(duckdb_aggregate_state *states, idx_t count)
{
    for (size_t i = 0; i < count; i++) {
        group *self = (group *)states[i];
        if (self->state) {
            self->aggregate->destroy(self->state);
        }
        self->state = nullptr;
    }
}

static void destroy_groups(duckdb_aggregate_state *states, idx_t count)
{
    empty_groups(states, count);
    for (size_t i = 0; i < count; i++) {
        *(group *)states[i] = (group){};
    }
}

/* Copies through the kernel, so a bad address gives a short count and no crash. */
static bool peek(void *to, size_t size, const struct iovec *from, size_t from_count)
{
    struct iovec local = {to, size};
    return process_vm_readv(getpid(), &local, 1, from, from_count, 0) == (ssize_t)size;
}

/* Under ORDER BY or OVER (), DuckDB 1 passes one state where it promises one a row, and does not
 * say so. What follows that one in memory is then, all but certainly, not a row of live groups.
 * A real array always passes, and so does any where the system lets us look at nothing. */
static bool has_state_for_each_row(duckdb_aggregate_state *states, size_t rows)
{
    enum { SAMPLE = 16 };
    size_t count = FW_MIN(rows, SAMPLE);
    void *pointers[SAMPLE];
    const void *marks[SAMPLE];
    struct iovec places[SAMPLE] = {{(void *)states, count * sizeof *pointers}};
    if (!peek((void *)pointers, places[0].iov_len, places, 1)) {
        return !peek((void *)pointers, sizeof *pointers, places, 1);
    }
    for (size_t i = 0; i < count; i++) {
        places[i] = (struct iovec){pointers[i], sizeof *marks};
    }
    bool live = peek((void *)marks, count * sizeof *marks, places, count);
    for (size_t i = 0; live && i < count; i++) {
        live = marks[i] == &live_mark;
    }
    return live;
}

static bool add_runs(const fw_call *call, duckdb_aggregate_state *states, fw_error *error)
{
    for (size_t first = 0, end; first < call->rows; first = end) {
        for (end = first + 1; end < call->rows && states[end] == states[first];) {
            end++;
        }
        group *self = (group *)states[first];
        if (!self->aggregate->add(&self->state, call, first, end - first, error)) {
            return false;
        }
    }
    return true;
}

static void add_rows(duckdb_function_info info, duckdb_data_chunk input,
                     duckdb_aggregate_state *states)
{
    fw_binding *binding = duckdb_aggregate_function_get_extra_info(info);
    size_t rows = duckdb_data_chunk_get_size(input);
    fw_error error;
    fw_workspace *workspace = fw_binding_enter(binding, &error);
    bool ok = workspace &&
              (rows < 2 || !fw_duckdb_breaks_ordered_aggregates() ||
               has_state_for_each_row(states, rows) ||
               fw_fail(&error, FW_BAD_USAGE, FW_ORDERED_AGGREGATE_MESSAGE)) &&
              fw_workspace_read(workspace, input, &error) &&
              add_runs(&workspace->call, states, &error);
    fw_binding_leave(binding, workspace);
    if (!ok) {
        duckdb_aggregate_function_set_error(info, fw_binding_message(binding, &error));
    }
}

static void merge_groups(duckdb_function_info info, duckdb_aggregate_state *sources,
                         duckdb_aggregate_state *targets, idx_t count)
{
    fw_error error;
    for (size_t i = 0; i < count; i++) {
        group *source = (group *)sources[i];
        group *target = (group *)targets[i];
        if (source->state && !target->aggregate->merge(&target->state, source->state, &error)) {
            const fw_binding *binding = duckdb_aggregate_function_get_extra_info(info);
            duckdb_aggregate_function_set_error(info, fw_binding_message(binding, &error));
            return;
        }
    }
}

/* A row at a time, since a column cannot hold thousands of large models. */
static void finish_groups(duckdb_function_info info, duckdb_aggregate_state *states,
                          duckdb_vector output, idx_t count, idx_t offset)
{
    fw_binding *binding = duckdb_aggregate_function_get_extra_info(info);
    fw_error error;
    fw_workspace *workspace = fw_binding_enter(binding, &error);
    bool ok = workspace != nullptr;
    for (size_t i = 0; ok && i < count; i++) {
        group *self = (group *)states[i];
        fw_column *result = &workspace->result;
        fw_column_clear(result);
        ok = self->aggregate->finish(self->state, result, &error) &&
             fw_column_check(result, &error) &&
             fw_duckdb_write(output, offset + i, result, 0, 1, &error);
    }
    fw_binding_leave(binding, workspace);
    if (!ok) {
        empty_groups(states, count); /* DuckDB may not destroy groups that failed to finish */
        duckdb_aggregate_function_set_error(info, fw_binding_message(binding, &error));
    }
}

duckdb_aggregate_function fw_duckdb_aggregate(fw_binding *binding, const char *name,
                                              fw_error *error)
{
    duckdb_aggregate_function aggregate = duckdb_create_aggregate_function();
    duckdb_aggregate_function_set_extra_info(aggregate, binding, fw_binding_destroy);
    duckdb_aggregate_function_set_name(aggregate, name);
    duckdb_aggregate_function_set_functions(aggregate, group_size, start_group, add_rows,
                                            merge_groups, finish_groups);
    duckdb_aggregate_function_set_destructor(aggregate, destroy_groups);
    duckdb_aggregate_function_set_special_handling(aggregate);
    duckdb_logical_type type = fw_duckdb_type(&binding->result, error);
    if (type) {
        duckdb_aggregate_function_set_return_type(aggregate, type);
    }
    for (size_t i = 0; type && i < fw_function_arity(binding->function); i++) {
        duckdb_destroy_logical_type(&type);
        type = fw_duckdb_argument_type(binding->function->arguments[i], error);
        duckdb_aggregate_function_add_parameter(aggregate, type);
    }
    if (!type) {
        duckdb_destroy_aggregate_function(&aggregate);
    }
    duckdb_destroy_logical_type(&type);
    return aggregate;
}
