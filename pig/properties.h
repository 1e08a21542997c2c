/* The few of Pig's properties that change what a script means. The rest tune a cluster. */
#pragma once

#include "pig/expression.h"

void fw_apply_property(fw_script *script, const char *name, const char *value);

/* The call as pig.datetime.default.tz has it, if it makes datetimes out of other values. */
const fw_expr *fw_expr_in_default_zone(fw_script *script, const fw_expr *call);
