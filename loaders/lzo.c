/* An LZO1X stream alternates literals and matches. Each instruction starts with one byte:
 *
 *   1LLDDDSS H       a match of 5 to 8 bytes within 2 KB
 *   01LDDDSS H       a match of 3 or 4 bytes within 2 KB
 *   001LLLLL DS DD   a match within 16 KB
 *   0001HLLL DS DD   a match 16 to 48 KB back, or with no distance the end
 *   0000LLLL         after no literals: 4 or more literals
 *   0000DDSS H       after literals: a match of 2 bytes, or after 4 or more of 3 bytes
 *
 * SS literals follow a match. A length of zero goes on in the next bytes, 255 for each zero. */
#include "loaders/lzo.h"

#include <stdint.h>

enum { NEAR = 2 << 10, MIDDLE = 16 << 10, FAR = (48 << 10) - 1, MANY = 4, COPY_STEP = 16 };

typedef struct {
    const unsigned char *in, *in_end;
    char *start, *out, *out_end;
} decoder;

static inline size_t read_length(decoder *self, size_t bits, size_t mask)
{
    if (bits & mask) {
        return bits & mask;
    }
    size_t length = mask;
    for (; self->in < self->in_end && *self->in == 0; self->in++) {
        length += 255;
    }
    return length + *self->in++;
}

static inline void copy_in_steps(char *to, const void *from, size_t size)
{
    size_t done = 0;
    do {
        memmove(to + done, (const char *)from + done, COPY_STEP);
        done += COPY_STEP;
    } while (done < size);
}

static inline bool copy_literals(decoder *self, size_t size)
{
    if ((ptrdiff_t)size > self->in_end - self->in || size > (size_t)(self->out_end - self->out)) {
        return false;
    }
    copy_in_steps(self->out, self->in, size);
    self->in += size;
    self->out += size;
    return true;
}

static inline bool copy_match(decoder *self, size_t distance, size_t size)
{
    char *out = self->out;
    if (distance > (size_t)(out - self->start) || size > (size_t)(self->out_end - out)) {
        return false;
    }
    if (distance >= COPY_STEP) {
        copy_in_steps(out, out - distance, size);
    } else {
        for (size_t i = 0; i < size; i++) {
            out[i] = (out - distance)[i];
        }
    }
    self->out += size;
    return true;
}

bool fw_lzo_decompress(fw_text in, char *out, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)in.data;
    decoder self = {bytes, bytes + in.size, out, out, out + size};
    size_t literals = in.size && *self.in > 17 ? *self.in++ - 17U : 0;
    while (copy_literals(&self, literals) && self.in < self.in_end) {
        size_t code = *self.in++;
        size_t distance, length;
        if (code >= 64) {
            distance = ((size_t)*self.in++ << 3) + (code >> 2 & 7) + 1;
            length = (code >> 5) + 1;
        } else if (code >= 16) {
            bool is_far = code < 32;
            length = 2 + read_length(&self, code, is_far ? 7 : 31);
            distance = (self.in[0] | (size_t)self.in[1] << 8) >> 2;
            distance += is_far ? MIDDLE + ((code & 8) << 11) : 1;
            code = self.in[0];
            self.in += 2;
            if (is_far && distance == MIDDLE) {
                return self.in == self.in_end && self.out == self.out_end;
            }
        } else if (literals == 0) {
            literals = 3 + read_length(&self, code, 15);
            continue;
        } else {
            distance = ((size_t)*self.in++ << 2) + (code >> 2) + 1 + (literals >= MANY ? NEAR : 0);
            length = literals >= MANY ? 3 : 2;
        }
        if (!copy_match(&self, distance, length)) {
            return false;
        }
        literals = code & 3;
    }
    return false;
}

static void put_length(fw_buffer *out, size_t code, size_t length, size_t mask)
{
    fw_buffer_append_char(out, (char)(code | (length <= mask ? length : 0)));
    if (length > mask) {
        for (length -= mask; length > 255; length -= 255) {
            fw_buffer_append_char(out, 0);
        }
        fw_buffer_append_char(out, (char)length);
    }
}

static void put_literals(fw_buffer *out, fw_text literals, bool is_first)
{
    if (literals.size >= MANY) {
        put_length(out, 0, literals.size - 3, 15);
    } else if (literals.size && is_first) {
        fw_buffer_append_char(out, (char)(17 + literals.size));
    } else if (literals.size && !out->failed) {
        out->data[out->size - 2] = (char)(out->data[out->size - 2] | (char)literals.size);
    }
    fw_buffer_append_text(out, literals);
}

static void put_match(fw_buffer *out, size_t distance, size_t length)
{
    if (length <= 8 && distance <= NEAR) {
        FW_PUSH(char, out, (char)((length - 1) << 5 | ((distance - 1) & 7) << 2));
        FW_PUSH(char, out, (char)((distance - 1) >> 3));
    } else if (distance <= MIDDLE) {
        put_length(out, 32, length - 2, 31);
        FW_PUSH(uint16_t, out, (uint16_t)((distance - 1) << 2));
    } else {
        put_length(out, 16 | ((distance - MIDDLE) >> 11 & 8), length - 2, 7);
        FW_PUSH(uint16_t, out, (uint16_t)((distance - MIDDLE) << 2));
    }
}

/* Greedy: at each place it tries the last one that had the same four bytes. */
void fw_lzo_compress(fw_text in, fw_buffer *out)
{
    enum { HASH_BITS = 13 };
    uint32_t last_seen[1 << HASH_BITS] = {};
    size_t done = 0;
    for (size_t at = 1; at + sizeof(uint32_t) <= in.size;) {
        uint32_t word;
        memcpy(&word, in.data + at, sizeof word);
        uint32_t *slot = &last_seen[word * 2654435761U >> (32 - HASH_BITS)];
        size_t distance = at - *slot;
        *slot = (uint32_t)at;
        if (distance > FAR || memcmp(in.data + at - distance, &word, sizeof word) != 0) {
            at += 1 + (at - done) / 32; /* hurry through what does not compress */
            continue;
        }
        size_t length = sizeof word;
        while (at + length < in.size && in.data[at + length] == in.data[at + length - distance]) {
            length++;
        }
        put_literals(out, (fw_text){in.data + done, at - done}, done == 0);
        put_match(out, distance, length);
        done = at += length;
    }
    put_literals(out, (fw_text){in.data + done, in.size - done}, done == 0);
    fw_buffer_append(out, "\x11\0\0", 3);
}
