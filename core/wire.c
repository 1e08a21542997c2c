#include "core/wire.h"

#include <stdckdint.h>

void fw_put_text(fw_buffer *out, fw_text text)
{
    fw_put_u64(out, text.size);
    fw_buffer_append_text(out, text);
}

const void *fw_get_items(fw_decoder *in, size_t count, size_t item_size)
{
    size_t size;
    if (in->failed || ckd_mul(&size, count, item_size) || size > in->rest.size) {
        in->failed = true;
        return nullptr;
    }
    const char *items = in->rest.data;
    in->rest = (fw_text){items + size, in->rest.size - size};
    return items;
}

static void get_value(fw_decoder *in, void *value, size_t size)
{
    const void *bytes = fw_get_items(in, 1, size);
    if (bytes) {
        memcpy(value, bytes, size);
    }
}

uint32_t fw_get_u32(fw_decoder *in)
{
    uint32_t value = 0;
    get_value(in, &value, sizeof value);
    return value;
}

uint64_t fw_get_u64(fw_decoder *in)
{
    uint64_t value = 0;
    get_value(in, &value, sizeof value);
    return value;
}

double fw_get_f64(fw_decoder *in)
{
    double value = 0;
    get_value(in, &value, sizeof value);
    return value;
}

fw_text fw_get_text(fw_decoder *in)
{
    size_t size = fw_get_u64(in);
    const char *data = fw_get_items(in, size, 1);
    return data ? (fw_text){data, size} : FW_TEXT_LITERAL("");
}

uint32_t fw_get_bounded(fw_decoder *in, size_t most)
{
    uint32_t value = fw_get_u32(in);
    in->failed |= value > most;
    return in->failed ? 0 : value;
}
