/* The driver process, and the socket over which it is asked things. */
#pragma once

#include "core/rows.h"

#include <jansson.h>
#include <sys/types.h>

/* `{}` has not been started. */
typedef struct {
    pid_t process;
    int socket;
    const fw_monitor *monitor;
} fw_channel;

[[nodiscard]] bool fw_channel_start(fw_channel *channel, fw_error *error);

/* Takes the request, which is NULL if making it failed. The caller releases the reply. */
[[nodiscard]] json_t *fw_channel_ask(fw_channel *channel, json_t *request, fw_error *error);

void fw_channel_close(fw_channel *channel);
