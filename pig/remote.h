/* An engine in another process. The runner still walks the plan, decides what a failure means and
 * reports; the engine performs each step that touches data or files. */
#pragma once

#include "pig/plan.h"

typedef struct fw_remote_engine fw_remote_engine;
struct fw_remote_engine {
    /* Fails if any step from `first` on cannot run there. No job has started by then. */
    bool (*admit)(fw_remote_engine *engine, const fw_plan *plan, size_t first, fw_error *error);
    /* Fails if the output of a STORE exists. */
    bool (*check_output)(fw_remote_engine *engine, const fw_step *step, fw_error *error);
    /* Warnings are counted in `session`. */
    bool (*perform)(fw_remote_engine *engine, const fw_plan *plan, const fw_step *step,
                    fw_store_outcome *outcome, fw_session *session, fw_error *error);
    bool (*describe_parquet)(fw_remote_engine *engine, const fw_plan_scan *scan, fw_column *shape,
                             fw_error *error);
};
