#include "loaders/bare_csv.h"

#include "core/utf8.h"
#include "loaders/layout.h"
#include "loaders/lines.h"

#include <sys/stat.h>

enum { BLOCK_SIZE = 128 << 10 };

/* CSV ends a row at a lone CR, and refuses bytes that are not UTF-8. `lines` ends in a newline. */
static bool are_bare(fw_text lines)
{
    const char *end = lines.data + lines.size;
    for (const char *at = lines.data; (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if (at[1] != '\n') {
            return false;
        }
    }
    return !memchr(lines.data, '"', lines.size) && fw_utf8_is_valid(lines);
}

/* `top` is what each file must start with, since CSV matches columns by name. */
static bool is_bare_file(const char *path, fw_text top, const fw_input_settings *settings,
                         fw_buffer *block)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    fw_error ignored;
    fw_feed feed;
    bool is_bare = fw_feed_open(&feed, path, settings, &ignored);
    fw_text head = fw_skip_top(fw_feed_head(&feed), (size_t)settings->skip_lines);
    is_bare &= !head.size || (head.size >= top.size && memcmp(head.data, top.data, top.size) == 0);
    for (bool more = is_bare; more; more = is_bare && !feed.ended) {
        fw_buffer_clear(block);
        is_bare =
            fw_feed_take(&feed, BLOCK_SIZE, block, &ignored) && are_bare(fw_buffer_text(block));
    }
    fw_feed_close(&feed);
    return is_bare;
}

bool fw_is_bare_csv(const fw_files *files)
{
    const fw_input_settings *settings = &files->settings;
    fw_text head = fw_skip_top(fw_files_sample(files), (size_t)settings->skip_lines);
    char delimiter;
    if (!fw_input_delimiter(settings, ',', &delimiter, &(fw_error){})) {
        return false;
    }
    fw_layout layout = fw_layout_judge(head, delimiter, false, settings);
    fw_text rows = fw_skip_top(head, layout.has_header ? layout.title_lines + 1 : 0);
    fw_buffer block = {};
    bool is_bare = layout.width > 1;
    for (size_t i = files->sampled; is_bare && i < files->count; i++) {
        is_bare = is_bare_file(files->files[i].path, fw_text_between(head.data, rows.data),
                               settings, &block);
    }
    fw_buffer_free(&block);
    return is_bare;
}
