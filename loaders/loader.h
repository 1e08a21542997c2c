/* Loaders turn blocks of bytes into rows. Each is one row of loaders/table.h, which the command
 * line, Pig, SQL and Spark all read. A parser never opens its input: loaders/reader.h does that.
 *
 *   name       Pig               SQL             columns
 *   libsvm     SVMLightStorage   read_libsvm     label:text, features:map<ulong,float>
 *                                                and with label_weights, weight:float
 *   tsv                          read_tsv        text, named by the header; empty is null
 *   fasttext                     read_fasttext   label:text, text:text
 *   pig        PigStorage        read_pig        c0, c1, ...: text; or fields:list<text>
 *   text       TextLoader        read_lines      text:text
 *   protobuf   ProtobufPigLoader read_protobuf   the record's fields; see records/columns.h
 *   thrift     ThriftPigLoader   read_thrift     the same
 *   records    LzoRawBytesLoader read_records    bytes:bytes
 *
 * Text columns always hold UTF-8: a byte that is not is read as U+FFFD. */
#pragma once

#include "core/cpu.h"
#include "core/rows.h"
#include "loaders/settings.h"

/* Past these an input is refused. */
enum { FW_LONGEST_RECORD = 64 << 20, FW_MOST_COLUMNS = 100000 };

/* Whole records. Lines all end in '\n', and FW_BUFFER_PADDING bytes after the end can be read. */
typedef struct {
    fw_text bytes;
    const char *path;     /* of their file */
    uint64_t position;    /* of the first byte; a row's position is that of its own first byte */
    size_t failed_at;     /* after a failure: where in `bytes` the bad record starts */
    size_t corrupt_count; /* records that a binary loader passed over; `failed_at` is the first */
    bool framed;          /* the records are in frames (loaders/frames.h), not on lines */
    fw_buffer scratch;    /* for the parser; its caller frees it */
} fw_block;

typedef struct fw_parser fw_parser;

typedef struct {
    const char *name;
    const char *pig_names;     /* with commas between, and no Java package; or nullptr */
    const char *pig_arguments; /* the options that Pig's arguments set, in order; or nullptr */
    const char *sql_name;      /* or nullptr */
    const char *options;       /* the names of those that apply; see loaders/settings.h */
    const char *help;

    /* Adds the columns to parser->schema, and any parser->state. `sample` starts the first file. */
    bool (*prepare)(fw_parser *parser, fw_text sample, fw_error *error);
    /* Gives the size of what precedes the rows of a file that starts with `head`; or nullptr. */
    bool (*preamble)(const fw_parser *parser, fw_text head, size_t *size, fw_error *error);
    /* Appends the block's rows and their positions. Safe on any thread. */
    bool (*parse)(const fw_parser *parser, fw_block *block, fw_batch *batch, fw_error *error);
    bool needs_sample; /* otherwise the schema follows from the settings alone */
    bool needs_rows;   /* an empty input is an error */
    bool binary;       /* its files may hold frames instead of lines */
} fw_loader;

/* Every loader, then nullptr. */
extern const fw_loader *const fw_loaders[];

/* By its name, its SQL name or one of its Pig names, with or without a package; or nullptr. */
const fw_loader *fw_loader_find(fw_text name);

/* Sets an option by name, or says that this loader has no such option. */
[[nodiscard]] bool fw_loader_set(const fw_loader *loader, fw_input_settings *settings, fw_text name,
                                 fw_text value, fw_arena *arena, fw_error *error);

/* A loader that is set up for one input. Once batches are being parsed it does not change. */
struct fw_parser {
    const fw_loader *loader;
    fw_input_settings settings; /* its `report` is never nullptr */
    fw_column schema;
    fw_cpu_level cpu;
    void *state;
    fw_arena arena; /* holds the parser and its state */
};

[[nodiscard]] fw_parser *fw_parser_create(const fw_loader *loader,
                                          const fw_input_settings *settings, fw_text sample,
                                          fw_error *error);
void fw_parser_destroy(fw_parser *parser);

/* Turns each column that is not `wanted` into one of type FW_NULL, which costs nothing to read. */
void fw_parser_project(fw_parser *parser, const bool *wanted);

/* Replaces the batch's rows with those of whole records in memory, which need no padding or last
 * newline. Position 0 is the start of a file. Messages name `name` and the record's position. */
[[nodiscard]] bool fw_parse_bytes(const fw_parser *parser, fw_text bytes, uint64_t position,
                                  const char *name, fw_batch *batch, fw_error *error);
