#include "core/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void set_with_cause(fw_error *error, const char *cause, const char *format,
                           va_list arguments)
{
    vsnprintf(error->message, sizeof error->message, format, arguments);
    size_t used = strlen(error->message);
    size_t room = sizeof error->message - used;
    if (room > 3) {
        snprintf(error->message + used, room, ": %.*s", (int)room - 3, cause);
    }
}

void fw_error_set(fw_error *error, fw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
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
