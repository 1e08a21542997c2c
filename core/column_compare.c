#include "core/column_compare.h"

bool fw_column_same_type(const fw_column *a, const fw_column *b)
{
    bool same = a->type == b->type && a->child_count == b->child_count;
    for (size_t i = 0; same && i < a->child_count; i++) {
        const fw_column *left = &a->children[i];
        const fw_column *right = &b->children[i];
        same = fw_column_same_type(left, right) &&
               (a->type != FW_STRUCT || strcmp(fw_column_name(left), fw_column_name(right)) == 0);
    }
    return same;
}

bool fw_check_same_columns(const fw_column *first, const fw_column *batch, fw_error *error)
{
    if (fw_column_same_type(first, batch)) {
        return true;
    }
    fw_buffer types = {};
    fw_column_describe_type(batch, &types);
    fw_buffer_append_string(&types, " follows ");
    fw_column_describe_type(first, &types);
    fw_fail(error, FW_BAD_USAGE, "every batch must have the same columns, but %s",
            fw_buffer_string(&types));
    fw_buffer_free(&types);
    return false;
}
