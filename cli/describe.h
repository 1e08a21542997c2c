/* A model in words, for `train`'s summary and for `inspect`. */
#pragma once

#include "learners/model.h"

/* Appends the model's notes as aligned lines. */
void fw_describe_notes(const fw_model *model, fw_buffer *out);
