#include "core/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote users' paths and data, which must not steer the terminal that shows them. */
static void show_controls(fw_error *error)
{
    enum { ESCAPE_SIZE = 4 };
    const fw_error raw = *error;
    char *out = error->message;
    const char *last = error->message + sizeof error->message - 1;
    for (const unsigned char *at = (const unsigned char *)raw.message; *at && out < last; at++) {
        bool is_c1 = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        if (!is_c1 && *at != 0x7f && (*at >= ' ' || *at == '\n' || *at == '\t')) {
            *out++ = (char)*at;
        } else if (last - out >= ESCAPE_SIZE) {
            at += is_c1;
            out += snprintf(out, ESCAPE_SIZE + 1, "\\x%02x", *at);
        }
    }
    *out = '\0';
}

static void set_with_cause(fw_error *error, const char *cause, const char *format,
                           va_list arguments)
{
    vsnprintf(error->message, sizeof error->message, format, arguments);
    size_t used = strlen(error->message);
    size_t room = sizeof error->message - used;
    if (room > 3) {
        snprintf(error->message + used, room, ": %.*s", (int)room - 3, cause);
    }
    show_controls(error);
}

void fw_error_set(fw_error *error, fw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    show_controls(error);
    error->status = status;
    error->row = 0;
}

void fw_error_set_errno(fw_error *error, const char *format, ...)
{
    char description[128];
    error->status = errno == ENOMEM ? FW_NO_MEMORY : FW_IO_ERROR;
    error->row = 0;
    const char *cause = strerror_r(errno, description, sizeof description);
    va_list arguments;
    va_start(arguments, format);
    set_with_cause(error, cause, format, arguments);
    va_end(arguments);
}

void fw_error_prefix(fw_error *error, const char *format, ...)
{
    fw_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    set_with_cause(error, cause.message, format, arguments);
    va_end(arguments);
}
