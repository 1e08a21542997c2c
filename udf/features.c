/* Hashed features for other tools to use. farrow's own learners take the raw input. */
#include "core/memory.h"
#include "features/featuriser.h"
#include "features/libsvm_line.h"
#include "learners/settings.h"
#include "udf/function.h"

typedef struct {
    fw_feature_workspace workspace;
    fw_vectors vectors;
} hashing_memory;

static void free_memory(void *scratch)
{
    hashing_memory *memory = scratch;
    fw_feature_workspace_free(&memory->workspace);
    fw_vectors_free(&memory->vectors);
    free(memory);
}

/* Of the training options, those that need no look at the data. */
static bool parse_options(fw_train_settings *settings, fw_text options, fw_arena *arena,
                          fw_error *error)
{
    static const char *const names[] = {"ngrams", "words", "keep_case", "bits", "cross"};
    fw_option table[FW_COUNT(names) + 1] = {};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        table[i] = *fw_options_find((fw_option_group[]){{fw_train_options, nullptr}, {}},
                                    fw_text_of(names[i]));
    }
    return fw_options_parse((fw_option_group[]){{table, settings}, {}}, options, arena, error);
}

/* Plans from the input's types alone, and points `columns` at its fields. */
static bool plan(fw_featuriser *featuriser, const fw_column *input, fw_text options,
                 const fw_column ***columns, fw_arena *arena, fw_error *error)
{
    size_t count = input->type == FW_STRUCT ? input->child_count : 1;
    fw_field *fields = fw_arena_allocate(arena, count, sizeof *fields, error);
    fw_column *shapes = fw_arena_allocate(arena, count, sizeof *shapes, error);
    const fw_column **sample = fw_arena_allocate(arena, count, sizeof(fw_column *), error);
    *columns = fw_arena_allocate(arena, count, sizeof(fw_column *), error);
    fw_train_settings settings = fw_train_defaults();
    if (!fields || !shapes || !sample || !*columns ||
        !parse_options(&settings, options, arena, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        (*columns)[i] = input->type == FW_STRUCT ? &input->children[i] : input;
        shapes[i] = *(*columns)[i];
        shapes[i].length = 0;
        sample[i] = &shapes[i];
        fields[i] = fw_field_of_type(&shapes[i]);
    }
    fw_featuriser_request request = {.settings = &settings.features,
                                     .field_count = count,
                                     .fields = fields,
                                     .sample = sample,
                                     .floats_per_slot = 1};
    return fw_featuriser_plan(featuriser, &request, error);
}

/* Pig's maps have keys of text. */
static void append_vector(fw_column *result, fw_vector vector)
{
    fw_column *keys = &result->children[0];
    fw_column *values = &result->children[1];
    if (keys->type == FW_TEXT) {
        char room[FW_NUMBER_SIZE];
        for (size_t i = 0; i < vector.size; i++) {
            fw_column_append_text(keys, fw_format_integer(vector.indices[i], room));
        }
    } else {
        uint64_t *indices = fw_buffer_extend(&keys->values, vector.size * sizeof *indices);
        for (size_t i = 0; indices && i < vector.size; i++) {
            indices[i] = vector.indices[i];
        }
        keys->length += vector.size;
    }
    float *numbers = fw_buffer_extend(&values->values, vector.size * sizeof *numbers);
    for (size_t i = 0; numbers && i < vector.size; i++) {
        numbers[i] = fw_vector_value(vector, i);
    }
    values->length += vector.size;
    fw_column_end_row(result);
}

static bool hash_rows(const fw_call *call, const fw_column *input, fw_text options,
                      fw_selection rows, fw_column *result, fw_error *error)
{
    hashing_memory *memory = *call->scratch;
    fw_arena arena = {};
    fw_featuriser featuriser = {};
    const fw_column **columns = nullptr;
    bool ok = plan(&featuriser, input, options, &columns, &arena, error);
    rows.columns = columns;
    ok = ok && fw_featurise(&featuriser, rows, &memory->workspace, &memory->vectors, error);
    for (size_t i = 0; ok && i < rows.count; i++) {
        if (fw_call_has_null(call, rows.first + i)) {
            fw_column_append_null(result);
        } else {
            append_vector(result, fw_vectors_row(&memory->vectors, i));
        }
    }
    fw_featuriser_free(&featuriser);
    fw_arena_free(&arena);
    return ok;
}

static fw_text options_at(const fw_column *options, size_t row)
{
    return options && !fw_column_is_null(options, row) ? fw_column_text(options, row)
                                                       : FW_TEXT_LITERAL("");
}

static bool hash(const fw_call *call, fw_column *result, fw_error *error)
{
    bool options_first = call->function->parameters[0] != nullptr;
    const fw_column *input = &call->arguments[options_first];
    const fw_column *options =
        call->argument_count > 1 ? &call->arguments[!options_first] : nullptr;
    if (!*call->scratch) {
        *call->scratch = fw_allocate(1, sizeof(hashing_memory), error);
    }
    bool ok = *call->scratch != nullptr;
    for (size_t first = 0, end; ok && first < call->rows; first = end) {
        fw_text text = options_at(options, first);
        for (end = first + 1; end < call->rows && fw_text_equal(text, options_at(options, end));) {
            end++;
        }
        ok = hash_rows(call, input, text, (fw_selection){.first = first, .count = end - first},
                       result, error);
    }
    return ok;
}

static bool format_libsvm(const fw_call *call, fw_column *result, fw_error *error)
{
    fw_buffer scratch = {};
    bool ok = true;
    for (size_t row = 0; ok && row < call->rows; row++) {
        if (fw_call_has_null(call, row)) {
            fw_column_append_null(result);
        } else {
            ok = fw_append_libsvm_line(&result->values, &call->arguments[0], &call->arguments[1],
                                       row, &scratch, error);
            fw_column_end_row(result);
        }
    }
    fw_buffer_free(&scratch);
    return ok;
}

#define HASH .kernel = hash, .free_scratch = free_memory

const fw_function fw_feature_functions[] = {
    {.sql_name = "farrow_hash",
     .arguments = {"any"},
     .result = "map<ulong,float>",
     HASH,
     .usage = "input [, options]",
     .help = "The hashed features of text, a map, a list or a struct of columns. The options are "
             "`ngrams`, `words`, `keep_case`, `bits` and `cross`."},
    {.sql_name = "farrow_hash",
     .arguments = {"any", "text"},
     .result = "map<ulong,float>",
     HASH,
     .help = ""},
    {.pig_name = "HashFeatures",
     .parameters = {"options="},
     .arguments = {"text", "any"},
     .result = "map<text,float>",
     HASH,
     .packs_arguments = true,
     .usage = "input, ...",
     .help = "The hashed features of text, a map or named columns, with options such as "
             "'ngrams=4 words=0 bits=18'."},
    {.sql_name = "farrow_libsvm",
     .arguments = {"any", "any"},
     .result = "text",
     .kernel = format_libsvm,
     .usage = "label, features",
     .help = "A line of libsvm text, from a map with integer keys or a list of numbers."},
    {},
};
