/* Statements that have an effect wait in a batch, so that they can share their work. The batch
 * becomes steps when the script ends, or before a command that may change what a LOAD would read.
 */
#pragma once

#include "pig/relation.h"

typedef struct fw_sink {
    fw_step step;          /* all but its SQL */
    fw_relation *relation; /* or nullptr */
    fw_place place;
    const fw_schema *row; /* of a STORE, with the names that it writes */
} fw_sink;

fw_sink *fw_schedule(fw_script *script, fw_step step, fw_relation *relation);
void fw_schedule_print(fw_script *script, const char *text);
void fw_schedule_close_batch(fw_script *script);

/* The SQL that a DUMP of the relation would run. */
const char *fw_relation_explain(fw_script *script, fw_relation *relation);

/* ---- store.c ---- */

void fw_schedule_store(fw_script *script, fw_relation *relation, const char *path,
                       fw_callee storer);

/* The schema that an earlier STORE will have left at `path` for a LOAD to find, or nullptr. */
const fw_schema *fw_stored_schema(fw_script *script, const char *path);

/* Whether an earlier STORE writes `path`, so that whatever is there now says nothing. */
bool fw_is_stored(const fw_script *script, const char *path);
