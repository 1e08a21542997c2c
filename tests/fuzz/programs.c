/* Model files, Pig Latin and flow files. Scripts and flows are only read, never run. */
#include "core/hash.h"
#include "core/wire.h"
#include "flow/project.h"
#include "learners/scorer.h"
#include "pig/script.h"
#include "tests/fuzz/fuzz.h"

#include <sys/stat.h>

/* Scores a row that has `value` in each of the model's columns. */
static void score(const fw_model *model, const char *value)
{
    fw_error error;
    fw_column row = {.type = FW_STRUCT, .length = 1};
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
    fw_scorer_destroy(scorer);
    fw_column_free(&row);
}

/* The checksum is put right, as it would otherwise stop every change at the door. */
void fuzz_model(fw_text input)
{
    fw_buffer bytes = {0};
    fw_buffer_append_text(&bytes, input);
    if (input.size >= sizeof(uint64_t) && input.data[0] != '{' &&
        input.data[0] != 's') { /* not XGBoost's or LIBLINEAR's */
        bytes.size -= sizeof(uint64_t);
        fw_put_u64(&bytes, fw_hash_text(fw_buffer_text(&bytes), 0));
    }
    fw_error error;
    fw_model *model = fw_model_decode(fw_buffer_text(&bytes), &error);
    if (model) {
        score(model, "1.5");
        score(model, "a fine film");
        fw_model_destroy(model);
    }
    fw_buffer_free(&bytes);
}

void fuzz_pig(fw_text input)
{
    fw_error error;
    fw_buffer text = without_paths(input);
    fw_script *script =
        fw_script_create(&(fw_script_settings){.dialect = &fw_duckdb_dialect}, &error);
    require(script);
    fw_text substituted;
    fw_script_is_complete(fw_buffer_text(&text));
    require((fw_script_substitute(script, "input", fw_buffer_text(&text), &substituted, &error) &&
             fw_script_compile(script, "input", substituted, &error)) ||
            error.message[0]);
    fw_script_destroy(script);
    fw_buffer_free(&text);
}

/* The input is a .flow file, or two .job files and a .properties file with '|' between them. */
void fuzz_flow(fw_text input)
{
    static const char *const job_files[] = {"jobs/a.job", "jobs/b.job", "jobs/all.properties"};
    bool is_yaml = take_choice(&input) & 1;
    const char *folder = is_yaml ? "yaml" : "jobs";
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
    fw_project project = {0};
    require(fw_project_load(&project, folder, &error) || error.message[0]);
    fw_project_free(&project);
}
