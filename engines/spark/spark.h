/* Pig plans on Spark. Steps go as lines of JSON to a driver process, python/farrow/spark, which is
 * started by the first step that needs it. */
#pragma once

#include "pig/remote.h"
#include "pig/script.h"

#include <jansson.h>

extern const fw_sql_dialect fw_spark_dialect;

typedef struct {
    const char *master;  /* NULL for Spark's own setting */
    fw_words properties; /* each "name=value" */
    int64_t seed;
    bool only_checking;        /* so no driver is started for admitting a plan */
    const fw_monitor *monitor; /* can interrupt; may be NULL */
} fw_spark_settings;

[[nodiscard]] fw_remote_engine *fw_spark_open(const fw_spark_settings *settings, fw_error *error);

/* Calls a method of the Runner in python/farrow/spark/pig.py. Takes the argument, and gives an
 * object that the caller releases. */
[[nodiscard]] json_t *fw_spark_call(fw_remote_engine *engine, const char *method, json_t *argument,
                                    fw_error *error);

/* Waits for the driver to stop. Accepts NULL. */
void fw_spark_close(fw_remote_engine *engine);
