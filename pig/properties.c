#include "pig/properties.h"

#include "udf/pig/time_zone.h"

#include <stdlib.h>
#include <time.h>

/* A datetime holds an offset and no zone, so it could not follow the changes to summer time. */
static void set_default_zone(fw_script *script, const char *name)
{
    enum { SECONDS_A_MONTH = 30 * 86400 };
    int offsets[12];
    for (size_t month = 0; month < FW_COUNT(offsets); month++) {
        if (!fw_time_zone_offset(fw_text_of(name), time(nullptr) + (int64_t)month * SECONDS_A_MONTH,
                                 &offsets[month], script->error)) {
            fw_reject_as_reported(script);
        }
        if (offsets[month] != offsets[0]) {
            fw_reject(script,
                      "the default time zone cannot be %s, which has summer time; give an offset "
                      "such as +01:00",
                      name);
        }
    }
    script->properties.zone_offset = offsets[0];
}

void fw_apply_property(fw_script *script, const char *name, const char *value)
{
    if (strcmp(name, "pig.datetime.default.tz") == 0) {
        set_default_zone(script, value);
    } else if (strcmp(name, "pig.import.search.path") == 0) {
        script->properties.import_path = value;
    } else if (strcmp(name, "pig.store.schema.disambiguate") == 0) {
        script->properties.stores_short_names =
            fw_text_equal_folded(fw_text_of(value), FW_TEXT_LITERAL("false"));
    }
}

static bool holds_datetime(const fw_schema *type)
{
    bool found = type->kind == FW_KIND_DATETIME || (type->item && holds_datetime(type->item));
    for (size_t i = 0; i < type->fields.count; i++) {
        found |= holds_datetime(type->fields.items[i].type);
    }
    return found;
}

const fw_expr *fw_expr_in_default_zone(fw_script *script, const fw_expr *call)
{
    int offset = script->properties.zone_offset;
    fw_exprs operands = call->operands;
    bool makes_datetime = offset && holds_datetime(call->type) && operands.count < 3 &&
                          !fw_expr_calls(call, "(binary)");
    for (size_t i = 0; i < operands.count; i++) {
        makes_datetime &= !holds_datetime(operands.items[i]->type);
    }
    if (!makes_datetime) {
        return call;
    }
    if (call->type->kind != FW_KIND_DATETIME) {
        fw_reject(script, "with a default time zone other than UTC, a datetime within a tuple, a "
                          "bag, a map or JSON must be loaded as a chararray, and given to ToDate");
    }
    if (operands.count == 2 && fw_expr_calls(call, "ToDate")) {
        const char *zone = fw_format_text(script, "%c%02d:%02d", offset < 0 ? '-' : '+',
                                          abs(offset) / 60, abs(offset) % 60);
        return FW_CALL(script, "ToDate", operands.items[0], operands.items[1],
                       fw_expr_constant(script, FW_KIND_CHARARRAY, zone));
    }
    const fw_expr *minutes = fw_expr_long(script, offset);
    bool from_text = operands.count == 1 && !fw_schema_is_number(operands.items[0]->type);
    return from_text ? FW_CALL(script, "(zone)", call, minutes, operands.items[0])
                     : FW_CALL(script, "(zone)", call, minutes);
}
