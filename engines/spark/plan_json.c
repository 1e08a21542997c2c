#include "engines/spark/plan_json.h"

#include "learners/recipe.h"

#include <dlfcn.h>

/* Takes both, and gives NULL if either is. */
static json_t *append(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return nullptr;
    }
    return list;
}

json_t *fw_json_of_words(fw_words words)
{
    json_t *list = json_array();
    for (size_t i = 0; i < words.count; i++) {
        list = append(list, json_string(words.items[i]));
    }
    return list;
}

/* [name, fw_type, children] */
static json_t *json_of_shape(const fw_column *shape)
{
    if (!shape) {
        return json_null();
    }
    json_t *children = json_array();
    for (size_t i = 0; i < shape->child_count; i++) {
        children = append(children, json_of_shape(&shape->children[i]));
    }
    return json_pack("[sio]", fw_column_name(shape), (int)shape->type, children);
}

bool fw_shape_of_json(const json_t *json, fw_column *shape, fw_error *error)
{
    const char *name = json_string_value(json_array_get(json, 0));
    const json_t *children = json_array_get(json, 2);
    bool ok = fw_column_init(shape, (fw_type)json_integer_value(json_array_get(json, 1)),
                             name && *name ? name : nullptr, error);
    for (size_t i = 0; ok && i < json_array_size(children); i++) {
        fw_column *child = fw_column_add_child(shape, FW_NULL, nullptr, error);
        ok = child && fw_shape_of_json(json_array_get(children, i), child, error);
    }
    return ok;
}

json_t *fw_json_of_scan(const fw_plan_scan *scan)
{
    static const char *const formats[] = {
        [FW_SCAN_LOADER] = "loader", [FW_SCAN_CSV] = "csv", [FW_SCAN_PARQUET] = "parquet"};
    json_t *wanted = json_array();
    for (size_t i = 0; scan->wanted && i < scan->shape->child_count; i++) {
        wanted = append(wanted, json_boolean(scan->wanted[i]));
    }
    return json_pack(
        "{ss? ss ss ss? sb so so so so so sb ss? sb sb}", "name", scan->name, "place", scan->place,
        "format", formats[scan->format], "loader", scan->loader ? scan->loader->name : nullptr,
        "binary", scan->loader && scan->loader->binary, "options", fw_json_of_words(scan->options),
        "paths", fw_json_of_words(scan->paths), "shape", json_of_shape(scan->shape), "declared",
        json_of_shape(scan->settings.declared), "wanted", wanted, "with_identity",
        scan->with_identity, "delimiter", scan->settings.delimiter, "header",
        scan->settings.header == FW_HEADER_YES, "in_scratch", scan->in_scratch);
}

/* A row of the table goes by its number. A plug-in's goes by its library, name and arguments. */
static json_t *json_of_function(const fw_function *function)
{
    fw_function_cursor cursor = {};
    json_int_t number = 0;
    for (const fw_function *row; (row = fw_function_next(&cursor)); number++) {
        if (row == function) {
            return json_integer(number);
        }
    }
    Dl_info plugin = {};
    dladdr(function->detail, &plugin);
    fw_words arguments = {(const char **)function->arguments, fw_function_arity(function)};
    return json_pack("[sso]", plugin.dli_fname, function->sql_name, fw_json_of_words(arguments));
}

static bool calls(const char *sql, const char *name)
{
    for (const char *at = sql; at && (at = strstr(at, name)); at++) {
        if (at[strlen(name)] == '(') {
            return true;
        }
    }
    return false;
}

static json_t *json_of_kernels(const fw_plan *plan, const char *sql)
{
    json_t *list = json_array();
    for (size_t i = 0; i < plan->kernels.count; i++) {
        const fw_plan_kernel *kernel = plan->kernels.items[i];
        if (calls(sql, kernel->name)) {
            list = append(list,
                          json_pack("{ss ss so sb so}", "name", kernel->name, "place",
                                    kernel->place, "function", json_of_function(kernel->function),
                                    "reads_path", kernel->function->reads_path, "result",
                                    json_of_shape(kernel->result)));
        }
    }
    return list;
}

/* What the driver must know of a builder's options, which the compiler has checked. */
static json_t *json_of_training(const fw_step *step)
{
    if (!step->store || !step->store->builds_model) {
        return json_null();
    }
    fw_error error;
    fw_recipe recipe = fw_recipe_default();
    const fw_train_settings *settings = &recipe.settings;
    recipe.settings.ensemble = (int64_t)step->parallel;
    bool ok = true;
    for (size_t i = 0; ok && i < step->words.count; i++) {
        ok = fw_recipe_parse(&recipe, fw_text_of(step->words.items[i]), &error);
    }
    const char *combine = settings->combine ? fw_combine_names[settings->combine] : nullptr;
    json_t *json = json_pack(
        "{sI ss? sI sb sI ss? ss?}", "ensemble", (json_int_t)settings->ensemble, "combine", combine,
        "passes", (json_int_t)settings->passes, "bagging", settings->bagging, "seed",
        (json_int_t)settings->seed, "label", settings->label, "initial", recipe.initial);
    fw_recipe_free(&recipe);
    return json;
}

json_t *fw_json_of_step(const fw_plan *plan, const fw_step *step)
{
    static const char *const kinds[] = {[FW_STEP_SQL] = "sql",     [FW_STEP_STORE] = "store",
                                        [FW_STEP_DUMP] = "dump",   [FW_STEP_PRINT] = "print",
                                        [FW_STEP_SHELL] = "shell", [FW_STEP_COMMAND] = "command",
                                        [FW_STEP_SET] = "set",     [FW_STEP_PAIRS] = "pairs"};
    json_t *scans = json_array();
    for (size_t i = 0; i < step->scans.count; i++) {
        scans = append(scans, fw_json_of_scan(step->scans.items[i]));
    }
    fw_store_job job = fw_step_job(step);
    return json_pack(
        "{ss ss ss? so so so so so ss? ss? sb sb so sb ss?}", "kind", kinds[step->kind], "place",
        step->place, "sql", step->sql, "scans", scans, "kernels", json_of_kernels(plan, step->sql),
        "models", fw_json_of_words(step->models), "words", fw_json_of_words(step->words), "shape",
        json_of_shape(step->shape), "store", step->store ? step->store->pig_name : nullptr, "path",
        step->path, "overwrites",
        step->store && step->store->overwrites && step->store->overwrites(&job), "sorted",
        step->order == FW_ORDER_SORTED, "training", json_of_training(step), "in_scratch",
        step->in_scratch, "text", step->text);
}
