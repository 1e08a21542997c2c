/* Shared libraries that are loaded when a job first needs them, so that other jobs neither wait for
 * them at start-up nor need them installed. */
#pragma once

#include "core/error.h"

#include <stddef.h>

/* A function, and where its address goes in the caller's struct of function pointers. */
typedef struct {
    const char *name;
    size_t offset;
} fw_symbol;

/* For a struct whose field has the function's own name. */
#define FW_SYMBOL(table_type, function) {#function, offsetof(table_type, function)}

typedef struct {
    const char *files[4];     /* names for the dynamic linker to look for, in order */
    const char *variable;     /* an environment variable that gives a path to use instead */
    const char *remedy;       /* "install ..." */
    const fw_symbol *symbols; /* ends with a nullptr name */
} fw_library;

/* Fills `table` with the address of every symbol. The library stays loaded until the process ends,
 * so a second call is cheap. Safe on any thread. */
[[nodiscard]] bool fw_library_load(const fw_library *library, void *table, fw_error *error);
