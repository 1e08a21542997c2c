/* What load.c and load_formats.c share. */
#pragma once

#include "pig/relation.h"

/* One LOAD on its way. */
typedef struct {
    fw_script *script;
    fw_plan_scan *scan;
    fw_words arguments;
    const fw_schema *declared; /* or nullptr */
} fw_loading;

void fw_load_set_option(fw_loading *load, fw_text name, const char *value);

/* Sets the scan's shape to what its loader yields. */
void fw_load_ask_shape(fw_loading *load);

/* The scan, and its row as a tuple. */
fw_relation *fw_load_scan(fw_loading *load, const fw_expr **row);

/* Applies the AS clause, which pads a short row with nulls and cuts a long one. */
fw_relation *fw_load_declare(fw_loading *load, fw_relation *scan, const fw_expr *row);

/* All of that, for the scan's row of the loaders' table. */
fw_relation *fw_load_by_table(fw_loading *load);

/* nullptr unless the wanted name is one of load_formats.c's. */
fw_relation *fw_load_composed(fw_loading *load, fw_suggestion *name);
