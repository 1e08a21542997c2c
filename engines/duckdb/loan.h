/* A stream that cannot be opened again, lent to as many bindings of a statement as DuckDB makes.
 * Only one of them may run. */
#pragma once

#include "engines/duckdb/scan.h"

#include <stdatomic.h>

typedef struct {
    fw_stream stream; /* shares the lender's schema; destroying it does nothing */
    fw_stream *lender;
    atomic_size_t runs;
} fw_loan;

void fw_loan_init(fw_loan *loan, fw_stream *lender);

/* Counts a run of the loan's `stream`, and says whether it is the first. Call it before reading. */
bool fw_loan_start(fw_stream *stream);

/* A scan that reads the loan, and owns nothing. */
fw_scan fw_loan_scan(fw_loan *loan);
