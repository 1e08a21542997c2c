/* CSV that has no quote anywhere is a table with no quoting, which the loader `tsv` reads in place
 * and several times as fast as an engine does. */
#pragma once

#include "loaders/files.h"

/* Reads until something shows that the two readers could differ, so a file with quotes costs
 * little. Any failure gives false, and is left for the engine's reader to report. */
bool fw_is_bare_csv(const fw_files *files);
