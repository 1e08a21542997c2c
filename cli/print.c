#include "cli/print.h"

#include "cli/command.h"

#include <stdio.h>

bool fw_print_buffer(fw_buffer *text, fw_error *error)
{
    bool ok = fw_buffer_check(text, error);
    if (ok) {
        fwrite(fw_buffer_text(text).data, 1, text->size, stdout); /* main checks the stream */
    }
    fw_buffer_free(text);
    return ok;
}

void fw_print_input_report(const fw_input_report *report)
{
    fw_buffer notes = {};
    fw_input_report_describe(report, &notes);
    fw_terminal_clear();
    fputs(fw_buffer_string(&notes), stderr);
    fw_buffer_free(&notes);
}
