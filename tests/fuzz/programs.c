/* Model files, Pig Latin and flow files. Scripts and flows are only read, never run. */
#include "core/hash.h"
#include "core/wire.h"
#include "engines/spark/spark.h"
#include "flow/graph.h"
#include "flow/schedule.h"
#include "learners/explain.h"
#include "learners/linear/liblinear.h"
#include "learners/scorer.h"
#include "pig/script.h"
#include "tests/fuzz/fuzz.h"

#include <sys/stat.h>

/* Scores and explains a row that has `value` in each of the model's columns. */
static void score(const fw_model *model, const char *value)
{
    fw_error error;
    fw_column row = {.type = FW_STRUCT, .length = 1}, explanations = {};
    for (size_t i = 0; i < model->inputs.count; i++) {
        const char *name = fw_dictionary_text(&model->inputs, i).data;
        fw_column *column = fw_column_add_child(&row, FW_TEXT, name, &error);
        require(column);
        fw_column_append_text(column, fw_text_of(value));
    }
    fw_predictions predictions;
    fw_scorer *scorer = fw_scorer_create(model, FW_COMBINE_DEFAULT, &error);
    if (scorer && fw_scorer_run(scorer, &row, 0, 1, &predictions, &error)) {
        require(predictions.labels[0] < (int32_t)model->classes.count);
    }
    require(fw_column_init_from(&explanations, FW_EXPLANATION_TYPE, &error));
    require(fw_explain(model, &row, 0, 1, 3, &explanations, &error) || error.message[0]);
    fw_scorer_destroy(scorer);
    fw_column_free(&explanations);
    fw_column_free(&row);
}

/* What `inspect`, `export` and `merge` do. What farrow writes, it must be able to read. */
static void convert(const fw_model *model)
{
    fw_error error;
    fw_column weights = {};
    fw_buffer exported = {}, encoded = {};
    require(fw_column_init_from(&weights, FW_WEIGHTS_TYPE, &error));
    require(fw_list_weights(model, true, &weights, &error) || error.message[0]);
    require(fw_liblinear_export(model, &exported, &error) || error.message[0]);
    fw_model *merged =
        fw_model_merge((const fw_model *[]){model, model}, 2, model->combine, &error);
    require(fw_model_encode(merged ? merged : model, &encoded, &error));
    fw_model *again = fw_model_decode(fw_buffer_text(&encoded), &error);
    require(again);
    fw_model_destroy(again);
    fw_model_destroy(merged);
    fw_buffer_free(&encoded);
    fw_buffer_free(&exported);
    fw_column_free(&weights);
}

/* The checksum is put right, as it would otherwise stop every change at the door. */
void fuzz_model(fw_text input)
{
    enum { QUICK_FOOTPRINT = 1 << 18 };
    fw_buffer bytes = {};
    fw_buffer_append_text(&bytes, input);
    if (input.size >= sizeof(uint64_t) && fw_text_starts_with(input, "\x89")) {
        bytes.size -= sizeof(uint64_t);
        fw_put_u64(&bytes, fw_hash_text(fw_buffer_text(&bytes), 0));
    }
    fw_error error;
    fw_model *model = fw_model_decode(fw_buffer_text(&bytes), &error);
    if (model && fw_model_footprint(model) < QUICK_FOOTPRINT) {
        score(model, "1.5");
        score(model, "a fine film");
        convert(model);
    }
    fw_model_destroy(model);
    fw_buffer_free(&bytes);
}

/* The input's size chooses the settings, so that a script needs no byte before it. */
void fuzz_pig(fw_text input)
{
    fw_error error;
    fw_buffer text = without_paths(input);
    fw_script_settings settings = {
        .dialect = input.size & 1 ? &fw_spark_dialect : &fw_duckdb_dialect,
        .memory = input.size & 2 ? 1 << 28 : 0,
        .direct = !(input.size & 1),
    };
    fw_script *script = fw_script_create(&settings, &error);
    require(script);
    fw_text substituted;
    fw_script_is_complete(fw_buffer_text(&text));
    require((fw_script_substitute(script, "input", fw_buffer_text(&text), &substituted, &error) &&
             fw_script_compile(script, "input", substituted, &error)) ||
            error.message[0]);
    fw_script_destroy(script);
    fw_buffer_free(&text);
}

/* Does what a run does before it starts a process. */
static void plan_jobs(const fw_project *project, const fw_flow *flow)
{
    fw_error error;
    fw_graph graph;
    fw_schedule schedule;
    fw_run run = {.uuid = "", .parameters = json_object()};
    bool ok = fw_graph_make(&graph, project, flow, &run, &error) &&
              fw_schedule_read(flow, run.parameters, &graph.arena, &schedule, &error);
    for (fw_node *node = graph.nodes; ok && node < graph.nodes + graph.count; node++) {
        ok = fw_node_gather(&graph, node, &error);
        if (ok && fw_job_has_work(node->job)) {
            fw_job_plan plan = fw_node_plan(&graph, node, "farrow", "workspace", &graph.arena);
            plan.resolver.stand_in = "1";
            require(fw_job_plan_make(&plan, &error) || error.message[0]);
            fw_job_plan_free(&plan);
        }
    }
    fw_graph_free(&graph);
    json_decref(run.parameters);
}

/* The input is a .flow file, or two .job files and a .properties file with '|' between them. */
void fuzz_flow(fw_text input)
{
    static const char *const job_files[] = {"jobs/a.job", "jobs/b.job", "jobs/all.properties"};
    bool is_yaml = take_choice(&input) & 1;
    const char *folder = is_yaml ? "yaml" : "jobs";
    fw_buffer text = without_paths(input);
    input = fw_buffer_text(&text);
    mkdir(folder, 0700);
    if (is_yaml) {
        write_input("yaml/all.project", FW_TEXT_LITERAL("azkaban-flow-version: 2.0\n"));
        write_input("yaml/a.flow", input);
    }
    for (size_t i = 0; !is_yaml && i < FW_COUNT(job_files); i++) {
        fw_text part = FW_TEXT_LITERAL("");
        fw_text_next_item(&input, '|', &part);
        write_input(job_files[i], part);
    }
    fw_error error;
    fw_project project = {};
    bool ok = fw_project_load(&project, folder, &error);
    for (size_t i = 0; ok && i < fw_project_flow_count(&project); i++) {
        plan_jobs(&project, fw_project_flow(&project, i));
    }
    fw_project_free(&project);
    fw_buffer_free(&text);
}
