#include "cli/print.h"

#include "cli/command.h"
#include "core/json.h"

#include <stdio.h>
#include <stdlib.h>

bool fw_print_buffer(fw_buffer *text, fw_error *error)
{
    bool ok = fw_buffer_check(text, error);
    if (ok) {
        fwrite(fw_buffer_text(text).data, 1, text->size, stdout); /* main checks the stream */
    }
    fw_buffer_free(text);
    return ok;
}

bool fw_print_json(json_t *value, fw_error *error)
{
    char *text = fw_json_text(value, JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!text) {
        return fw_fail(error, FW_BAD_INPUT,
                       "cannot write JSON: some text is not UTF-8, or memory ran out");
    }
    puts(text);
    free(text);
    return true;
}

void fw_print_input_report(const fw_input_report *report)
{
    fw_buffer notes = {};
    fw_input_report_describe(report, &notes);
    fw_terminal_clear();
    fputs(fw_buffer_string(&notes), stderr);
    fw_buffer_free(&notes);
}
