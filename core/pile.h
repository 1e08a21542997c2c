/* The storage under spools. A pile is a run of bytes that grows at its end, kept in chunks: in
 * memory while its store's budget lasts, and in the store's scratch file after that. */
#pragma once

#include "core/spool.h"

/* Start with `{.store = store}`. */
typedef struct {
    fw_spool_store *store;
    uint64_t size;
    uint64_t rows;    /* for the owner to count */
    fw_buffer chunks; /* all but the last bytes */
    fw_buffer tail;
} fw_pile;

void fw_spool_store_retain(fw_spool_store *store);

/* Changes the count of bytes that the store's hoards take, and returns it. */
size_t fw_spool_store_hoard(fw_spool_store *store, ptrdiff_t change);

[[nodiscard]] bool fw_pile_append(fw_pile *pile, fw_text bytes, fw_error *error);

/* Puts away the last bytes too if the store's piles hold too many of those. Call it on pausing. */
[[nodiscard]] bool fw_pile_rest(fw_pile *pile, fw_error *error);

/* Moves the content of `other` to the end of `pile`. Whole chunks are not copied. */
[[nodiscard]] bool fw_pile_absorb(fw_pile *pile, fw_pile *other, fw_error *error);

/* Safe on any thread. */
[[nodiscard]] bool fw_pile_read(const fw_pile *pile, uint64_t offset, size_t size, char *out,
                                fw_error *error);

/* Empties the pile, and gives its chunks back to the store. */
void fw_pile_clear(fw_pile *pile);
