/* Allocation that reports failure through fw_error. Release everything here with free(). */
#pragma once

#include "core/error.h"
#include "core/text.h"

#include <stdlib.h>

#define FW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FW_MAX(a, b) ((a) > (b) ? (a) : (b))

/* `count` zeroed items. */
[[nodiscard]] void *fw_allocate(size_t count, size_t item_size, fw_error *error);

/* The same for a table that is read at random: aligned to cache lines, on huge pages if large. */
[[nodiscard]] void *fw_allocate_table(size_t count, size_t item_size, fw_error *error);

/* Such a table, not zeroed: its pages cost nothing until they are written. */
[[nodiscard]] void *fw_reserve_table(size_t count, size_t item_size, fw_error *error);

/* A copy that ends in NUL. */
[[nodiscard]] char *fw_copy_text(fw_text text, fw_error *error);
