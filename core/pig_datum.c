#include "core/pig_datum.h"

/* The bytes of the number that follows the tag, or SIZE_MAX for what is not a tag. */
static size_t width_of(fw_datum_tag tag)
{
    switch (tag) {
    case FW_DATUM_NULL:
        return 0;
    case FW_DATUM_BOOLEAN:
        return 1;
    case FW_DATUM_CHARARRAY:
        return 2;
    case FW_DATUM_INT:
    case FW_DATUM_FLOAT:
    case FW_DATUM_BYTEARRAY:
    case FW_DATUM_LONG_CHARARRAY:
    case FW_DATUM_BIGINTEGER:
    case FW_DATUM_BIGDECIMAL:
    case FW_DATUM_MAP:
    case FW_DATUM_TUPLE:
        return 4;
    case FW_DATUM_LONG:
    case FW_DATUM_DOUBLE:
    case FW_DATUM_DATETIME:
    case FW_DATUM_BAG:
        return 8;
    }
    return SIZE_MAX;
}

bool fw_datum_take(fw_text *rest, fw_datum *datum)
{
    *datum = (fw_datum){.tag = rest->size ? (fw_datum_tag)rest->data[0] : FW_DATUM_NULL};
    size_t width = width_of(datum->tag);
    if (width >= rest->size) {
        return false;
    }
    for (size_t i = 1; i <= width; i++) {
        datum->number = datum->number << 8 | (unsigned char)rest->data[i];
    }
    bool is_sized = datum->tag >= FW_DATUM_BYTEARRAY && datum->tag <= FW_DATUM_BIGDECIMAL;
    size_t size = is_sized ? datum->number : datum->tag == FW_DATUM_DATETIME ? 2 : 0;
    if (size > rest->size - 1 - width) {
        return false;
    }
    datum->content = (fw_text){rest->data + 1 + width, size};
    *rest = (fw_text){datum->content.data + size, rest->size - 1 - width - size};
    return true;
}

bool fw_datum_skip(fw_text *rest)
{
    for (uint64_t pending = 1; pending; pending--) {
        fw_datum datum;
        if (!fw_datum_take(rest, &datum) ||
            (datum.tag >= FW_DATUM_MAP && datum.number > rest->size)) {
            return false;
        }
        pending += datum.tag < FW_DATUM_MAP ? 0 : datum.number << (datum.tag == FW_DATUM_MAP);
    }
    return true;
}

bool fw_datum_take_record(fw_text *rest, fw_text *tuple)
{
    if (!fw_starts_with_datum_record(*rest)) {
        return false;
    }
    size_t marker = strlen(FW_DATUM_RECORD_MARKER);
    fw_text after = {rest->data + marker, rest->size - marker};
    if (!fw_datum_skip(&after)) {
        return false;
    }
    *tuple = (fw_text){rest->data + marker, rest->size - marker - after.size};
    *rest = after;
    return true;
}

void fw_datum_put(fw_buffer *out, fw_datum_tag tag, uint64_t number)
{
    fw_buffer_append_char(out, (char)tag);
    for (size_t i = width_of(tag); i-- > 0;) {
        fw_buffer_append_char(out, (char)(number >> 8 * i));
    }
}
