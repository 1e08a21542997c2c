/* Files, folders, globs or "-" as rows, in any format that farrow reads: a command's DATA.
 *
 * Put `fw_input_options` among the command's tables, set the last fields of `fw_input_settings`
 * (labels_required, label, inputs, threads, report), and open. The report then has the format. */
#pragma once

#include "core/rows.h"
#include "loaders/settings.h"

[[nodiscard]] fw_stream *fw_input_open_stream(char *const *paths, size_t count,
                                              const fw_input_settings *settings, fw_error *error);

[[nodiscard]] fw_source *fw_input_open_source(char *const *paths, size_t count,
                                              const fw_input_settings *settings,
                                              const fw_monitor *monitor, fw_error *error);
