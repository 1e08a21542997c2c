#include "loaders/lines.h"

#include "core/memory.h"

#if FW_HAS_X86_KERNELS
#include <immintrin.h>
#endif

enum { WINDOW_SIZE = 16 << 10 };

/* Moves the bytes up to and with the first newline at or after `from`, or all, to `taken`. */
static bool take_through_newline(fw_text *rest, size_t from, fw_text *taken)
{
    const char *newline =
        from < rest->size ? memchr(rest->data + from, '\n', rest->size - from) : nullptr;
    *taken = newline ? fw_text_between(rest->data, newline + 1) : *rest;
    *rest = fw_text_after(*rest, taken->size);
    return taken->size > 0;
}

bool fw_next_line(fw_text *rest, fw_text *line)
{
    if (!take_through_newline(rest, 0, line)) {
        return false;
    }
    line->size -= line->data[line->size - 1] == '\n';
    while (line->size && line->data[line->size - 1] == '\r') {
        line->size--;
    }
    *line = fw_without_byte_order_mark(*line);
    return true;
}

bool fw_next_window(fw_text *rest, fw_text *window)
{
    return take_through_newline(rest, WINDOW_SIZE, window);
}

fw_text fw_skip_top(fw_text head, size_t lines)
{
    head = fw_without_byte_order_mark(head.data ? head : FW_TEXT_LITERAL(""));
    for (fw_text line; lines && fw_next_line(&head, &line);) {
        lines--;
    }
    return head;
}

void fw_end_last_line(fw_buffer *lines)
{
    if (lines->size && lines->data[lines->size - 1] != '\n') {
        fw_buffer_append_char(lines, '\n');
    }
}

size_t fw_count_newlines(fw_text text)
{
    size_t count = 0;
    while (text.size) {
        /* Counting in a byte lets the compiler use its widest vectors. */
        size_t size = FW_MIN(text.size, 240);
        unsigned char some = 0;
        for (size_t i = 0; i < size; i++) {
            some = (unsigned char)(some + (text.data[i] == '\n'));
        }
        count += some;
        text = fw_text_after(text, size);
    }
    return count;
}

/* The top bit of each byte of `word` that equals `byte`. */
static inline uint64_t equal_bytes(uint64_t word, char byte)
{
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7fU;
    uint64_t difference = word ^ (0x0101010101010101U * (unsigned char)byte);
    return ~(((difference & low_bits) + low_bits) | difference | low_bits);
}

static size_t find_marks_portable(fw_text text, const char bytes[3], uint32_t *marks)
{
    const char first = bytes[0], second = bytes[1], third = bytes[2];
    size_t count = 0;
    for (size_t at = 0; at < text.size; at += 8) {
        uint64_t word;
        memcpy(&word, text.data + at, sizeof word);
        uint64_t hits =
            equal_bytes(word, first) | equal_bytes(word, second) | equal_bytes(word, third);
        if (text.size - at < 8) {
            hits &= (UINT64_C(1) << 8 * (text.size - at)) - 1;
        }
        for (; hits; hits &= hits - 1) {
            marks[count++] = (uint32_t)at + (uint32_t)__builtin_ctzll(hits) / 8;
        }
    }
    return count;
}

#if FW_HAS_X86_KERNELS
#define KERNEL FW_TARGET_AVX2 [[gnu::always_inline]] static inline

KERNEL uint64_t hits_in_32(const char *at, const char bytes[3], size_t kinds)
{
    __m256i text = _mm256_loadu_si256((const __m256i *)at);
    __m256i hits = _mm256_setzero_si256();
    for (size_t i = 0; i < kinds; i++) {
        hits |= _mm256_cmpeq_epi8(text, _mm256_set1_epi8(bytes[i]));
    }
    return (uint32_t)_mm256_movemask_epi8(hits);
}

/* Writes `stride` marks at a time, needed or not, so that the branch seldom depends on the data. */
KERNEL uint32_t *write_marks(const uint64_t *masks, size_t count, uint32_t at, size_t stride,
                             uint32_t *next)
{
    for (size_t i = 0; i < count; i++, at += 64) {
        uint64_t hits = masks[i];
        volatile uint32_t *out = next; /* packing these into vectors would be slower */
        next += _mm_popcnt_u64(hits);
        do {
            for (size_t j = 0; j < stride; j++) {
                *out++ = at + (uint32_t)_tzcnt_u64(hits);
                hits = _blsr_u64(hits);
            }
        } while (hits);
    }
    return next;
}

/* Comparing has a loop of its own, so that its loads never wait for the address of a mark. */
KERNEL size_t find_kinds(fw_text text, const char sought[3], size_t kinds, uint32_t *marks)
{
    enum { MASKS = 128 };
    const char bytes[] = {sought[0], sought[1], sought[2]};
    uint32_t *next = marks;
    for (uint32_t at = 0; at < text.size; at += MASKS * 64) {
        uint64_t masks[MASKS];
        size_t size = FW_MIN(text.size - at, MASKS * 64);
        size_t count = (size + 63) / 64;
        for (size_t i = 0; i < count; i++) {
            const char *line = text.data + at + i * 64;
            masks[i] = hits_in_32(line, bytes, kinds) | hits_in_32(line + 32, bytes, kinds) << 32;
        }
        masks[count - 1] = _bzhi_u64(masks[count - 1], (unsigned)(size - (count - 1) * 64));
        long long density = 0; /* in the first 256 bytes */
        for (size_t i = 0; i < FW_MIN(count, 4); i++) {
            density += _mm_popcnt_u64(masks[i]);
        }
        next = density <= 16   ? write_marks(masks, count, at, 4, next)
               : density <= 23 ? write_marks(masks, count, at, 6, next)
               : density <= 34 ? write_marks(masks, count, at, 9, next)
                               : write_marks(masks, count, at, 14, next);
    }
    return (size_t)(next - marks);
}

FW_TARGET_AVX2 static size_t find_marks_avx2(fw_text text, const char bytes[3], uint32_t *marks)
{
    return bytes[0] == bytes[1] && bytes[0] == bytes[2] ? find_kinds(text, bytes, 1, marks)
                                                        : find_kinds(text, bytes, 3, marks);
}

FW_TARGET_AVX512 [[gnu::always_inline]] static inline size_t
compress_kinds(fw_text text, const char bytes[3], size_t kinds, uint32_t *marks)
{
    const __m512i first = _mm512_set1_epi8(bytes[0]), second = _mm512_set1_epi8(bytes[1]),
                  third = _mm512_set1_epi8(bytes[2]);
    const __m512i places =
        _mm512_add_epi8(_mm512_set1_epi64(0x0706050403020100),
                        _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7) * 0x0808080808080808);
    __m512i base = _mm512_setzero_si512();
    uint32_t *next = marks;
    for (size_t at = 0; at < text.size; at += 64, base += _mm512_set1_epi32(64)) {
        __m512i line = _mm512_loadu_si512(text.data + at);
        uint64_t hits = _mm512_cmpeq_epi8_mask(line, first);
        if (kinds > 1) {
            hits |= _mm512_cmpeq_epi8_mask(line, second) | _mm512_cmpeq_epi8_mask(line, third);
        }
        /* Merged into a register rather than zeroed, which Zen 4 and 5 take for a dependency. */
        __m512i found = _mm512_mask_compress_epi8(line, hits, places);
        uint32_t *out = next;
        next += _mm_popcnt_u64(hits);
        do {
            _mm512_storeu_si512(out, _mm512_cvtepu8_epi32(_mm512_castsi512_si128(found)) | base);
            found = _mm512_alignr_epi64(found, found, 2);
            out += 16;
        } while (__builtin_expect(out < next, false));
    }
    while (next > marks && next[-1] >= text.size) {
        next--;
    }
    return (size_t)(next - marks);
}

FW_TARGET_AVX512 static size_t find_marks_avx512(fw_text text, const char bytes[3], uint32_t *marks)
{
    return bytes[0] == bytes[1] && bytes[0] == bytes[2] ? compress_kinds(text, bytes, 1, marks)
                                                        : compress_kinds(text, bytes, 3, marks);
}
#endif

size_t fw_find_marks(fw_text text, const char bytes[3], [[maybe_unused]] fw_cpu_level cpu,
                     uint32_t *marks)
{
#if FW_HAS_X86_KERNELS
    if (cpu >= FW_CPU_AVX2) {
        return (cpu == FW_CPU_AVX2 ? find_marks_avx2 : find_marks_avx512)(text, bytes, marks);
    }
#endif
    return find_marks_portable(text, bytes, marks);
}
