/* The table of loaders. A row stands for the `fw_loader` called fw_NAME_loader. A FORMAT is also a
 * `--format`, with the constant FW_FORMAT_ID; the others serve scripts alone. */
#pragma once

#define FW_LOADERS(FORMAT, FOR_SCRIPTS)                                                            \
    FORMAT(libsvm, LIBSVM)                                                                         \
    FORMAT(tsv, TSV)                                                                               \
    FORMAT(fasttext, FASTTEXT)                                                                     \
    FOR_SCRIPTS(pig)                                                                               \
    FORMAT(text, TEXT)                                                                             \
    FOR_SCRIPTS(pig_binary)                                                                        \
    FORMAT(protobuf, PROTOBUF)                                                                     \
    FORMAT(thrift, THRIFT)                                                                         \
    FOR_SCRIPTS(raw_records)

#define FW_NOT_A_FORMAT(name)
