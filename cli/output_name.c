#include "cli/output_name.h"

#include "core/text.h"

#include <strings.h>

bool fw_check_output_name(const char *path, const char *format, fw_error *error)
{
    static const char *const compressed[] = {"gz", "bz2", "xz", "zst", "lzo", "zip"};
    static const char *const formats[] = {"csv", "json", "jsonl", "parquet", "xlsx"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < FW_COUNT(compressed); i++) {
        if (strcasecmp(dot + 1, compressed[i]) == 0) {
            return fw_fail(
                error, FW_BAD_USAGE,
                "%s would not be compressed; leave out -o, and pipe the output to a compressor",
                path);
        }
    }
    for (size_t i = 0; dot && i < FW_COUNT(formats); i++) {
        if (strcasecmp(dot + 1, formats[i]) == 0 &&
            !fw_text_starts_with(fw_text_of(formats[i]), format)) {
            return fw_fail(
                error, FW_BAD_USAGE,
                "%s would hold %s; give it another ending, or write that format with SQL's COPY",
                path, format);
        }
    }
    return true;
}
