/* lzop's file format. Integers are big-endian.
 *
 *   header  magic, u16 version, u16 library, u16 version needed, u8 method, u8 level, u32 flags,
 *           u32 mode, u64 time, u8 size and the file's name, u32 checksum of all after the magic
 *   block   u32 size, u32 stored size, the checksums that the flags call for, the stored bytes
 *   end     u32 0
 *
 * A block whose two sizes are equal is not compressed. */
#include "core/memory.h"
#include "loaders/lines.h"
#include "loaders/lzo.h"

#include <zlib.h>

[[gnu::nonstring]] static const char magic[9] = "\x89LZO\0\r\n\x1a\n";

enum {
    VERSION_AT = 9,
    METHOD_AT = 15,
    FLAGS_AT = 17,
    NAME_SIZE_AT = 33,

    ADLER_OF_BLOCK = 0x1,
    ADLER_OF_STORED = 0x2,
    CRC_OF_BLOCK = 0x100,
    CRC_OF_STORED = 0x200,
    CRC_OF_HEADER = 0x1000,
    UNREADABLE = 0x40 | 0x400 | 0x800, /* an extra field, several parts, a filter */

    LARGEST_BLOCK = 64 << 20,
    WRITTEN_BLOCK = 240000, /* as much as hadoop-lzo's usual buffer takes */
};

typedef struct {
    bool in_file;
    uint32_t flags;
    fw_buffer block;
    size_t given; /* of `block` */
} reader;

static uint32_t big_endian(const char *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return __builtin_bswap32(value);
}

static uint32_t checksum(fw_text bytes, bool crc)
{
    const Bytef *data = (const Bytef *)bytes.data;
    return (uint32_t)(crc ? crc32_z(0, data, bytes.size) : adler32_z(1, data, bytes.size));
}

static bool is_lzop(fw_text head)
{
    return head.size >= sizeof magic && memcmp(head.data, magic, sizeof magic) == 0;
}

static bool read_header(reader *self, fw_text *in, fw_error *error)
{
    size_t size = in->size > NAME_SIZE_AT ? NAME_SIZE_AT + 1U + (uint8_t)in->data[NAME_SIZE_AT] : 0;
    if (size == 0 || in->size < size + sizeof(uint32_t)) {
        return true;
    }
    self->flags = big_endian(in->data + FLAGS_AT);
    fw_text checked = {in->data + VERSION_AT, size - VERSION_AT};
    if (!is_lzop(*in) ||
        checksum(checked, self->flags & CRC_OF_HEADER) != big_endian(in->data + size)) {
        return fw_fail_damaged("lzop", "its header fails its check", error);
    }
    if ((self->flags & UNREADABLE) || in->data[METHOD_AT] < 1 || in->data[METHOD_AT] > 3) {
        return fw_fail(error, FW_BAD_INPUT,
                       "it uses a rare feature of lzop; pipe it through `lzop -dc`");
    }
    *in = fw_text_after(*in, size + sizeof(uint32_t));
    self->in_file = true;
    return true;
}

/* Checks those of the two checksums at `*at` that `flags` calls for, and moves past them. */
static bool passes(fw_text bytes, const char **at, bool adler, bool crc)
{
    const char *first = *at;
    *at += (adler + crc) * sizeof(uint32_t);
    return (!adler || checksum(bytes, false) == big_endian(first)) &&
           (!crc || checksum(bytes, true) == big_endian(*at - sizeof(uint32_t)));
}

static bool read_block(reader *self, fw_text *in, fw_error *error)
{
    if (in->size >= sizeof(uint32_t) && big_endian(in->data) == 0) {
        *in = fw_text_after(*in, sizeof(uint32_t));
        self->in_file = false;
        return true;
    }
    if (in->size < 2 * sizeof(uint32_t)) {
        return true;
    }
    size_t size = big_endian(in->data);
    size_t stored_size = big_endian(in->data + sizeof(uint32_t));
    if (size > LARGEST_BLOCK || stored_size > size) {
        return fw_fail_damaged("lzop", "a block's size is impossible", error);
    }
    uint32_t sums = self->flags & (ADLER_OF_BLOCK | CRC_OF_BLOCK |
                                   (stored_size < size ? ADLER_OF_STORED | CRC_OF_STORED : 0));
    size_t start = (2 + (size_t)__builtin_popcount(sums)) * sizeof(uint32_t);
    if (in->size < start + stored_size) {
        return true;
    }
    fw_text stored = {in->data + start, stored_size};
    char *block = fw_buffer_scratch(&self->block, size, error);
    if (!block) {
        return false;
    }
    self->given = 0;
    const char *sum = in->data + 2 * sizeof(uint32_t);
    *in = fw_text_after(*in, start + stored_size);
    if (stored_size == size) {
        memcpy(block, stored.data, size);
    }
    return ((stored_size == size || fw_lzo_decompress(stored, block, size)) &&
            passes((fw_text){block, size}, &sum, sums & ADLER_OF_BLOCK, sums & CRC_OF_BLOCK) &&
            passes(stored, &sum, sums & ADLER_OF_STORED, sums & CRC_OF_STORED)) ||
           fw_fail_damaged("lzop", "a block fails its check", error);
}

static bool decode(void *state, fw_transfer *transfer, fw_error *error)
{
    reader *self = state;
    if (self->given == self->block.size &&
        !(self->in_file ? read_block : read_header)(self, &transfer->in, error)) {
        return false;
    }
    size_t size = FW_MIN(transfer->room, self->block.size - self->given);
    memcpy(transfer->out, fw_buffer_text(&self->block).data + self->given, size);
    self->given += size;
    fw_transfer_advance(transfer, transfer->in.size, transfer->room - size);
    transfer->complete = !self->in_file;
    return true;
}

static void close_reader(void *state) { fw_buffer_free(&((reader *)state)->block); }

const fw_codec fw_lzop_codec = {"lzop", is_lzop, sizeof(reader), nullptr, decode, close_reader};

static void put_big_endian(fw_buffer *out, size_t value)
{
    FW_PUSH(uint32_t, out, __builtin_bswap32((uint32_t)value));
}

void fw_lzop_append_start(fw_buffer *out)
{
    static const char fields[NAME_SIZE_AT + 1 - VERSION_AT] = {
        0x10, 0x10, 0x20,       (char)0xa0,     0x09, 0x40, /* versions */
        1,    5,                                            /* LZO1X-1 */
        0,    0,    0,          ADLER_OF_BLOCK,             /* flags */
        0,    0,    (char)0x81, (char)0xa4, /* an ordinary file, with no time and no name */
    };
    fw_buffer_append(out, magic, sizeof magic);
    fw_buffer_append(out, fields, sizeof fields);
    put_big_endian(out, checksum((fw_text){fields, sizeof fields}, false));
}

void fw_lzop_append_blocks(fw_text text, fw_buffer *out)
{
    fw_buffer packed = {};
    while (text.size) {
        fw_text block = {text.data, FW_MIN(text.size, WRITTEN_BLOCK)};
        text = fw_text_after(text, block.size);
        fw_buffer_clear(&packed);
        fw_lzo_compress(block, &packed);
        out->failed |= packed.failed;
        fw_text stored = packed.size < block.size ? fw_buffer_text(&packed) : block;
        put_big_endian(out, block.size);
        put_big_endian(out, stored.size);
        put_big_endian(out, checksum(block, false));
        fw_buffer_append_text(out, stored);
    }
    fw_buffer_free(&packed);
}

void fw_lzop_append_end(fw_buffer *out) { put_big_endian(out, 0); }
