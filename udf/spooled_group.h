/* The state of an aggregate that needs all its group's rows at the end. They are spooled, within
 * one budget for all groups, and come back in an order that only their content decides. */
#pragma once

#include "udf/function.h"

typedef struct {
    fw_session *session;
    fw_buffer settings; /* what the call's other arguments say, which is the same for all rows */
    uint64_t rows;

    struct fw_shared_store *shared;
    struct fw_spool *spool;
    bool spent; /* its rows have moved on */
} fw_spooled_group;

/* Adds some of `rows`, a struct, to the group in *state. */
[[nodiscard]] bool fw_spooled_group_add(void **state, fw_session *session, fw_text settings,
                                        const fw_column *rows, size_t first, size_t count,
                                        fw_error *error);

/* Moves the rows to a new source. */
[[nodiscard]] fw_source *fw_spooled_group_finish(fw_spooled_group *group, fw_error *error);

/* Fails unless the settings are the group's. */
[[nodiscard]] bool fw_spooled_group_check(const fw_spooled_group *group, fw_text settings,
                                          fw_error *error);

/* For fw_aggregate. */
bool fw_spooled_group_merge(void **state, void *other, fw_error *error);
void fw_spooled_group_destroy(void *state);
