#include "core/pile.h"

#include "core/file.h"
#include "core/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 64 << 10,
    LEAST_CHUNK = 2 << 10, /* a smaller tail costs less to keep than to keep track of */
};

/* Half of the budget is for chunks, and half for the piles' tails. */
struct fw_spool_store {
    size_t budget;
    atomic_size_t references;
    atomic_size_t chunk_bytes;
    atomic_size_t tail_bytes;
    atomic_size_t hoard_bytes;

    pthread_mutex_t lock; /* guards the rest */
    int descriptor;
    uint64_t file_size;
    fw_buffer free_places; /* uint64_t: where whole chunks were; rewriting beats extending */
};

typedef struct {
    uint64_t end;   /* in the pile */
    uint64_t place; /* in the file */
    char *memory;   /* or nullptr */
} chunk;

static const char file_name[] = "the scratch file (TMPDIR chooses its folder)";

fw_spool_store *fw_spool_store_create(size_t budget, fw_error *error)
{
    fw_spool_store *store = fw_allocate(1, sizeof *store, error);
    if (store) {
        store->budget = budget;
        store->references = 1;
        store->descriptor = -1;
        pthread_mutex_init(&store->lock, nullptr);
    }
    return store;
}

void fw_spool_store_retain(fw_spool_store *store) { store->references++; }

size_t fw_spool_store_hoard(fw_spool_store *store, ptrdiff_t change)
{
    return store->hoard_bytes += (size_t)change;
}

void fw_spool_store_release(fw_spool_store *store)
{
    if (store && --store->references == 0) {
        if (store->descriptor >= 0) {
            close(store->descriptor);
        }
        pthread_mutex_destroy(&store->lock);
        fw_buffer_free(&store->free_places);
        free(store);
    }
}

static bool claim_place(fw_spool_store *store, size_t size, uint64_t *place, fw_error *error)
{
    pthread_mutex_lock(&store->lock);
    if (store->descriptor < 0) {
        store->descriptor = fw_scratch_file(error);
    }
    bool ok = store->descriptor >= 0;
    if (size == CHUNK_SIZE && store->free_places.size) {
        store->free_places.size -= sizeof *place;
        memcpy(place, store->free_places.data + store->free_places.size, sizeof *place);
    } else {
        *place = store->file_size;
        store->file_size += size;
    }
    pthread_mutex_unlock(&store->lock);
    return ok;
}

static bool write_at(int descriptor, fw_text bytes, uint64_t place, fw_error *error)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put =
            pwrite(descriptor, bytes.data + done, bytes.size - done, (off_t)(place + done));
        if (put < 0 && errno != EINTR) {
            return fw_fail_errno(error, "cannot write %s", file_name);
        }
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

static uint64_t stored_size(const fw_pile *pile)
{
    size_t count = FW_ITEM_COUNT(chunk, pile->chunks);
    return count ? FW_ITEMS(const chunk, pile->chunks)[count - 1].end : 0;
}

static bool add_chunk(fw_pile *pile, fw_text bytes, fw_error *error)
{
    fw_spool_store *store = pile->store;
    chunk added = {.end = stored_size(pile) + bytes.size};
    if (!fw_buffer_reserve(&pile->chunks, sizeof added)) {
        return fw_fail_memory(error);
    }
    if (store->chunk_bytes + bytes.size <= store->budget / 2) {
        added.memory = fw_copy_text(bytes, error);
        if (!added.memory) {
            return false;
        }
        store->chunk_bytes += bytes.size;
    } else if (!claim_place(store, bytes.size, &added.place, error) ||
               !write_at(store->descriptor, bytes, added.place, error)) {
        return false;
    }
    FW_PUSH(chunk, &pile->chunks, added);
    return true;
}

static void drop_tail(fw_pile *pile)
{
    pile->store->tail_bytes -= pile->tail.capacity;
    fw_buffer_free(&pile->tail);
}

static bool put_tail_away(fw_pile *pile, fw_error *error)
{
    if (pile->tail.size && !add_chunk(pile, fw_buffer_text(&pile->tail), error)) {
        return false;
    }
    pile->tail.size = 0;
    return true;
}

static bool extend_tail(fw_pile *pile, fw_text bytes, fw_error *error)
{
    size_t capacity = pile->tail.capacity;
    fw_buffer_append_text(&pile->tail, bytes);
    if (pile->tail.capacity != capacity) {
        pile->store->tail_bytes += pile->tail.capacity - capacity;
    }
    return fw_buffer_check(&pile->tail, error) &&
           (pile->tail.size < CHUNK_SIZE || put_tail_away(pile, error));
}

bool fw_pile_append(fw_pile *pile, fw_text bytes, fw_error *error)
{
    for (size_t done = 0; done < bytes.size;) {
        fw_text piece = {bytes.data + done,
                         FW_MIN(bytes.size - done, CHUNK_SIZE - pile->tail.size)};
        if (!(piece.size == CHUNK_SIZE ? add_chunk : extend_tail)(pile, piece, error)) {
            return false;
        }
        done += piece.size;
        pile->size += piece.size;
    }
    return true;
}

bool fw_pile_rest(fw_pile *pile, fw_error *error)
{
    if (pile->tail.capacity < LEAST_CHUNK || pile->store->tail_bytes <= pile->store->budget / 2) {
        return true;
    }
    if (!put_tail_away(pile, error)) {
        return false;
    }
    drop_tail(pile);
    return true;
}

bool fw_pile_absorb(fw_pile *pile, fw_pile *other, fw_error *error)
{
    if (other->chunks.size) {
        if (!put_tail_away(pile, error)) {
            return false;
        }
        if (!fw_buffer_reserve(&pile->chunks, other->chunks.size)) {
            return fw_fail_memory(error);
        }
        for (size_t i = 0; i < FW_ITEM_COUNT(chunk, other->chunks); i++) {
            chunk moved = FW_ITEMS(chunk, other->chunks)[i];
            moved.end += pile->size;
            FW_PUSH(chunk, &pile->chunks, moved);
        }
        pile->size = stored_size(pile);
        fw_buffer_free(&other->chunks);
    }
    pile->rows += other->rows;
    bool ok = fw_pile_append(pile, fw_buffer_text(&other->tail), error);
    fw_pile_clear(other);
    return ok && fw_pile_rest(pile, error);
}

bool fw_pile_read(const fw_pile *pile, uint64_t offset, size_t size, char *out, fw_error *error)
{
    const chunk *chunks = FW_ITEMS(const chunk, pile->chunks);
    size_t count = FW_ITEM_COUNT(chunk, pile->chunks);
    size_t at = 0;
    for (size_t high = count; at < high;) {
        size_t middle = at + (high - at) / 2;
        if (chunks[middle].end <= offset) {
            at = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; size && at < count; at++) {
        size_t within = offset - (at ? chunks[at - 1].end : 0);
        size_t piece = FW_MIN(size, chunks[at].end - offset);
        if (chunks[at].memory) {
            memcpy(out, chunks[at].memory + within, piece);
        } else if (!fw_read_at(pile->store->descriptor, out, piece, chunks[at].place + within,
                               file_name, error)) {
            return false;
        }
        out += piece;
        offset += piece;
        size -= piece;
    }
    if (size) {
        memcpy(out, pile->tail.data + (offset - stored_size(pile)), size);
    }
    return true;
}

void fw_pile_clear(fw_pile *pile)
{
    fw_spool_store *store = pile->store;
    const chunk *chunks = FW_ITEMS(const chunk, pile->chunks);
    for (size_t i = 0; i < FW_ITEM_COUNT(chunk, pile->chunks); i++) {
        size_t size = chunks[i].end - (i ? chunks[i - 1].end : 0);
        if (chunks[i].memory) {
            free(chunks[i].memory);
            store->chunk_bytes -= size;
        } else if (size == CHUNK_SIZE) { /* if this push fails, the place is merely not reused */
            pthread_mutex_lock(&store->lock);
            FW_PUSH(uint64_t, &store->free_places, chunks[i].place);
            pthread_mutex_unlock(&store->lock);
        }
    }
    fw_buffer_free(&pile->chunks);
    drop_tail(pile);
    *pile = (fw_pile){.store = store};
}
