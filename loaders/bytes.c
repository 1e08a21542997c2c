/* A stack of stages: the descriptor, perhaps a decompressor, perhaps a change of encoding. */
#include "loaders/bytes.h"

#include "core/memory.h"
#include "loaders/codecs.h"
#include "loaders/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    INPUT_STEP = 64 << 10,
    LEAST_ROOM = 16, /* a decoder needs room for a whole character */
};

typedef struct {
    const fw_codec *codec;
    void *state;
    fw_buffer input;
    size_t used; /* of `input` */
    bool input_ended;
    bool complete;
} stage;

struct fw_bytes {
    const char *name;
    int descriptor;
    uint64_t regular_size;
    char head[FW_CODEC_HEAD_SIZE]; /* read to choose a decompressor, since pipes cannot rewind */
    fw_text head_left;
    size_t stage_count;
    stage stages[2];
};

static bool read_descriptor(fw_bytes *bytes, char *out, size_t room, size_t *got, fw_error *error)
{
    ssize_t size;
    do {
        size = read(bytes->descriptor, out, room);
    } while (size < 0 && errno == EINTR);
    *got = size > 0 ? (size_t)size : 0;
    return size >= 0 || fw_fail_errno(error, "cannot read %s", bytes->name);
}

static bool read_stored(fw_bytes *bytes, char *out, size_t room, size_t *got, fw_error *error)
{
    if (!bytes->head_left.size) {
        return read_descriptor(bytes, out, room, got, error);
    }
    *got = FW_MIN(room, bytes->head_left.size);
    memcpy(out, bytes->head_left.data, *got);
    bytes->head_left = fw_text_after(bytes->head_left, *got);
    return true;
}

static bool read_through(fw_bytes *bytes, size_t depth, char *out, size_t room, size_t *got,
                         fw_error *error);

static bool refill(fw_bytes *bytes, size_t depth, fw_error *error)
{
    stage *self = &bytes->stages[depth - 1];
    if (self->used) {
        self->input.size -= self->used;
        memmove(self->input.data, self->input.data + self->used, self->input.size);
        self->used = 0;
    }
    char *room = fw_buffer_reserve(&self->input, INPUT_STEP);
    size_t got = 0;
    bool ok = room ? read_through(bytes, depth - 1, room, INPUT_STEP, &got, error)
                   : fw_fail_memory(error);
    self->input.size += got;
    self->input_ended = got == 0;
    return ok;
}

/* Gives some of what the first `depth` stages make, and nothing only at the end. */
static bool read_through(fw_bytes *bytes, size_t depth, char *out, size_t room, size_t *got,
                         fw_error *error)
{
    if (depth == 0) {
        return read_stored(bytes, out, room, got, error);
    }
    stage *self = &bytes->stages[depth - 1];
    for (;;) {
        fw_text in = fw_text_after(fw_buffer_text(&self->input), self->used);
        fw_transfer transfer = {in, out, room, self->complete};
        bool at_rest = self->complete && in.size == 0;
        if (!at_rest && !self->codec->decode(self->state, &transfer, error)) {
            return fw_fail_within(error, "%s", bytes->name);
        }
        self->used += in.size - transfer.in.size;
        self->complete = transfer.complete;
        *got = room - transfer.room;
        bool stuck = transfer.in.size == in.size;
        if (*got) {
            return true;
        }
        if (stuck && self->input_ended) {
            return at_rest ||
                   fw_fail(error, FW_BAD_INPUT, "%s: the %s data is cut short; get the whole file",
                           bytes->name, self->codec->name);
        }
        if (stuck && !refill(bytes, depth, error)) {
            return false;
        }
    }
}

bool fw_bytes_read(fw_bytes *bytes, size_t size, fw_buffer *out, bool *ended, fw_error *error)
{
    *ended = false;
    for (size_t goal = out->size + size; !*ended && out->size < goal;) {
        size_t room = FW_MAX(goal - out->size, LEAST_ROOM);
        char *at = fw_buffer_reserve(out, room);
        size_t got = 0;
        if (!at) {
            return fw_fail_memory(error);
        }
        if (!read_through(bytes, bytes->stage_count, at, room, &got, error)) {
            return false;
        }
        out->size += got;
        *ended = got == 0;
    }
    return true;
}

static bool add_stage(fw_bytes *bytes, const fw_codec *codec, const char *parameter,
                      fw_error *error)
{
    void *state = fw_allocate(1, codec->state_size, error);
    if (!state) {
        return false;
    }
    bytes->stages[bytes->stage_count++] = (stage){.codec = codec, .state = state, .complete = true};
    return !codec->open || codec->open(state, parameter, error);
}

static bool read_head(fw_bytes *bytes, fw_error *error)
{
    size_t size = 0;
    for (size_t got = 1; got && size < sizeof bytes->head; size += got) {
        if (!read_descriptor(bytes, bytes->head + size, sizeof bytes->head - size, &got, error)) {
            return false;
        }
    }
    bytes->head_left = (fw_text){bytes->head, size};
    return true;
}

static bool is_utf8(const char *encoding)
{
    return !encoding || fw_text_equal_folded(fw_text_of(encoding), FW_TEXT_LITERAL("utf-8")) ||
           fw_text_equal_folded(fw_text_of(encoding), FW_TEXT_LITERAL("utf8")) ||
           fw_text_equal_folded(fw_text_of(encoding), FW_TEXT_LITERAL("utf-8-sig"));
}

static bool start(fw_bytes *bytes, const char *path, const char *encoding, fw_error *error)
{
    bool is_standard = strcmp(path, "-") == 0;
    bytes->name = fw_path_name(path);
    bytes->descriptor =
        is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (bytes->descriptor < 0 || fstat(bytes->descriptor, &status) != 0) {
        return fw_fail_errno(error, "cannot open %s", bytes->name);
    }
    bytes->regular_size = S_ISREG(status.st_mode) && !is_standard ? (uint64_t)status.st_size : 0;
    if (S_ISFIFO(status.st_mode)) { /* lets the writer run on while we parse; it may be refused */
        fcntl(bytes->descriptor, F_SETPIPE_SZ, 1 << 20);
    }
    if (!read_head(bytes, error)) {
        return false;
    }
    const fw_codec *decompressor = fw_codec_find(bytes->head_left);
    return (!decompressor || add_stage(bytes, decompressor, nullptr, error)) &&
           (is_utf8(encoding) || add_stage(bytes, &fw_encoding_codec, encoding, error));
}

fw_bytes *fw_bytes_open(const char *path, const char *encoding, fw_error *error)
{
    fw_bytes *bytes = fw_allocate(1, sizeof *bytes, error);
    if (bytes && !start(bytes, path, encoding, error)) {
        fw_bytes_close(bytes);
        return nullptr;
    }
    return bytes;
}

uint64_t fw_bytes_plain_size(const fw_bytes *bytes)
{
    return bytes->stage_count ? 0 : bytes->regular_size;
}

void fw_bytes_close(fw_bytes *bytes)
{
    if (!bytes) {
        return;
    }
    for (size_t i = 0; i < bytes->stage_count; i++) {
        if (bytes->stages[i].codec->close) {
            bytes->stages[i].codec->close(bytes->stages[i].state);
        }
        free(bytes->stages[i].state);
        fw_buffer_free(&bytes->stages[i].input);
    }
    if (bytes->descriptor >= 0) {
        close(bytes->descriptor);
    }
    free(bytes);
}
