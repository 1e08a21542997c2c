#include "core/buffer.h"
#include "core/memory.h"
#include "loaders/codecs.h"
#include "tests/unit/harness.h"

#include <zlib.h>

/* Bit i of `parts` puts the i-th optional part in the header. */
static void append_member(fw_buffer *out, const char *text, unsigned parts)
{
    enum { GZIP_WRAPPER = 16, ROOM = 1000 };
    gz_header header = {.extra = parts & 1 ? (Bytef *)"BC\2\0xy" : nullptr,
                        .extra_len = 6,
                        .name = parts & 2 ? (Bytef *)"name" : nullptr,
                        .comment = parts & 4 ? (Bytef *)"comment" : nullptr,
                        .hcrc = (parts & 8) != 0};
    z_stream stream = {.next_in = (Bytef *)text,
                       .avail_in = (uInt)strlen(text),
                       .next_out = fw_buffer_reserve(out, ROOM),
                       .avail_out = ROOM};
    assert_int_equal(
        deflateInit2(&stream, (int)parts % 3 * 4, Z_DEFLATED, GZIP_WRAPPER + MAX_WBITS, 8, 0),
        Z_OK);
    assert_int_equal(deflateSetHeader(&stream, &header), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    out->size += stream.total_out;
    deflateEnd(&stream);
}

TEST(gzip_members_may_arrive_in_pieces_of_any_size)
{
    fw_buffer packed = {}, expected = {};
    for (unsigned parts = 0; parts < 32; parts++) {
        const char *text = parts % 5 ? &"row, row, row your boat\n"[parts % 7] : "";
        append_member(&packed, text, parts);
        fw_buffer_append_string(&expected, text);
    }
    const fw_codec *codec = fw_codec_find(fw_buffer_text(&packed));
    for (size_t piece = 1; piece < 100; piece++) {
        fw_error error;
        char out[1000];
        void *decoder = fw_allocate(1, codec->state_size, &error);
        assert_succeeds(decoder && codec->open(decoder, nullptr, &error));
        fw_transfer transfer = {{packed.data, 0}, out, sizeof out, true};
        for (size_t given = 0; given < packed.size;) {
            transfer.in.size += FW_MIN(piece, packed.size - given);
            given = FW_MIN(given + piece, packed.size);
            for (size_t left = 0; transfer.in.size && transfer.in.size != left;) {
                left = transfer.in.size;
                assert_succeeds(codec->decode(decoder, &transfer, &error));
            }
        }
        assert_true(transfer.complete);
        assert_true(
            fw_text_equal((fw_text){out, sizeof out - transfer.room}, fw_buffer_text(&expected)));
        free(decoder);
    }
    fw_buffer_free(&packed);
    fw_buffer_free(&expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gzip_members_may_arrive_in_pieces_of_any_size),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
