/* Many small allocations with one lifetime. `{}` is an empty arena. */
#pragma once

#include "core/error.h"
#include "core/text.h"

typedef struct {
    struct fw_arena_chunk *chunk;
} fw_arena;

/* `count` zeroed items, aligned for any type. */
[[nodiscard]] void *fw_arena_allocate(fw_arena *arena, size_t count, size_t item_size,
                                      fw_error *error);

/* A copy that ends in NUL. */
[[nodiscard]] char *fw_arena_copy(fw_arena *arena, fw_text text, fw_error *error);

[[nodiscard]] char *fw_arena_printf(fw_arena *arena, fw_error *error, const char *format, ...)
    FW_PRINTF(3);

void fw_arena_free(fw_arena *arena);
