/* When a flow runs: its periods, which are hours or days of UTC, and the flows that it follows. */
#pragma once

#include "flow/history.h"
#include "flow/project.h"

typedef struct {
    int64_t length;    /* of a period, in seconds; 0 where the flow does not recur */
    int64_t first;     /* the start of the first period; -1 where it is not given */
    int64_t due_end;   /* periods that end at or before this are due */
    const char *after; /* "flow" or "../project:flow", with commas between; or nullptr */
    bool in_order;     /* a period waits for the one before it */
    double retries;    /* of the whole flow */
    bool retries_afresh;
} fw_schedule;

[[nodiscard]] bool fw_schedule_read(const fw_flow *flow, json_t *parameters, fw_arena *arena,
                                    fw_schedule *schedule, fw_error *error);

/* The seconds that "2025-03-01" or "2025-03-01T14" covers. */
[[nodiscard]] bool fw_parse_period(const char *text, int64_t *start, int64_t *end, fw_error *error);

/* The reverse, or nullptr where the length is 0. */
enum { FW_PERIOD_NAME_SIZE = 32 };
const char *fw_period_name(int64_t start, int64_t length, char room[FW_PERIOD_NAME_SIZE]);

/* Whether the flow's latest runs have succeeded for every period that overlaps start .. end; or,
 * where both are 0, whether its latest run with no period has. */
[[nodiscard]] bool fw_flow_is_done(fw_history *history, fw_text flow, int64_t start, int64_t end,
                                   bool *done, fw_error *error);
