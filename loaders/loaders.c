/* Finding a loader, and setting its options. */
#include "loaders/formats.h"

#define ROW(name, ...) &fw_##name##_loader,
const fw_loader *const fw_loaders[] = {FW_LOADERS(ROW, ROW) nullptr};

static bool lists(const char *names, fw_text name)
{
    fw_text rest = names ? fw_text_of(names) : (fw_text){};
    for (fw_text item; fw_text_next_item(&rest, ',', &item);) {
        if (fw_text_equal(item, name)) {
            return true;
        }
    }
    return false;
}

const fw_loader *fw_loader_find(fw_text name)
{
    const char *dot = memrchr(name.data, '.', name.size);
    fw_text class_name = dot ? (fw_text){dot + 1, (size_t)(name.data + name.size - dot - 1)} : name;
    for (const fw_loader *const *loader = fw_loaders; *loader; loader++) {
        if (fw_text_is(name, (*loader)->name) || lists((*loader)->sql_name, name) ||
            lists((*loader)->pig_names, class_name)) {
            return *loader;
        }
    }
    return nullptr;
}

enum { MOST_OPTIONS = 16 };

/* Fills `table` with the rows that apply to the loader, and the row that ends a table. */
static void select_options(const fw_loader *loader, fw_option table[MOST_OPTIONS])
{
    const fw_option_group all[] = {
        {fw_input_options, nullptr}, {fw_script_input_options, nullptr}, {}};
    size_t count = 0;
    fw_text rest = fw_text_of(loader->options);
    for (fw_text name; count < MOST_OPTIONS - 1 && fw_text_next_item(&rest, ',', &name);) {
        table[count++] = *fw_options_find(all, name);
    }
    table[count] = (fw_option){};
}

bool fw_loader_set(const fw_loader *loader, fw_input_settings *settings, fw_text name,
                   fw_text value, fw_arena *arena, fw_error *error)
{
    fw_option table[MOST_OPTIONS];
    select_options(loader, table);
    return fw_options_set((fw_option_group[]){{table, settings}, {}}, name, value, arena, error);
}
