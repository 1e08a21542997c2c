/* The loaders. Whatever they accept must be well-formed columns, the same with every kernel. */
#include "core/hash.h"
#include "core/utf8.h"
#include "loaders/detect.h"
#include "loaders/lzo.h"
#include "loaders/reader.h"
#include "loaders/records/base64.h"
#include "tests/fuzz/fuzz.h"

/* Checks a column, and returns a hash of its values. */
static uint64_t digest(const fw_column *column)
{
    uint64_t sum = column->length;
    size_t end = fw_type_has_offsets(column->type) ? fw_column_offset(column, column->length)
                                                   : column->length;
    for (size_t i = 0; i < column->child_count; i++) {
        require(column->children[i].length == end);
        sum = fw_hash_pair(sum, digest(&column->children[i]));
    }
    for (size_t row = 0; row < column->length; row++) {
        require(column->type != FW_TEXT || fw_utf8_is_valid(fw_column_text(column, row)));
        sum = fw_hash_pair(sum, fw_column_is_null(column, row));
    }
    require(!fw_type_width(column->type) ||
            column->values.size == end * fw_type_width(column->type));
    return fw_hash_text(fw_buffer_text(&column->values), sum);
}

static uint64_t parse(const fw_parser *parser, fw_text input)
{
    fw_error error;
    fw_batch batch;
    require(fw_batch_init(&batch, &parser->schema, &error));
    bool ok = fw_parse_bytes(parser, input, 0, "input", &batch, &error);
    uint64_t sum = ok ? digest(&batch.rows) : fw_hash_text(fw_text_of(error.message), 0);
    fw_batch_free(&batch);
    return sum;
}

static void parse_with_each_kernel(const char *loader, const fw_input_settings *settings,
                                   fw_text input)
{
    fw_error error;
    fw_parser *parser =
        fw_parser_create(fw_loader_find(fw_text_of(loader)), settings, input, &error);
    if (parser) {
        uint64_t fast = parse(parser, input);
        while (parser->cpu > FW_CPU_PORTABLE) {
            parser->cpu--;
            require(parse(parser, input) == fast);
        }
    }
    fw_parser_destroy(parser);
}

void fuzz_libsvm(fw_text input)
{
    size_t choice = take_choice(&input);
    fw_input_settings settings = {.skip_bad_rows = choice & 1,
                                  .nan_missing = choice & 2,
                                  .label_weights = choice & 4,
                                  .bare_indices = choice & 8,
                                  .labels_required = choice & 64};
    parse_with_each_kernel("libsvm", &settings, input);
}

void fuzz_delimited(fw_text input)
{
    static const char *const loaders[] = {"tsv", "pig", "fasttext", "text"};
    size_t choice = take_choice(&input);
    fw_input_settings settings = {.skip_bad_rows = choice & 4,
                                  .fields = choice & 8 ? 3 : 0,
                                  .tag_file = choice & 64,
                                  .labels_required = choice & 128};
    fw_error error;
    require(fw_detect_format(input, "input", &settings, &error) || error.status == FW_BAD_INPUT);
    parse_with_each_kernel(loaders[choice & 3], &settings, input);
}

/* Decompression and the cutting of blocks; and that LZO gives back what it was given. */
void fuzz_files(fw_text input)
{
    size_t choice = take_choice(&input);
    write_input("input", input);
    fw_error error;
    fw_input_settings settings = {.encoding = choice & 1 ? "utf-16" : nullptr};
    const fw_loader *loader = fw_loader_find(fw_text_of(choice & 2 ? "records" : "text"));
    fw_stream *stream = fw_load_stream(loader, (const char *[]){"input"}, 1, &settings, &error);
    fw_batch batch = {};
    bool finished = !stream || !fw_batch_init(&batch, &stream->schema, &error);
    for (size_t blocks = 0; !finished && blocks < 2; blocks++) {
        finished |= !stream->take(stream, &batch, &finished, &error);
        finished = finished || !stream->decode(stream, &batch, &error);
    }
    fw_batch_free(&batch);
    fw_stream_destroy(stream);

    fw_buffer packed = {}, unpacked = {};
    fw_lzo_compress(input, &packed);
    char *room = fw_buffer_scratch(&unpacked, input.size, &error);
    require(fw_lzo_decompress(fw_buffer_text(&packed), room, input.size));
    require(fw_text_equal(fw_buffer_text(&unpacked), input));
    fw_buffer_clear(&packed);
    fw_buffer_append_char(&packed, (char)choice);
    fw_buffer_append_text(&packed, input);
    fw_lzo_decompress(fw_buffer_text(&packed), room, input.size);
    fw_buffer_free(&packed);
    fw_buffer_free(&unpacked);
}

/* The input is one record, of a type of tests/records/data, on two lines. */
void fuzz_records(fw_text input)
{
    static fw_parser *parsers[4];
    static const fw_column as_pig;
    size_t choice = take_choice(&input) % FW_COUNT(parsers);
    if (!parsers[choice]) {
        fw_error error;
        fw_input_settings settings = {.message = choice & 1 ? "Status" : "Event",
                                      .declared = choice & 2 ? &as_pig : nullptr,
                                      .skip_bad_rows = true};
        parsers[choice] = fw_parser_create(fw_loader_find(FW_TEXT_LITERAL("protobuf")), &settings,
                                           FW_TEXT_LITERAL(""), &error);
        require(parsers[choice]);
    }
    fw_buffer lines = {};
    for (int i = 0; i < 2; i++) {
        fw_base64_encode(input, &lines);
        fw_buffer_append_char(&lines, '\n');
    }
    parse(parsers[choice], fw_buffer_text(&lines));
    fw_buffer_free(&lines);
}

void fuzz_schemas(fw_text input)
{
    static const char *const names[] = {"input.proto", "input.thrift", "input.desc"};
    size_t choice = take_choice(&input) % FW_COUNT(names);
    fw_buffer content = without_paths(input);
    write_input(names[choice], fw_buffer_text(&content));
    fw_buffer_free(&content);
    fw_input_settings settings = {.schema = names[choice],
                                  .message = choice == 1 ? "Event" : "Status"};
    parse_with_each_kernel("protobuf", &settings, FW_TEXT_LITERAL("CAE=\nCgABAAAAAAAAAAEA\n"));
}
