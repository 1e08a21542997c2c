#include "core/memory.h"

#include <stdckdint.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

void *fw_allocate(size_t count, size_t item_size, fw_error *error)
{
    void *memory = calloc(count ? count : 1, item_size ? item_size : 1);
    if (!memory) {
        fw_fail_memory(error);
    }
    return memory;
}

void *fw_reserve_table(size_t count, size_t item_size, fw_error *error)
{
    size_t size;
    void *memory;
    if (ckd_mul(&size, count, item_size) ||
        posix_memalign(&memory, size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, size ? size : 1)) {
        fw_fail_memory(error);
        return nullptr;
    }
    if (size >= HUGE_PAGE) {
        madvise(memory, size, MADV_HUGEPAGE); /* only a hint: a refusal costs speed alone */
    }
    return memory;
}

void *fw_allocate_table(size_t count, size_t item_size, fw_error *error)
{
    void *memory = fw_reserve_table(count, item_size, error);
    size_t size = count * item_size;
    /* Dropping whole pages zeroes them, and only those that are then used cost time or memory. */
    size_t dropped = size / HUGE_PAGE * HUGE_PAGE;
    if (!memory || (dropped && madvise(memory, dropped, MADV_DONTNEED) != 0)) {
        dropped = 0;
    }
    if (memory) {
        memset((char *)memory + dropped, 0, size - dropped);
    }
    return memory;
}

char *fw_copy_text(fw_text text, fw_error *error)
{
    char *copy = fw_allocate(text.size + 1, 1, error);
    if (copy && text.size) {
        memcpy(copy, text.data, text.size);
    }
    return copy;
}
