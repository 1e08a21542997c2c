/* farrow score-pairs */
#include "cli/command.h"
#include "cli/input.h"
#include "engines/duckdb/pairs.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct {
    char *tables[FW_PAIR_TABLES];
    const char *output;
} paths;

static const fw_option path_options[] = {
    {"pairs", FW_OPTION_TEXT, offsetof(paths, tables[FW_PAIRS]), "DATA",
     "the candidates: both keys, and features of the pair", .letter = 0},
    {"viewers", FW_OPTION_TEXT, offsetof(paths, tables[FW_VIEWERS]), "DATA",
     "a key and features, one row for each viewer", .letter = 0},
    {"entities", FW_OPTION_TEXT, offsetof(paths, tables[FW_ENTITIES]), "DATA",
     "a key and features, one row for each entity", .letter = 0},
    {"output", FW_OPTION_TEXT, offsetof(paths, output), "FILE",
     "where the scores go: Parquet, unless it ends in .csv or .tsv", .letter = 'o'},
    {0},
};

static bool is_parquet(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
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
    fw_input_settings settings = {.header = FW_HEADER_YES, .threads = 1};
    fw_stream *stream = fw_input_open_stream(&path, 1, &settings, error);
    bool ok = stream && fw_pairs_stage(engine, table, stream, input, arena, error);
    fw_stream_destroy(stream);
    return ok;
}

static bool find_table(fw_engine *engine, fw_pair_table table, char *path, fw_buffer *files,
                       fw_pairs_input *input, fw_arena *arena, fw_error *error)
{
    return fw_pairs_find_files(path, files, input, arena, error) &&
           (is_parquet(input->files[0]) || stage_table(engine, table, path, input, arena, error));
}

static void report(const fw_pairs_outcome *outcome, const char *output)
{
    fw_buffer plan = {0};
    fw_pair_strategy_describe(&outcome->strategy, &plan);
    fw_terminal_clear();
    fprintf(stderr, "plan: %s\n", fw_buffer_string(&plan));
    fw_buffer_free(&plan);
    if (outcome->shuffled_bytes > 0) {
        fprintf(stderr, "shuffled: %" PRIu64 " bytes\n", outcome->shuffled_bytes);
    }
    const fw_pair_counts *counts = &outcome->counts;
    fprintf(stderr, "scored %" PRIu64 " pairs, and wrote %" PRIu64 " to %s\n", counts->pairs,
            outcome->rows_written, output);
    if (counts->without_viewer + counts->without_entity > 0) {
        fprintf(stderr,
                "%" PRIu64 " pairs had no viewer row and %" PRIu64
                " had no entity row; those features were missing\n",
                counts->without_viewer, counts->without_entity);
    }
}

static bool check_paths(const paths *given, char *model, const char *times, fw_error *error)
{
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        if (!given->tables[table]) {
            return fw_fail(error, FW_BAD_USAGE, "--%s is needed", fw_pair_table_names[table]);
        }
    }
    if (!given->output || strcmp(given->output, "-") == 0) {
        return fw_fail(error, FW_BAD_USAGE, "name a file for the scores, as in -o scores.parquet");
    }
    return fw_input_check_output(given->tables, FW_PAIR_TABLES, given->output, error) &&
           fw_input_check_output((char *[]){model, (char *)times}, times ? 2 : 1, given->output,
                                 error);
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    paths given = {0};
    fw_pair_settings settings = {0};
    if (!fw_parse_arguments(invocation, (void *[]){&given, &settings}, 1, 1, error) ||
        !check_paths(&given, invocation->words[0], settings.times, error)) {
        return false;
    }
    fw_pairs_job job = {invocation->words[0], &settings, .output = given.output,
                        .monitor = fw_terminal_monitor()};
    fw_engine *engine = fw_pairs_open_engine(&settings, job.monitor, error);
    fw_buffer files[FW_PAIR_TABLES] = {0};
    bool ok = engine != NULL;
    for (fw_pair_table table = 0; ok && table < FW_PAIR_TABLES; table++) {
        ok = find_table(engine, table, given.tables[table], &files[table], &job.inputs[table],
                        &invocation->arena, error);
    }
    fw_pairs_outcome outcome;
    ok = ok && fw_pairs_run(engine, &job, &outcome, error);
    if (ok) {
        report(&outcome, given.output);
    }
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        fw_buffer_free(&files[table]);
    }
    fw_engine_close(engine);
    return ok;
}

const fw_command fw_score_pairs_command = {
    .name = "score-pairs",
    .usage =
        "MODEL --pairs P --viewers V --entities E --on VIEWER_KEY,ENTITY_KEY -o FILE [options]",
    .summary = "score pairs of a viewer and an entity, without storing the joined rows",
    .details = "Each of the model's inputs is found by name in one of the three tables. The result "
               "has the two keys and `score`. A pair with no viewer or entity row is scored with "
               "those features missing.\n\n"
               "  farrow score-pairs follow.model --pairs candidates.parquet \\\n"
               "      --viewers members.parquet --entities pages.parquet \\\n"
               "      --on member,page --top 10 -o lists.parquet",
    .options = {path_options, fw_pair_options},
    .run = run,
};
