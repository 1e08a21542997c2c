#include "features/slot_set.h"

#include "core/memory.h"

/* A set is kept nearly empty, since each collision is a mispredicted branch, until it is so large
 * that cache misses cost more. */
enum { LEAST_BITS = 12, MOST_SPARSE_BITS = 18 };

static size_t room_in(uint32_t bits)
{
    return (size_t)1 << (bits - (bits < MOST_SPARSE_BITS ? 3 : 1));
}

bool fw_slot_set_restart(fw_slot_set *set, size_t count)
{
    uint32_t bits = LEAST_BITS;
    while (room_in(bits) < count && bits <= FW_STAMP_SHIFT) {
        bits++;
    }
    set->stamp += 1U << FW_STAMP_SHIFT;
    if (set->stamp == 0 || set->keys.failed) {
        set->stamp = 1U << FW_STAMP_SHIFT;
        fw_buffer_clear(&set->keys);
    }
    size_t size = sizeof(uint32_t) << bits;
    if (set->keys.size < size) {
        size_t extra = size - set->keys.size;
        void *fresh = fw_buffer_extend(&set->keys, extra);
        if (!fresh) {
            set->room = 0;
            return false;
        }
        memset(fresh, 0, extra);
    }
    set->shift = 32 - bits;
    set->room = bits > FW_STAMP_SHIFT ? SIZE_MAX : room_in(bits);
    return true;
}
