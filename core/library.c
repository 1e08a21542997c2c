#include "core/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Unloading a library that has started threads of its own is not safe. */
enum { OPEN_FLAGS = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE };

static void *open_library(const fw_library *library, fw_error *error)
{
    const char *path = secure_getenv(library->variable);
    if (path && *path) {
        void *handle = dlopen(path, OPEN_FLAGS);
        if (!handle) {
            fw_error_set(error, FW_IO_ERROR, "cannot load the library that %s names: %s",
                         library->variable, dlerror());
        }
        return handle;
    }
    for (size_t i = 0; i < FW_COUNT(library->files) && library->files[i]; i++) {
        void *handle = dlopen(library->files[i], OPEN_FLAGS);
        if (handle) {
            return handle;
        }
        if (i == 0) {
            fw_error_set(error, FW_IO_ERROR, "cannot load %s; %s, or set %s to its path", dlerror(),
                         library->remedy, library->variable);
        }
    }
    return nullptr;
}

static bool find_symbols(const fw_library *library, void *handle, char *table, fw_error *error)
{
    for (const fw_symbol *symbol = library->symbols; symbol->name; symbol++) {
        void *address = dlsym(handle, symbol->name);
        if (!address) {
            return fw_fail(error, FW_IO_ERROR, "%s lacks the function %s, so it may be too old; %s",
                           library->files[0], symbol->name, library->remedy);
        }
        memcpy(table + symbol->offset, (const void *)&address, sizeof address);
    }
    return true;
}

bool fw_library_load(const fw_library *library, void *table, fw_error *error)
{
    void *handle = open_library(library, error);
    if (!handle) {
        return false;
    }
    bool found = find_symbols(library, handle, table, error);
    dlclose(handle);
    return found;
}
