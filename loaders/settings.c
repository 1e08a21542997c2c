#include "loaders/settings.h"

#include "core/number.h"
#include "loaders/loader.h"

#include <inttypes.h>
#include <stdlib.h>

#define NAME(name, ID) #name,
const char *const fw_format_names[] = {"auto", FW_LOADERS(NAME, FW_NOT_A_FORMAT) "csv", "json",
                                       "parquet", nullptr};

static const char *const header_names[] = {"auto", "yes", "no", nullptr};

#define FIELD(field) .name = #field, .offset = offsetof(fw_input_settings, field)

const fw_option fw_input_options[] = {
    {FIELD(format), .kind = FW_OPTION_CHOICE, .placeholder = "NAME", .choices = fw_format_names,
     .help = "the input's format; detected by default"},
    {FIELD(delimiter), .kind = FW_OPTION_TEXT, .placeholder = "CHAR",
     .help = "what separates a table's fields: ';', tab, '\\x01'"},
    {FIELD(header), .kind = FW_OPTION_CHOICE, .placeholder = "WHETHER", .choices = header_names,
     .help = "whether a table's first row names its columns"},
    {FIELD(columns), .kind = FW_OPTION_LIST, .placeholder = "COL,...",
     .help = "names for a table's columns, in order"},
    {FIELD(skip_lines), .kind = FW_OPTION_INTEGER, .placeholder = "N", .most = 10000,
     .help = "lines to pass over at the top of each file"},
    {FIELD(encoding), .kind = FW_OPTION_TEXT, .placeholder = "NAME",
     .help = "the text's encoding where it is not UTF-8: windows-1252, utf-16, ..."},
    {FIELD(decimal_comma), .kind = FW_OPTION_FLAG, .help = "a table writes one half as 0,5"},
    {FIELD(skip_bad_rows), .kind = FW_OPTION_FLAG,
     .help = "count and pass over rows that cannot be read, rather than stop"},
    {FIELD(label_weights), .kind = FW_OPTION_FLAG, .help = "libsvm: rows start with label:weight"},
    {FIELD(nan_missing), .kind = FW_OPTION_FLAG, .help = "libsvm: read nan as an absent entry"},
    {FIELD(bare_indices), .kind = FW_OPTION_FLAG, .help = "libsvm: read 17 as 17:1"},
    {FIELD(schema), .kind = FW_OPTION_TEXT, .placeholder = "FILE",
     .help = "records: their .proto, descriptor set or .thrift file"},
    {FIELD(message), .kind = FW_OPTION_TEXT, .placeholder = "NAME",
     .help = "records: their type, as the schema or Java names it"},
    {FIELD(bad_rate), .kind = FW_OPTION_NUMBER, .placeholder = "SHARE", .most = 1,
     .help = "records: the share that may be corrupt; 0.0001 by default"},
    {},
};

const fw_option fw_script_input_options[] = {
    {FIELD(fields), .kind = FW_OPTION_INTEGER, .placeholder = "N", .most = FW_MOST_COLUMNS,
     .help = "how many columns to give; 0 for one list of all the fields"},
    {FIELD(tag_file), .kind = FW_OPTION_FLAG, .help = "the first field is the file's name"},
    {FIELD(tag_path), .kind = FW_OPTION_FLAG, .help = "the first field is the file's path"},
    {},
};

/* The value of "\u0001" or "\x01", or -1. */
static long escaped_byte(const char *spelling)
{
    if (spelling[0] != '\\' || (spelling[1] != 'u' && spelling[1] != 'x')) {
        return -1;
    }
    char *end = nullptr;
    long value = strtol(spelling + 2, &end, 16);
    return *end ? -1 : value;
}

bool fw_input_delimiter(const fw_input_settings *settings, char usual, char *delimiter,
                        fw_error *error)
{
    const char *spelling = settings->delimiter;
    long byte = (unsigned char)usual;
    if (spelling && (strcmp(spelling, "tab") == 0 || strcmp(spelling, "\\t") == 0)) {
        byte = '\t';
    } else if (spelling) {
        byte = strlen(spelling) == 1 ? spelling[0] : escaped_byte(spelling);
    }
    *delimiter = (char)byte;
    return (byte > 0 && byte < 128 && byte != '\n' && byte != '\r') ||
           fw_fail(error, FW_BAD_USAGE,
                   "the delimiter must be one ASCII character, such as ';', tab or '\\x01', "
                   "not '%s'",
                   spelling);
}

static void describe_count(fw_buffer *out, const char *verb, uint64_t count, const char *noun,
                           const char *rest)
{
    if (count) {
        fw_buffer_printf(out, "%s %" PRIu64 " %s%s%s\n", verb, count, noun, count == 1 ? "" : "s",
                         rest);
    }
}

void fw_input_report_describe(const fw_input_report *report, fw_buffer *out)
{
    describe_count(out, "passed over", report->title_lines, "line", " above the header");
    describe_count(out, "skipped", report->skipped_rows, "bad row", "");
    describe_count(out, "read", report->missing_values, "nan value", " as absent");
    if (report->found_decimal_commas) {
        fw_buffer_append_string(out, "read numbers such as 0,5 as having a decimal comma\n");
    }
    if (report->replaced_bytes) {
        fw_buffer_append_string(out, "read bytes that are not UTF-8 as U+FFFD; if the text has "
                                     "another encoding, name it with --encoding\n");
    }
}
