/* What has run: an SQLite database in the project's .farrow folder. history.c has its tables. */
#pragma once

#include "core/arena.h"

#include <jansson.h>

typedef struct fw_history fw_history;

/* To read. A project that has never run has an empty history. */
[[nodiscard]] fw_history *fw_history_open(const char *project_folder, fw_error *error);

/* To write, which one process at a time may do. If another is, this fails and sets *busy. It waits
 * until the jobs of an earlier writer that was killed have stopped. */
[[nodiscard]] fw_history *fw_history_claim(const char *project_folder, bool *busy, fw_error *error);

/* Accepts nullptr. */
void fw_history_close(fw_history *history);

/* The .farrow folder. */
const char *fw_history_folder(const fw_history *history);

/* Whether another process is running the project now. */
bool fw_history_is_live(const fw_history *history);

/* Runs statements that take no arguments. */
[[nodiscard]] bool fw_history_execute(fw_history *history, const char *sql, fw_error *error);

/* These run one statement. `types` has a letter for each further argument: i int64_t, d double (NaN
 * is null), s a string or nullptr, b fw_text. Arguments past the statement's last are ignored.
 *
 * They give a new array with an object for each row; a new object for the first row, which is empty
 * if there is none; and nothing. */
[[nodiscard]] json_t *fw_history_rows(fw_history *history, fw_error *error, const char *sql,
                                      const char *types, ...);
[[nodiscard]] json_t *fw_history_row(fw_history *history, fw_error *error, const char *sql,
                                     const char *types, ...);
[[nodiscard]] bool fw_history_write(fw_history *history, fw_error *error, const char *sql,
                                    const char *types, ...);

/* A number in a row; 0 for null. */
static inline int64_t fw_member_integer(const json_t *row, const char *name)
{
    return json_integer_value(json_object_get(row, name));
}

/* NaN for null. */
double fw_member_number(const json_t *row, const char *name);
