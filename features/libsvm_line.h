/* Writing a labelled vector as a line of libsvm text. */
#pragma once

#include "core/column.h"

/* Appends "label index:value ..." with no newline, in rising order of index, and with the values of
 * a repeated index summed. `features` is a map whose keys are, or spell, integers, or else a list,
 * whose indices are its positions from 0. `scratch` is working memory. */
[[nodiscard]] bool fw_append_libsvm_line(fw_buffer *out, const fw_column *labels,
                                         const fw_column *features, size_t row, fw_buffer *scratch,
                                         fw_error *error);
