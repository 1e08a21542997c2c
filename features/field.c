#include "features/field.h"

#include "core/hash.h"

const char *fw_kind_name(fw_kind kind)
{
    static const char *const names[] = {
        [FW_KIND_NUMBER] = "number",  [FW_KIND_CODE] = "code", [FW_KIND_CATEGORY] = "category",
        [FW_KIND_TEXT] = "text",      [FW_KIND_TIME] = "time", [FW_KIND_MAP] = "map",
        [FW_KIND_IGNORED] = "ignore",
    };
    return names[kind];
}

static fw_kind kind_of_type(fw_type type)
{
    if (fw_type_is_nested(type)) {
        return FW_KIND_MAP;
    }
    if (fw_type_is_string(type)) {
        return FW_KIND_TEXT;
    }
    if (fw_type_is_number(type)) {
        return FW_KIND_NUMBER;
    }
    return type == FW_TIMESTAMP ? FW_KIND_TIME : FW_KIND_CATEGORY;
}

fw_field fw_field_of_type(const fw_column *column)
{
    return (fw_field){.kind = kind_of_type(column->type),
                      .seed = fw_hash_text(fw_text_of(fw_column_name(column)), 0),
                      .date_order = FW_ORDER_UNKNOWN,
                      .spread = 1};
}
