/* Decoders of byte streams: decompression, and conversion to UTF-8. */
#pragma once

#include "core/error.h"
#include "core/text.h"

/* One call's worth of a stream. The decoder moves `in` and `out` past what it used and made.
 * `in` is followed by FW_BUFFER_PADDING bytes that can be read. */
typedef struct {
    fw_text in;
    char *out;
    size_t room;
    bool complete; /* the stream may end here: it is between members, and nothing is held back */
} fw_transfer;

typedef struct {
    const char *name;
    bool (*recognises)(fw_text head);
    size_t state_size; /* the state starts zeroed, and `close` must accept it so */
    bool (*open)(void *state, const char *parameter, fw_error *error);
    /* Making no progress asks for more input. */
    bool (*decode)(void *state, fw_transfer *transfer, fw_error *error);
    void (*close)(void *state); /* may be nullptr */
} fw_codec;

/* As many bytes as it takes to recognise any of them. */
enum { FW_CODEC_HEAD_SIZE = 16 };

/* The decompressor for a stream that starts with `head`, or nullptr. */
const fw_codec *fw_codec_find(fw_text head);

/* Its parameter is the name of the encoding. */
extern const fw_codec fw_encoding_codec;

bool fw_fail_damaged(const char *format, const char *detail, fw_error *error);

static inline void fw_transfer_advance(fw_transfer *transfer, size_t in_left, size_t room_left)
{
    transfer->in = (fw_text){transfer->in.data + transfer->in.size - in_left, in_left};
    transfer->out += transfer->room - room_left;
    transfer->room = room_left;
}
