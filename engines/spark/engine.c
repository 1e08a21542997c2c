/* The runner's calls, as requests to the driver. */
#include "core/memory.h"
#include "engines/spark/channel.h"
#include "engines/spark/plan_json.h"
#include "engines/spark/spark.h"

typedef struct {
    fw_remote_engine base;
    fw_spark_settings settings;
    fw_channel channel;
} spark_engine;

static bool discard(json_t *reply)
{
    json_decref(reply);
    return reply != nullptr;
}

static bool start(spark_engine *engine, fw_error *error)
{
    const fw_spark_settings *settings = &engine->settings;
    return fw_channel_start(&engine->channel, error) &&
           discard(fw_channel_ask(&engine->channel,
                                  json_pack("{ss? so sI}", "master", settings->master, "properties",
                                            fw_json_of_words(settings->properties), "seed",
                                            (json_int_t)settings->seed),
                                  error));
}

json_t *fw_spark_call(fw_remote_engine *engine, const char *method, json_t *argument,
                      fw_error *error)
{
    spark_engine *spark = (spark_engine *)engine;
    if (!spark->channel.process && !start(spark, error)) {
        json_decref(argument);
        return nullptr;
    }
    return fw_channel_ask(&spark->channel, json_pack("[so]", method, argument), error);
}

/* What the plan itself shows that Spark cannot do. The driver then asks Spark about the rest. */
static bool check_step(const fw_step *step, fw_error *error)
{
    if (step->in_scratch && step->store) {
        return fw_fail(error, FW_BAD_INPUT,
                       "%s: STREAM cannot run on Spark; run this part with -x local", step->place);
    }
    const char *store = step->store ? step->store->pig_name : "";
    if (strcmp(store, "BinStorage") == 0) { /* Spark is handed lines */
        return fw_fail(error, FW_BAD_INPUT,
                       "%s: %s cannot write on Spark; use ParquetStorer, JsonStorage or PigStorage",
                       step->place, store);
    }
    return true;
}

static bool admit(fw_remote_engine *base, const fw_plan *plan, size_t first, fw_error *error)
{
    bool ok = true;
    for (size_t i = first; ok && i < plan->steps.count; i++) {
        ok = check_step(&plan->steps.items[i], error);
    }
    for (size_t i = first; ok && i < plan->steps.count; i++) {
        const fw_step *step = &plan->steps.items[i];
        bool has_bearing = step->sql || step->kind == FW_STEP_SET;
        if (has_bearing && !((spark_engine *)base)->settings.only_checking) {
            ok = discard(fw_spark_call(base, "admit", fw_json_of_step(plan, step), error)) ||
                 fw_fail_within(error, "%s", step->place);
        }
    }
    return ok;
}

static bool check_output(fw_remote_engine *base, const fw_step *step, fw_error *error)
{
    return step->in_scratch ||
           discard(
               fw_spark_call(base, "check_output", fw_json_of_step(&(fw_plan){}, step), error)) ||
           fw_fail_within(error, "%s", step->place);
}

static bool perform(fw_remote_engine *base, const fw_plan *plan, const fw_step *step,
                    fw_store_outcome *outcome, fw_session *session, fw_error *error)
{
    json_t *reply = fw_spark_call(base, "perform", fw_json_of_step(plan, step), error);
    const char *notes = json_string_value(json_object_get(reply, "notes"));
    outcome->rows = (uint64_t)json_integer_value(json_object_get(reply, "rows"));
    fw_buffer_append_string(&outcome->notes, notes ? notes : "");
    json_t *warnings = json_object_get(reply, "warnings");
    for (void *at = json_object_iter(warnings); at; at = json_object_iter_next(warnings, at)) {
        fw_session_count(session, json_object_iter_key(at),
                         (uint64_t)json_integer_value(json_object_iter_value(at)));
    }
    return discard(reply);
}

static bool describe_parquet(fw_remote_engine *base, const fw_plan_scan *scan, fw_column *shape,
                             fw_error *error)
{
    json_t *reply = fw_spark_call(base, "describe_parquet", fw_json_of_words(scan->paths), error);
    bool ok = reply && fw_shape_of_json(json_object_get(reply, "shape"), shape, error);
    json_decref(reply);
    return ok;
}

fw_remote_engine *fw_spark_open(const fw_spark_settings *settings, fw_error *error)
{
    spark_engine *engine = fw_allocate(1, sizeof *engine, error);
    if (!engine) {
        return nullptr;
    }
    *engine = (spark_engine){.base = {admit, check_output, perform, describe_parquet},
                             .settings = *settings,
                             .channel.monitor = settings->monitor};
    return &engine->base;
}

void fw_spark_close(fw_remote_engine *engine)
{
    if (engine) {
        fw_channel_close(&((spark_engine *)engine)->channel);
        free(engine);
    }
}
