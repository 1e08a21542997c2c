/* Errors. A function that can fail returns false (or nullptr) and fills the caller's fw_error. */
#pragma once

#include <stddef.h>

#define FW_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define FW_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef enum {
    FW_OK,
    FW_BAD_INPUT, /* data, a script or a model file */
    FW_BAD_USAGE, /* options or arguments */
    FW_IO_ERROR,
    FW_NO_MEMORY,
    FW_CANCELLED,
} fw_status;

/* Holds its message inline, so that reporting a failure never allocates. */
typedef struct {
    fw_status status;
    size_t row; /* where one row of a batch is at fault, its index plus one; else 0 */
    char message[1024];
} fw_error;

/* Messages read "place: cause; remedy", in lower case with no full stop. */
void fw_error_set(fw_error *error, fw_status status, const char *format, ...) FW_PRINTF(3);

/* Sets "<formatted text>: <description of errno>". */
void fw_error_set_errno(fw_error *error, const char *format, ...) FW_PRINTF(2);

/* Puts "<formatted text>: " before the message that is there. */
void fw_error_prefix(fw_error *error, const char *format, ...) FW_PRINTF(2);

/* For `return fw_fail(...)`. Macros, so that the compiler can see that the result is false. */
#define fw_fail(...) (fw_error_set(__VA_ARGS__), fw_failure())
#define fw_fail_errno(...) (fw_error_set_errno(__VA_ARGS__), fw_failure())
#define fw_fail_within(...) (fw_error_prefix(__VA_ARGS__), fw_failure())
#define fw_fail_row(error, index, ...)                                                             \
    (fw_error_set(error, FW_BAD_INPUT, __VA_ARGS__), (error)->row = (index) + 1, fw_failure())
#define fw_fail_memory(error) fw_fail(error, FW_NO_MEMORY, "out of memory")

static inline bool fw_failure(void) { return false; }
