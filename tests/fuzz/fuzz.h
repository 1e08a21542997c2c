/* Targets for libFuzzer. Each feeds any bytes to a parser, and aborts if a promise is broken. */
#pragma once

#include "core/buffer.h"

#include <stdlib.h>

typedef void fuzz_target(fw_text input);

fuzz_target fuzz_libsvm, fuzz_delimited, fuzz_files, fuzz_records, fuzz_schemas;
fuzz_target fuzz_model, fuzz_pig, fuzz_flow, fuzz_tables;

static inline void require(bool promise)
{
    if (!promise) {
        abort();
    }
}

/* Takes the input's first byte, which chooses among a target's variants. */
static inline size_t take_choice(fw_text *input)
{
    size_t choice = input->size ? (unsigned char)input->data[0] : 0;
    *input = input->size ? (fw_text){input->data + 1, input->size - 1} : *input;
    return choice;
}

/* A copy in which no path can lead out of the working folder. The caller frees it. */
fw_buffer without_paths(fw_text input);

/* Writes a file in the working folder, which is the fuzzer's own. */
void write_input(const char *name, fw_text content);
