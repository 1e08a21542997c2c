#include "engines/duckdb/loan.h"

static bool take_lent(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    fw_loan *loan = (fw_loan *)stream;
    return (loan->runs == 1 || fw_fail(error, FW_BAD_USAGE,
                                       "a pipe can be read only once; put its rows in a table")) &&
           loan->lender->take(loan->lender, batch, finished, error);
}

static bool decode_lent(fw_stream *stream, fw_batch *batch, fw_error *error)
{
    fw_stream *lender = ((fw_loan *)stream)->lender;
    return lender->decode(lender, batch, error);
}

static void keep_lent(fw_stream *) {}

void fw_loan_init(fw_loan *loan, fw_stream *lender)
{
    loan->lender = lender;
    loan->runs = 0;
    loan->stream = (fw_stream){
        .schema = lender->schema,
        .size = lender->size,
        .take = take_lent,
        .decode = decode_lent,
        .destroy = keep_lent,
    };
}

bool fw_loan_start(fw_stream *stream)
{
    return atomic_fetch_add(&((fw_loan *)stream)->runs, 1) == 0;
}

static fw_stream *open_loan(void *loan, fw_error *) { return &((fw_loan *)loan)->stream; }

static void start_loan(fw_stream *stream, const bool *) { fw_loan_start(stream); }

fw_scan fw_loan_scan(fw_loan *loan)
{
    return (fw_scan){.context = loan, .open = open_loan, .project = start_loan};
}
