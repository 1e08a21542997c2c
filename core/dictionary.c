#include "core/dictionary.h"

#include "core/hash.h"
#include "core/memory.h"

typedef struct {
    uint64_t hash;
    size_t start;
    size_t size;
} entry;

fw_text fw_dictionary_text(const fw_dictionary *dictionary, size_t number)
{
    const entry *found = &FW_ITEMS(entry, dictionary->entries)[number];
    return (fw_text){dictionary->bytes.data + found->start, found->size};
}

/* The slot that holds `text`, or the empty one where it belongs. */
static uint32_t *slot_of(const fw_dictionary *dictionary, fw_text text, uint64_t hash)
{
    const entry *entries = FW_ITEMS(entry, dictionary->entries);
    for (size_t probe = hash;; probe++) {
        uint32_t *slot = &dictionary->slots[probe & (dictionary->slot_count - 1)];
        if (!*slot || (entries[*slot - 1].hash == hash &&
                       fw_text_equal(fw_dictionary_text(dictionary, *slot - 1), text))) {
            return slot;
        }
    }
}

static bool grow(fw_dictionary *dictionary, fw_error *error)
{
    size_t slot_count = FW_MAX(dictionary->slot_count * 2, 16);
    if (slot_count > UINT32_MAX) {
        return fw_fail(error, FW_BAD_INPUT, "more than a billion distinct values");
    }
    uint32_t *slots = fw_allocate(slot_count, sizeof *slots, error);
    if (!slots) {
        return false;
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    for (size_t i = 0; i < dictionary->count; i++) {
        uint64_t hash = FW_ITEMS(entry, dictionary->entries)[i].hash;
        *slot_of(dictionary, fw_dictionary_text(dictionary, i), hash) = (uint32_t)i + 1;
    }
    return true;
}

size_t fw_dictionary_find(const fw_dictionary *dictionary, fw_text text)
{
    uint32_t slot = dictionary->count ? *slot_of(dictionary, text, fw_hash_text(text, 0)) : 0;
    return slot ? slot - 1 : FW_NOT_FOUND;
}

bool fw_dictionary_add(fw_dictionary *dictionary, fw_text text, size_t *number, fw_error *error)
{
    if (dictionary->count * 2 >= dictionary->slot_count && !grow(dictionary, error)) {
        return false;
    }
    uint64_t hash = fw_hash_text(text, 0);
    uint32_t *slot = slot_of(dictionary, text, hash);
    if (!*slot) {
        if (!fw_buffer_reserve(&dictionary->entries, sizeof(entry)) ||
            !fw_buffer_reserve(&dictionary->bytes, text.size + 1)) {
            return fw_fail_memory(error);
        }
        FW_PUSH(entry, &dictionary->entries, {hash, dictionary->bytes.size, text.size});
        fw_buffer_append_text(&dictionary->bytes, text);
        fw_buffer_append_char(&dictionary->bytes, '\0');
        *slot = (uint32_t)++dictionary->count;
    }
    if (number) {
        *number = *slot - 1;
    }
    return true;
}

bool fw_dictionary_add_all(fw_dictionary *dictionary, const fw_dictionary *other, fw_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < other->count; i++) {
        ok = fw_dictionary_add(dictionary, fw_dictionary_text(other, i), nullptr, error);
    }
    return ok;
}

void fw_dictionary_free(fw_dictionary *dictionary)
{
    fw_buffer_free(&dictionary->bytes);
    fw_buffer_free(&dictionary->entries);
    free(dictionary->slots);
    *dictionary = (fw_dictionary){};
}
