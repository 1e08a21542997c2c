/* farrow inspect */
#include "cli/command.h"
#include "cli/describe.h"
#include "cli/print.h"
#include "core/grid.h"
#include "core/memory.h"
#include "core/printable.h"
#include "learners/explain.h"
#include "learners/linear/linear.h"

#include <math.h>

typedef struct {
    int64_t top;
} inspect_flags;

static const fw_option options[] = {
    {"top", FW_OPTION_INTEGER, offsetof(inspect_flags, top), "N",
     "how many of the strongest features to show (default: 20)", .most = 1e9},
    {},
};

static void describe_table(const fw_linear *linear, fw_buffer *out)
{
    size_t slots = fw_slot_count(&linear->featuriser);
    size_t used = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        used += fw_linear_uses_slot(linear, slot);
    }
    fw_buffer_printf(out, "%-18s%zu of %zu slots in use (%.1f%% full)\n", "table", used, slots,
                     100.0 * (double)used / (double)slots);
}

static void describe_names(const char *title, const fw_dictionary *names, fw_buffer *out)
{
    fw_buffer_printf(out, "%-18s", title);
    for (size_t i = 0; i < names->count; i++) {
        fw_text name = fw_dictionary_text(names, i);
        fw_append_printable(out, name.size ? name : FW_TEXT_LITERAL("(unnamed)"));
        fw_buffer_append_string(out, i + 1 < names->count ? ", " : "\n");
    }
}

static void describe_model(const fw_model *model, fw_buffer *out)
{
    fw_describe_notes(model, out);
    if (!fw_model_note(model, "column").data) {
        describe_names("inputs", &model->inputs, out);
    }
    if (!fw_model_note(model, "class").data && model->classes.count) {
        describe_names(model->classes.count == 2 ? "negative, positive " : "classes",
                       &model->classes, out);
    }
    fw_buffer_printf(out, "%-18s%zu", "members", fw_model_member_count(model));
    fw_buffer_printf(out, fw_model_member_count(model) > 1 ? ", combined by %s\n" : "\n",
                     fw_combine_names[model->combine]);
    for (size_t i = 0; i < model->part_count; i++) {
        if (model->parts[i].family == &fw_linear_family) {
            describe_table(model->parts[i].body, out);
        }
    }
}

typedef struct {
    double size;
    size_t row;
} ranked;

static int compare_ranked(const void *left, const void *right)
{
    const ranked *a = left;
    const ranked *b = right;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                              : (a->row > b->row) - (a->row < b->row);
}

static bool tabulate(const fw_column *weights, size_t top, fw_buffer *out, fw_error *error)
{
    const fw_column *fields = weights->children;
    ranked *order = fw_allocate(weights->length, sizeof *order, error);
    if (!order) {
        return false;
    }
    for (size_t row = 0; row < weights->length; row++) {
        order[row] = (ranked){fabs(fw_column_number(&fields[3], row)), row};
    }
    qsort(order, weights->length, sizeof *order, compare_ranked);
    fw_grid grid = {.left = 1 << 2};
    fw_grid_header(&grid, "strongest features,weight,class");
    for (size_t i = 0; i < FW_MIN(top, weights->length); i++) {
        size_t row = order[i].row;
        if (fw_column_is_null(&fields[1], row)) {
            fw_grid_printf(&grid, "(slot %lld)", (long long)fw_column_integer(&fields[0], row));
        } else {
            fw_grid_text(&grid, fw_column_text(&fields[1], row));
        }
        fw_grid_printf(&grid, "%+.4g", fw_column_number(&fields[3], row));
        fw_grid_text(&grid, fw_column_text(&fields[2], row));
    }
    fw_buffer_append_char(out, '\n');
    fw_grid_finish_text(&grid, out);
    free(order);
    return true;
}

static bool describe_weights(const fw_model *model, size_t top, fw_buffer *out, fw_error *error)
{
    if (top == 0 || !fw_linear_check_family(model, &(fw_error){})) {
        return true;
    }
    bool has_names = ((const fw_linear *)model->parts[0].body)->names.size > 0;
    fw_column weights;
    bool ok = fw_column_init_from(&weights, FW_WEIGHTS_TYPE, error) &&
              fw_list_weights(model, has_names, &weights, error) &&
              tabulate(&weights, top, out, error);
    fw_column_free(&weights);
    return ok;
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    inspect_flags flags = {.top = 20};
    fw_model *model = fw_parse_arguments(invocation, (void *[]){&flags}, 1, 1, error)
                          ? fw_model_load(invocation->words[0], error)
                          : nullptr;
    if (!model) {
        return false;
    }
    fw_buffer text = {};
    describe_model(model, &text);
    bool ok =
        describe_weights(model, (size_t)flags.top, &text, error) && fw_print_buffer(&text, error);
    fw_buffer_free(&text);
    fw_model_destroy(model);
    return ok;
}

const fw_command fw_inspect_command = {
    .name = "inspect",
    .usage = "MODEL [options]",
    .summary = "show what a model learned from, and its strongest features",
    .details =
        "Shows each column's role, the classes, what training chose, and how full the table of\n"
        "weights is. A weight pushes toward the class beside it, or away if it is negative.\n\n"
        "Example:\n"
        "  farrow inspect model --top 50\n",
    .options = {options},
    .run = run,
};
