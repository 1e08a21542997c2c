/* A loader's rows after a scan's program, as a stream or a source. */
#pragma once

#include "pig/plan.h"

#include <stdatomic.h>

/* It must outlive what is opened from it. */
typedef struct {
    fw_plan_scan scan;
    const fw_column *names; /* a shape like the outputs', or NULL where names do not matter */
    fw_session *session;
    _Atomic uint64_t *rows_read; /* before the program drops any; UINT64_MAX if not known */
} fw_reading;

[[nodiscard]] fw_stream *fw_reading_stream(const fw_reading *reading, fw_error *error);

typedef bool fw_source_user(void *context, const fw_source *source, fw_error *error);

/* Hands `use` a source. Warnings are counted once a row, however often that is read. */
[[nodiscard]] bool fw_reading_as_source(const fw_reading *reading, fw_source_user *use,
                                        void *context, fw_error *error);
