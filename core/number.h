/* Numbers to and from text, whatever the host's locale. A text parses only as a whole. */
#pragma once

#include "core/text.h"

#include <stdint.h>

/* Room for any number that is formatted here, and a NUL. */
enum { FW_NUMBER_SIZE = 32 };

bool fw_parse_integer(fw_text text, int64_t *value);

/* Decimal notation, correctly rounded. Overflow, "nan", "inf" and hexadecimal are refused. */
bool fw_parse_double(fw_text text, double *value);
bool fw_parse_float(fw_text text, float *value);

/* Reads the longest number at the start of `text` and returns its size, or 0 if there is none.
 * Overflow gives an infinity. */
size_t fw_scan_float(fw_text text, float *value);

/* These write into `room` and return the text. */
fw_text fw_format_integer(int64_t value, char room[FW_NUMBER_SIZE]);

/* Text that reads back as the same value, with no needless digits: "1", "0.1", "1e+30". */
fw_text fw_format_double(double value, char room[FW_NUMBER_SIZE]);
fw_text fw_format_float(float value, char room[FW_NUMBER_SIZE]);
