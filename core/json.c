#include "core/json.h"

#include "core/buffer.h"

static int append_piece(const char *piece, size_t size, void *text)
{
    fw_buffer_append(text, piece, size);
    return 0;
}

char *fw_json_text(const json_t *value, size_t flags)
{
    fw_buffer text = {};
    int status = json_dump_callback(value, append_piece, &text, flags);
    fw_buffer_append_char(&text, '\0');
    if (status != 0 || text.failed) {
        fw_buffer_free(&text);
    }
    return text.data;
}
