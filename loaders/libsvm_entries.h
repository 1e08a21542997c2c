/* Converts the "index:value" entries of a window of libsvm text with vector instructions.
 *
 * Each colon is converted on its own: the digits before it, and the number after it. That knows
 * nothing of lines, labels or comments, so the parser stays in charge. Where it comes to a token
 * that starts where an entry does, it takes the whole run of entries that follow one another. It
 * reads all else itself, including every entry whose shape is unusual or whose rounding is in
 * doubt, so the result is the same with or without this kernel. */
#pragma once

#include "core/buffer.h"
#include "core/cpu.h"

#include <stdint.h>

#define FW_ENDS_LINE 0x80000000U

typedef struct {
    size_t count;
    uint32_t *colons; /* offsets in the window, rising; UINT32_MAX follows the last */
    uint32_t *starts; /* of the index; UINT32_MAX where the entry was not converted */
    uint32_t *ends;   /* of the value, plus FW_ENDS_LINE unless a space follows it */
    uint64_t *indices;
    float *values;
} fw_entries;

#if FW_HAS_X86_KERNELS
/* These need FW_CPU_AVX2. The entries live in `scratch`. */
FW_MUST_USE bool fw_entries_convert(fw_text window, fw_buffer *scratch, fw_entries *entries,
                                    fw_error *error);

/* Copies the run that starts at entry `first`, which was converted, and returns its length. It
 * ends with the line, at the latest. Up to 8 more items may be overwritten. */
size_t fw_entries_copy_run(const fw_entries *entries, size_t first, uint64_t *indices,
                           float *values);
#endif
