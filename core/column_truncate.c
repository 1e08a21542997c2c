#include "core/column_truncate.h"

void fw_column_truncate(fw_column *column, size_t length)
{
    size_t inner = length;
    if (fw_type_has_offsets(column->type)) {
        if (FW_ITEM_COUNT(int32_t, column->offsets) <= length) {
            return; /* memory ran out, which fw_column_check will report */
        }
        inner = fw_column_offset(column, length);
        column->offsets.size = (length + 1) * sizeof(int32_t);
    }
    size_t size = column->type == FW_BOOL           ? (length + 7) / 8
                  : fw_type_is_string(column->type) ? inner
                                                    : length * fw_type_width(column->type);
    column->values.size = size < column->values.size ? size : column->values.size;
    if (length / 8 < column->validity.size) {
        column->validity.size = length / 8 + 1;
        FW_ITEMS(unsigned char, column->validity)
        [length / 8] |= (unsigned char)(0xff << length % 8);
    }
    column->length = length;
    for (size_t i = 0; i < column->child_count; i++) {
        fw_column_truncate(&column->children[i], inner);
    }
}
