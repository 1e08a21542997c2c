/* Adapters to each format's own library. All verify checksums, and read joined members. */
#include "loaders/codecs.h"

#include "loaders/lzo.h"

#include <bzlib.h>
#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <stdint.h>
#include <zstd.h>
#include <zstd_errors.h>

bool fw_fail_damaged(const char *format, const char *detail, fw_error *error)
{
    return fw_fail(error, FW_BAD_INPUT, "the %s data is damaged (%s); get a new copy of the file",
                   format, detail);
}

static bool is_gzip(fw_text head) { return fw_text_starts_with(head, "\x1f\x8b"); }

/* ISA-L inflates nearly three times as fast as zlib. Left to read a header itself, it would lose
 * its place where the header comes in two pieces. */
typedef struct {
    struct inflate_state stream;
    struct isal_gzip_header header;
    bool in_body;
} inflation;

static bool open_gzip(void *state, const char *, fw_error *)
{
    inflation *self = state;
    isal_inflate_init(&self->stream);
    isal_gzip_header_init(&self->header);
    self->stream.crc_flag = ISAL_GZIP_NO_HDR_VER;
    self->in_body = false;
    return true;
}

static bool decode_gzip(void *state, fw_transfer *transfer, fw_error *error)
{
    inflation *self = state;
    struct inflate_state *stream = &self->stream;
    stream->next_in = (uint8_t *)transfer->in.data;
    stream->avail_in = (uint32_t)transfer->in.size;
    stream->next_out = (uint8_t *)transfer->out;
    stream->avail_out = (uint32_t)transfer->room;
    int outcome = self->in_body ? ISAL_DECOMP_OK : isal_read_gzip_header(stream, &self->header);
    self->in_body = outcome == ISAL_DECOMP_OK;
    outcome = self->in_body ? isal_inflate(stream) : outcome;
    fw_transfer_advance(transfer, stream->avail_in, stream->avail_out);
    transfer->complete = stream->block_state == ISAL_BLOCK_FINISH;
    if (outcome < 0) {
        return fw_fail_damaged("gzip", "a check failed", error);
    }
    return !transfer->complete || open_gzip(self, nullptr, error);
}

/* "BZh9" could start a line of text, so the first block's mark, or the end's, is checked too. */
static bool is_bzip2(fw_text head)
{
    return head.size >= 10 && fw_text_starts_with(head, "BZh") &&
           (memcmp(head.data + 4, "1AY&SY", 6) == 0 ||
            memcmp(head.data + 4, "\x17\x72\x45\x38\x50\x90", 6) == 0);
}

static bool open_bzip2(void *state, const char *, fw_error *error)
{
    return BZ2_bzDecompressInit(state, 0, 0) == BZ_OK || fw_fail_memory(error);
}

static void close_bzip2(void *state) { BZ2_bzDecompressEnd(state); }

static bool decode_bzip2(void *state, fw_transfer *transfer, fw_error *error)
{
    bz_stream *stream = state;
    stream->next_in = (char *)transfer->in.data;
    stream->avail_in = (unsigned)transfer->in.size;
    stream->next_out = transfer->out;
    stream->avail_out = (unsigned)transfer->room;
    int outcome = BZ2_bzDecompress(stream);
    fw_transfer_advance(transfer, stream->avail_in, stream->avail_out);
    transfer->complete = outcome == BZ_STREAM_END;
    if (transfer->complete) {
        close_bzip2(stream);
        return open_bzip2(stream, nullptr, error);
    }
    return outcome == BZ_OK ||
           (outcome == BZ_MEM_ERROR ? fw_fail_memory(error)
                                    : fw_fail_damaged("bzip2", "a check failed", error));
}

static bool is_xz(fw_text head) { return fw_text_starts_with(head, "\3757zXZ"); }

static bool open_xz(void *state, const char *, fw_error *error)
{
    const uint64_t memory_limit = 512 << 20; /* xz -9 needs 65 MB */
    return lzma_stream_decoder(state, memory_limit, 0) == LZMA_OK || fw_fail_memory(error);
}

static bool decode_xz(void *state, fw_transfer *transfer, fw_error *error)
{
    lzma_stream *stream = state;
    if (transfer->complete && transfer->in.data[0] == '\0') { /* padding between members */
        fw_transfer_advance(transfer, transfer->in.size - 1, transfer->room);
        return true;
    }
    stream->next_in = (const uint8_t *)transfer->in.data;
    stream->avail_in = transfer->in.size;
    stream->next_out = (uint8_t *)transfer->out;
    stream->avail_out = transfer->room;
    lzma_ret outcome = lzma_code(stream, LZMA_RUN);
    fw_transfer_advance(transfer, stream->avail_in, stream->avail_out);
    transfer->complete = outcome == LZMA_STREAM_END;
    if (transfer->complete) {
        return open_xz(stream, nullptr, error);
    }
    return outcome == LZMA_OK || outcome == LZMA_BUF_ERROR ||
           (outcome == LZMA_MEM_ERROR || outcome == LZMA_MEMLIMIT_ERROR
                ? fw_fail_memory(error)
                : fw_fail_damaged("xz", "a check failed", error));
}

static void close_xz(void *state) { lzma_end(state); }

/* A frame, or the skippable frame that pzstd starts with. */
static bool is_zstd(fw_text head)
{
    return fw_text_starts_with(head, "\x28\xb5\x2f\xfd") ||
           fw_text_starts_with(head, "\x50\x2a\x4d\x18");
}

static bool open_zstd(void *state, const char *, fw_error *error)
{
    ZSTD_DCtx **context = state;
    *context = ZSTD_createDCtx();
    return *context || fw_fail_memory(error);
}

static bool decode_zstd(void *state, fw_transfer *transfer, fw_error *error)
{
    ZSTD_inBuffer in = {transfer->in.data, transfer->in.size, 0};
    ZSTD_outBuffer out = {transfer->out, transfer->room, 0};
    size_t outcome = ZSTD_decompressStream(*(ZSTD_DCtx **)state, &out, &in);
    fw_transfer_advance(transfer, in.size - in.pos, out.size - out.pos);
    transfer->complete = outcome == 0;
    return !ZSTD_isError(outcome) ||
           (ZSTD_getErrorCode(outcome) == ZSTD_error_memory_allocation
                ? fw_fail_memory(error)
                : fw_fail_damaged("zstd", ZSTD_getErrorName(outcome), error));
}

static void close_zstd(void *state) { ZSTD_freeDCtx(*(ZSTD_DCtx **)state); }

static const fw_codec *const decompressors[] = {
    &(fw_codec){"gzip", is_gzip, sizeof(inflation), open_gzip, decode_gzip, nullptr},
    &(fw_codec){"bzip2", is_bzip2, sizeof(bz_stream), open_bzip2, decode_bzip2, close_bzip2},
    &(fw_codec){"xz", is_xz, sizeof(lzma_stream), open_xz, decode_xz, close_xz},
    &(fw_codec){"zstd", is_zstd, sizeof(ZSTD_DCtx *), open_zstd, decode_zstd, close_zstd},
    &fw_lzop_codec,
};

const fw_codec *fw_codec_find(fw_text head)
{
    for (size_t i = 0; i < FW_COUNT(decompressors); i++) {
        if (decompressors[i]->recognises(head)) {
            return decompressors[i];
        }
    }
    return nullptr;
}

/* The C library's own, as POSIX declares them. Where GNU libiconv is installed, its <iconv.h> would
 * rename them, and make it one more library for the extension and the wheel to carry. */
void *iconv_open(const char *to, const char *from);
size_t iconv(void *converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(void *converter);

typedef struct {
    void *converter;
    const char *name; /* nullptr until the converter is open */
} conversion;

static bool open_encoding(void *state, const char *encoding, fw_error *error)
{
    conversion *self = state;
    self->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)self->converter == -1) {
        return fw_fail(error, FW_BAD_USAGE,
                       "the encoding '%s' is not known; `iconv --list` shows those that are",
                       encoding);
    }
    self->name = encoding;
    return true;
}

static bool decode_encoding(void *state, fw_transfer *transfer, fw_error *error)
{
    conversion *self = state;
    char *in = (char *)transfer->in.data;
    bool stopped = iconv(self->converter, &in, &transfer->in.size, &transfer->out,
                         &transfer->room) == (size_t)-1;
    transfer->in.data = in;
    transfer->complete = true;
    return !stopped || errno != EILSEQ ||
           fw_fail(error, FW_BAD_INPUT, "the text is not all %s; check --encoding", self->name);
}

static void close_encoding(void *state)
{
    conversion *self = state;
    if (self->name) {
        iconv_close(self->converter);
    }
}

const fw_codec fw_encoding_codec = {.name = "text",
                                    .state_size = sizeof(conversion),
                                    .open = open_encoding,
                                    .decode = decode_encoding,
                                    .close = close_encoding};
