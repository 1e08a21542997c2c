/* Pages that stand alone: one style sheet, no scripts, and nothing fetched. */
#pragma once

#include "core/buffer.h"

/* Appends text that stays text, in an element or in a quoted attribute. */
void fw_html_append(fw_buffer *page, fw_text text);

/* Appends `<tag>text</tag>`. */
void fw_html_element(fw_buffer *page, const char *tag, fw_text text);

/* Everything up to and including the heading. `style` adds to the shared style sheet, which
 * defines the colours --ink, --faint, --rule, --panel, --good, --bad and --series0 to --series7. */
void fw_html_begin(fw_buffer *page, fw_text title, const char *style);
void fw_html_end(fw_buffer *page);
