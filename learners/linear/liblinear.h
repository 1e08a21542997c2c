/* LIBLINEAR's model file, in and out. */
#pragma once

#include "learners/model.h"

bool fw_liblinear_recognise(fw_text bytes);
[[nodiscard]] fw_model *fw_liblinear_import(fw_text bytes, fw_error *error);

/* Only a single model over one sparse vector, with integer labels, can be written so. With many
 * classes, LIBLINEAR then predicts the same labels, but its own kind of probabilities. */
[[nodiscard]] bool fw_liblinear_export(const fw_model *model, fw_buffer *out, fw_error *error);
