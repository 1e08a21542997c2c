/* Runs a program (pig/program.h) on batches, on any number of threads at once. */
#pragma once

#include "pig/program.h"

typedef struct fw_machine fw_machine;

/* `loaded` is the loader's schema. It, the program and the session must outlive the machine. */
[[nodiscard]] fw_machine *fw_machine_create(const fw_program *program, const fw_column *loaded,
                                            fw_session *session, fw_error *error);

/* Accepts NULL. */
void fw_machine_destroy(fw_machine *machine);

/* Fills a batch that has the loader's schema. */
typedef bool fw_batch_filler(void *context, fw_batch *loaded, fw_error *error);

/* Replaces the batch's rows with the outputs for the rows that `fill` gives. `fill` is lent the
 * batch's block. */
[[nodiscard]] bool fw_machine_run(fw_machine *machine, fw_batch_filler *fill, void *context,
                                  fw_batch *batch, fw_error *error);

/* Keeps the positions that pass the program's sieve. */
[[nodiscard]] bool fw_machine_sift(fw_machine *machine, fw_buffer *positions, fw_error *error);
