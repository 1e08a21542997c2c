/* The version, errors and memory of the public interface. */
#include "api/internal.h"

#include <stdio.h>
#include <stdlib.h>

#define SAME_STATUS(name) ((int)FARROW_##name == (int)FW_##name)
static_assert(SAME_STATUS(OK) && SAME_STATUS(BAD_INPUT) && SAME_STATUS(BAD_USAGE) &&
                  SAME_STATUS(IO_ERROR) && SAME_STATUS(NO_MEMORY) && SAME_STATUS(CANCELLED),
              "a status is converted by a cast");

const char *farrow_version(void) { return FARROW_VERSION; }

void farrow_free(void *memory) { free(memory); }

bool fw_api_report(bool ok, const fw_error *failure, farrow_error *error)
{
    if (!ok) {
        fw_error placed = *failure;
        if (placed.row) {
            fw_error_prefix(&placed, "row %zu", placed.row);
        }
        error->status = (farrow_status)placed.status;
        snprintf(error->message, sizeof error->message, "%s", placed.message);
    }
    return ok;
}

void *fw_api_deliver(void *object, const fw_error *failure, farrow_error *error)
{
    fw_api_report(object != nullptr, failure, error);
    return object;
}
