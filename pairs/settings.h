/* What a user can say about scoring pairs. Zero or nullptr leaves the choice to farrow. */
#pragma once

#include "core/options.h"

#include <stdint.h>

typedef enum {
    FW_PLAN_AUTO,
    FW_PLAN_GRID,    /* the 2D hash-partitioned join */
    FW_PLAN_JOIN,    /* the engine joins the three tables, and the wide rows are scored */
    FW_PLAN_PARTIAL, /* each table is scored alone, and the margins are joined and added */
} fw_pair_plan;

extern const char *const fw_pair_plan_names[]; /* by fw_pair_plan, then nullptr */

typedef struct {
    const char *on; /* "viewer,entity", or "viewer=id,entity=id" where the tables' names differ */
    const char *times; /* the path of a second model */
    const char *dot;   /* "affinity=taste:topic,..." */
    int64_t top;
    fw_pair_plan plan;
    const char *grid; /* "4x2" */
    const char *keep_cells;
    int64_t memory_limit;
    int64_t threads;
} fw_pair_settings;

extern const fw_option fw_pair_options[];
