#include "core/arena.h"

#include "core/buffer.h"
#include "core/memory.h"

#include <stdckdint.h>
#include <stdint.h>

enum { CHUNK_SIZE = 16 << 10, ALIGNMENT = alignof(max_align_t) };

struct fw_arena_chunk {
    struct fw_arena_chunk *previous;
    size_t used;
    size_t capacity;
    alignas(ALIGNMENT) char bytes[];
};

void *fw_arena_allocate(fw_arena *arena, size_t count, size_t item_size, fw_error *error)
{
    size_t size;
    if (ckd_mul(&size, count, item_size) || size > SIZE_MAX / 2) {
        fw_fail_memory(error);
        return nullptr;
    }
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct fw_arena_chunk *chunk = arena->chunk;
    if (!chunk || size > chunk->capacity - chunk->used) {
        size_t capacity = FW_MAX(size, CHUNK_SIZE);
        chunk = fw_allocate(1, sizeof *chunk + capacity, error);
        if (!chunk) {
            return nullptr;
        }
        chunk->previous = arena->chunk;
        chunk->capacity = capacity;
        arena->chunk = chunk;
    }
    void *memory = chunk->bytes + chunk->used;
    chunk->used += size;
    return memory;
}

char *fw_arena_copy(fw_arena *arena, fw_text text, fw_error *error)
{
    char *copy = fw_arena_allocate(arena, text.size + 1, 1, error);
    if (copy && text.size) {
        memcpy(copy, text.data, text.size);
    }
    return copy;
}

char *fw_arena_printf(fw_arena *arena, fw_error *error, const char *format, ...)
{
    fw_buffer text = {};
    va_list arguments;
    va_start(arguments, format);
    fw_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    char *copy = fw_buffer_check(&text, error) ? fw_arena_copy(arena, fw_buffer_text(&text), error)
                                               : nullptr;
    fw_buffer_free(&text);
    return copy;
}

void fw_arena_free(fw_arena *arena)
{
    while (arena->chunk) {
        struct fw_arena_chunk *previous = arena->chunk->previous;
        free(arena->chunk);
        arena->chunk = previous;
    }
}
