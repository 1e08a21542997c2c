/* Labels, and the classes that they name. */
#pragma once

#include "core/column.h"
#include "core/dictionary.h"

/* A label as its class is written: "1", "+1" and "1.0" are all "1". May point into `room`. */
fw_text fw_label_spell(const fw_column *labels, size_t row, char room[FW_NUMBER_SIZE]);
fw_text fw_label_canonical(fw_text label, char room[FW_NUMBER_SIZE]);
