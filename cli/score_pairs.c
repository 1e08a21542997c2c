/* farrow score-pairs */
#include "cli/command.h"
#include "cli/output.h"
#include "cli/print.h"
#include "core/printable.h"
#include "engines/duckdb/input.h"
#include "engines/duckdb/pairs.h"
#include "engines/spark/spark.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct {
    char *tables[FW_PAIR_TABLES];
    const char *output;
    int on_spark;
    const char *master;
} request;

static const fw_option request_options[] = {
    {"pairs", FW_OPTION_TEXT, offsetof(request, tables[FW_PAIRS]), "DATA",
     .help = "the candidates: both keys, and features of the pair"},
    {"viewers", FW_OPTION_TEXT, offsetof(request, tables[FW_VIEWERS]), "DATA",
     .help = "a key and features, one row for each viewer"},
    {"entities", FW_OPTION_TEXT, offsetof(request, tables[FW_ENTITIES]), "DATA",
     .help = "a key and features, one row for each entity"},
    {"output", FW_OPTION_TEXT, offsetof(request, output), "FILE",
     "where the scores go: Parquet, unless it ends in .csv or .tsv", .letter = 'o'},
    {"exectype", FW_OPTION_CHOICE, offsetof(request, on_spark), "ENGINE",
     "where to run; on Spark the tables are Parquet, and the output is a new folder",
     .choices = (const char *const[]){"local", "spark", nullptr}, .letter = 'x'},
    {"master", FW_OPTION_TEXT, offsetof(request, master), "URL",
     .help = "Spark's master; by default, its own setting"},
    {},
};

static bool is_parquet(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : nullptr;
    char magic[4];
    bool matches =
        file && fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "PAR1", 4) == 0;
    if (file) {
        fclose(file);
    }
    return matches;
}

static bool stage_table(fw_engine *engine, fw_pair_table table, char *path, fw_pairs_input *input,
                        fw_arena *arena, fw_error *error)
{
    fw_input_report report = {};
    fw_input_settings settings = {.header = FW_HEADER_YES, .threads = 1, .report = &report};
    fw_stream *stream = fw_input_open_stream(&path, 1, &settings, error);
    bool ok = stream && fw_pairs_stage(engine, table, stream, input, arena, error);
    fw_stream_destroy(stream);
    fw_print_input_report(&report);
    return ok;
}

static bool find_table(fw_engine *engine, fw_pair_table table, char *path, fw_buffer *files,
                       fw_pairs_input *input, fw_arena *arena, fw_error *error)
{
    return fw_pairs_find_files(path, files, input, arena, error) &&
           (is_parquet(input->files[0]) || stage_table(engine, table, path, input, arena, error));
}

static void report(const char *plan, uint64_t shuffled_bytes, fw_pair_counts counts,
                   const char *output)
{
    fw_terminal_clear();
    fprintf(stderr, "plan: %s\n", plan);
    if (shuffled_bytes > 0) {
        fprintf(stderr, "shuffled: %" PRIu64 " bytes\n", shuffled_bytes);
    }
    fw_buffer path = {};
    fw_append_printable(&path, fw_text_of(output));
    fprintf(stderr, "scored %" PRIu64 " pairs into %s\n", counts.pairs, fw_buffer_string(&path));
    fw_buffer_free(&path);
    if (counts.without_viewer + counts.without_entity > 0) {
        fprintf(stderr,
                "%" PRIu64 " pairs had no viewer row and %" PRIu64
                " had no entity row; those features were missing\n",
                counts.without_viewer, counts.without_entity);
    }
}

static bool score_here(char *model, const request *given, const fw_pair_settings *settings,
                       fw_arena *arena, fw_error *error)
{
    char *inputs[] = {given->tables[FW_PAIRS], given->tables[FW_VIEWERS],
                      given->tables[FW_ENTITIES], model, (char *)settings->times};
    fw_text output = fw_text_of(given->output);
    const char *format = fw_text_ends_with(output, ".csv")   ? "csv"
                         : fw_text_ends_with(output, ".tsv") ? "tsv"
                                                             : "parquet";
    if (!fw_check_output(inputs, FW_COUNT(inputs) - !settings->times, given->output, format,
                         error)) {
        return false;
    }
    fw_pairs_job job = {model, settings, .output = given->output, .monitor = fw_terminal_monitor()};
    fw_engine *engine = fw_pairs_open_engine(settings, job.monitor, error);
    fw_buffer files[FW_PAIR_TABLES] = {}, plan = {};
    bool ok = engine != nullptr;
    for (fw_pair_table table = 0; ok && table < FW_PAIR_TABLES; table++) {
        ok = find_table(engine, table, given->tables[table], &files[table], &job.inputs[table],
                        arena, error);
    }
    fw_pairs_outcome outcome;
    ok = ok && fw_pairs_run(engine, &job, &outcome, error);
    if (ok) {
        fw_pair_strategy_describe(&outcome.strategy, &plan);
        report(fw_buffer_string(&plan), outcome.shuffled_bytes, outcome.counts, given->output);
    }
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        fw_buffer_free(&files[table]);
    }
    fw_buffer_free(&plan);
    fw_engine_close(engine);
    return ok;
}

static json_t *integer_if_set(int64_t value) { return value ? json_integer(value) : json_null(); }

static uint64_t count_in(const json_t *answer, const char *name)
{
    return (uint64_t)json_integer_value(json_object_get(answer, name));
}

static bool score_on_spark(const char *model, const request *given,
                           const fw_pair_settings *settings, fw_error *error)
{
    fw_remote_engine *spark =
        fw_spark_open(&(fw_spark_settings){given->master, .monitor = fw_terminal_monitor()}, error);
    if (!spark) {
        return false;
    }
    json_t *keywords = json_pack(
        "{ss ss ss ss ss ss? ss? ss? ss? ss? ss so so}", "model", model, "pairs",
        given->tables[FW_PAIRS], "viewers", given->tables[FW_VIEWERS], "entities",
        given->tables[FW_ENTITIES], "output", given->output, "on", settings->on, "times",
        settings->times, "dot", settings->dot, "grid", settings->grid, "keep_cells",
        settings->keep_cells, "plan", fw_pair_plan_names[settings->plan], "top",
        integer_if_set(settings->top), "memory_limit", integer_if_set(settings->memory_limit));
    json_t *answer = fw_spark_call(spark, "score_pairs", keywords, error);
    bool ok = answer != nullptr;
    if (ok) {
        fw_pair_counts counts = {count_in(answer, "pairs"), count_in(answer, "without_viewer"),
                                 count_in(answer, "without_entity")};
        report(json_string_value(json_object_get(answer, "plan")),
               count_in(answer, "intermediate_bytes"), counts, given->output);
    }
    json_decref(answer);
    fw_spark_close(spark);
    return ok;
}

static bool check_request(const request *given, fw_error *error)
{
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        if (!given->tables[table]) {
            return fw_fail(error, FW_BAD_USAGE, "--%s is needed", fw_pair_table_names[table]);
        }
    }
    if (!given->output || strcmp(given->output, "-") == 0) {
        return fw_fail(error, FW_BAD_USAGE, "name a file for the scores, as in -o scores.parquet");
    }
    return given->on_spark
               ? fw_check_output_name(given->output, "parquet", error)
               : !given->master || fw_fail(error, FW_BAD_USAGE, "--master needs -x spark");
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    request given = {};
    fw_pair_settings settings = {};
    if (!fw_parse_arguments(invocation, (void *[]){&given, &settings}, 1, 1, error) ||
        !check_request(&given, error)) {
        return false;
    }
    char *model = invocation->words[0];
    return given.on_spark ? score_on_spark(model, &given, &settings, error)
                          : score_here(model, &given, &settings, &invocation->arena, error);
}

const fw_command fw_score_pairs_command = {
    .name = "score-pairs",
    .usage =
        "MODEL --pairs P --viewers V --entities E --on VIEWER_KEY,ENTITY_KEY -o FILE [options]",
    .summary = "score pairs of a viewer and an entity, without storing the joined rows",
    .details =
        "Each of the model's inputs is found by name in one of the three tables. The result has\n"
        "the two keys and `score`. A pair with no viewer or entity row is scored with those\n"
        "features missing.\n\n"
        "Example:\n"
        "  farrow score-pairs follow.model --pairs candidates.parquet \\\n"
        "      --viewers members.parquet --entities pages.parquet \\\n"
        "      --on member,page --top 10 -o lists.parquet\n",
    .options = {request_options, fw_pair_options},
    .run = run,
};
