/* Functions that prepare the join's inputs. */
#include "pairs/grid.h"
#include "pairs/rows.h"
#include "udf/function.h"

#include <math.h>

static bool dot_kernel(const fw_call *call, fw_column *result, fw_error *error)
{
    const fw_column *lists = call->arguments;
    if (!fw_check_embedding(&lists[0], error) || !fw_check_embedding(&lists[1], error)) {
        return false;
    }
    for (size_t row = 0; row < call->rows; row++) {
        double product;
        if (!fw_dot_product(&lists[0], row, &lists[1], row, &product, error)) {
            return false;
        }
        if (isnan(product)) {
            fw_column_append_null(result);
        } else {
            fw_column_append_number(result, product);
        }
    }
    return true;
}

static bool is_key(const fw_column *column)
{
    return column->type == FW_INT32 || column->type == FW_INT64 || column->type == FW_TEXT ||
           column->type == FW_NULL;
}

static bool cell_kernel(const fw_call *call, fw_column *result, fw_error *error)
{
    const fw_column *grids = &call->arguments[0], *keys = &call->arguments[1];
    if (!is_key(&keys[0]) || !is_key(&keys[1])) {
        return fw_fail(error, FW_BAD_INPUT, "a key must be a signed integer or a string");
    }
    fw_pair_grid grid = {1, 1};
    for (size_t row = 0; row < call->rows; row++) {
        fw_text spelling = fw_column_text(grids, row);
        bool is_new = row == 0 || !fw_text_equal(spelling, fw_column_text(grids, row - 1));
        if (is_new && !fw_pair_grid_parse(spelling, &grid, error)) {
            return false;
        }
        fw_column_append_integer(result, (int64_t)fw_pair_cell(grid, &keys[0], &keys[1], row));
    }
    return true;
}

const fw_function fw_pair_functions[] = {
    {
        .pig_name = "DotProduct",
        .sql_name = "farrow_dot",
        .arguments = {"any", "any"},
        .result = "double",
        .usage = "list, list",
        .help = "the dot product of two embeddings, exactly as score-pairs computes it",
        .kernel = dot_kernel,
    },
    {
        .pig_name = "PairCell",
        .sql_name = "farrow_pair_cell",
        .arguments = {"text", "any", "any"},
        .result = "int",
        .usage = "grid, viewer, entity",
        .help = "the cell of a grid such as '4x2' that a pair falls in",
        .kernel = cell_kernel,
    },
    {},
};
