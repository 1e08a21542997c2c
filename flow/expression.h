/* The expressions of a job's condition, and of $(...) within a property. */
#pragma once

#include "core/buffer.h"

/* What a job asks of the jobs that it depends on. */
typedef enum {
    FW_ALL_SUCCESS,
    FW_ALL_DONE,
    FW_ALL_FAILED,
    FW_ONE_SUCCESS,
    FW_ONE_FAILED,
} fw_trigger;

typedef struct {
    void *context;
    /* Gives the value of ${job:name}, or nullptr if that job has not succeeded. */
    bool (*output)(void *context, fw_text job, fw_text name, const char **value, fw_error *error);
} fw_job_outputs;

typedef struct {
    fw_trigger trigger;
    bool holds; /* apart from the trigger, which counts as true */
} fw_condition;

[[nodiscard]] bool fw_condition_evaluate(const char *text, fw_job_outputs outputs,
                                         fw_condition *condition, fw_error *error);

/* Appends `text` with each $(...) that is constant arithmetic replaced by its value. The others,
 * such as a shell's $(date), stay as they are. */
[[nodiscard]] bool fw_fill_in_arithmetic(const char *text, fw_buffer *out, fw_error *error);
