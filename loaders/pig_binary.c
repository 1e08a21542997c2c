/* The files of Pig's BinStorage, cut into records. A script's types say how to read each. */
#include "core/pig_datum.h"
#include "loaders/formats.h"

static bool prepare(fw_parser *parser, fw_text, fw_error *error)
{
    return fw_column_add_child(&parser->schema, FW_BYTES, "record", error);
}

static bool parse(const fw_parser *, fw_block *block, fw_batch *batch, fw_error *error)
{
    fw_column *records = &batch->rows.children[0];
    for (fw_text rest = block->bytes, tuple; rest.size;) {
        const char *start = rest.data;
        if (!fw_datum_take_record(&rest, &tuple)) {
            block->failed_at = (size_t)(start - block->bytes.data);
            return fw_fail(error, FW_BAD_INPUT,
                           "this is not a record that BinStorage wrote; for text, use PigStorage");
        }
        if (records->type != FW_NULL) {
            fw_column_append_text(records, tuple);
        }
        fw_parser_end_row(block, start, batch);
    }
    return true;
}

const fw_loader fw_pig_binary_loader = {
    .name = "pig_binary",
    .pig_names = "BinStorage",
    .options = "",
    .help = "the records of Pig's binary format",
    .prepare = prepare,
    .parse = parse,
    .binary = true,
};
