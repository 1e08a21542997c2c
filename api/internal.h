/* What the files of api/ share: the public types, and their counterparts in the toolkit. */
#pragma once

#include "core/rows.h"
#include "learners/model.h"

#include <farrow.h>

struct farrow_batch {
    fw_column rows; /* a struct */
};

/* A farrow_model is an fw_model under its public name. */
static inline const fw_model *fw_api_model(const farrow_model *model)
{
    return (const fw_model *)model;
}

static inline fw_monitor fw_api_monitor(const farrow_progress *progress)
{
    return progress ? (fw_monitor){progress->report, progress->context} : (fw_monitor){};
}

static inline fw_text fw_api_options(const char *options)
{
    return fw_text_of(options ? options : "");
}

static inline fw_column fw_api_borrow_numbers(fw_type type, const void *values, size_t count)
{
    return (fw_column){.type = type,
                       .length = count,
                       .values = fw_buffer_borrow(values, count * fw_type_width(type))};
}

/* Returns `ok`, and if it is false gives the caller the failure. */
bool fw_api_report(bool ok, const fw_error *failure, farrow_error *error);

/* Returns `object`, and if it is nullptr gives the caller the failure. */
void *fw_api_deliver(void *object, const fw_error *failure, farrow_error *error);

/* What a scorer reads: a lone column that has no name, or else the struct of all of them. */
const fw_column *fw_api_input(const farrow_batch *batch);
