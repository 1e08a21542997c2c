/* Parameters, which are filled in as text before anything is parsed [PreprocessorContext]. */
#pragma once

#include "pig/compiler.h"

/* `assignment` is "name=value". */
void fw_parameter_assign(fw_script *script, const char *assignment);
void fw_parameters_read(fw_script *script, const fw_passage *file);

/* Obeys %declare and %default, and fills in $name, but for the bodies of macros. `arguments` are
 * those of the macro that `raw` is the body of, and come before the script's parameters. */
const fw_passage *fw_parameters_apply(fw_script *script, const fw_passage *raw,
                                      fw_parameters arguments);

/* Fills in the parameters that have values, and leaves all else as it is. */
fw_text fw_parameters_fill(fw_script *script, const fw_passage *raw);

/* A file's text, which is copied, as a passage. */
const fw_passage *fw_passage_of(fw_script *script, const char *name, fw_text text);
