#include "core/text.h"

int fw_text_compare(fw_text a, fw_text b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

bool fw_text_equal_folded(fw_text a, fw_text b)
{
    if (a.size != b.size) {
        return false;
    }
    for (size_t i = 0; i < a.size; i++) {
        if (fw_to_lower(a.data[i]) != fw_to_lower(b.data[i])) {
            return false;
        }
    }
    return true;
}

fw_text fw_text_trim(fw_text text)
{
    while (text.size && fw_is_space(text.data[0])) {
        text.data++;
        text.size--;
    }
    while (text.size && fw_is_space(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

bool fw_text_next_item(fw_text *rest, char separator, fw_text *item)
{
    if (!rest->data) {
        return false;
    }
    const char *end = memchr(rest->data, separator, rest->size);
    *item = (fw_text){rest->data, end ? (size_t)(end - rest->data) : rest->size};
    *rest = end ? (fw_text){end + 1, rest->size - item->size - 1} : (fw_text){};
    return true;
}

fw_text fw_text_next_word(fw_text *rest)
{
    while (rest->size && fw_is_space(rest->data[0])) {
        *rest = fw_text_after(*rest, 1);
    }
    fw_text word = {rest->data, 0};
    while (word.size < rest->size && !fw_is_space(word.data[word.size])) {
        word.size++;
    }
    *rest = fw_text_after(*rest, word.size);
    return word;
}
