/* The slots that one row has so far: a hash set that stays in the fastest cache however large the
 * model's table is. A key is a slot with the row's stamp above it, so a new row seldom needs the
 * set cleared. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

enum { FW_STAMP_SHIFT = 28 };

/* `{}` is ready for fw_slot_set_restart. */
typedef struct {
    fw_buffer keys; /* as many as any row has used since they were cleared */
    size_t room;    /* slots that the present row may add */
    uint32_t shift;
    uint32_t stamp;
} fw_slot_set;

/* Empties the set, and makes room for `count` slots. False without memory. */
[[nodiscard]] bool fw_slot_set_restart(fw_slot_set *set, size_t count);

/* Returns whether the slot is new. */
static inline bool fw_slot_set_add(fw_slot_set set, uint32_t slot)
{
    uint32_t *keys = FW_ITEMS(uint32_t, set.keys);
    uint32_t key = slot | set.stamp;
    uint32_t at = slot * 0x9e3779b1U >> set.shift;
    /* One test, and seldom true, for a place that another of this row's slots has. */
    while (__builtin_expect((keys[at] ^ key) - 1 < (1U << FW_STAMP_SHIFT) - 1, false)) {
        at = (at + 1) & UINT32_MAX >> set.shift;
    }
    bool is_new = keys[at] != key;
    keys[at] = key;
    return is_new;
}
