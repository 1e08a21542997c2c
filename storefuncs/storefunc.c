/* The list of the store functions' tables, and running one. */
#include "storefuncs/storefunc.h"

#include "storefuncs/folder.h"

extern fw_storefunc fw_builder_storefuncs[];
extern const fw_storefunc fw_file_storefuncs[];
extern const fw_storefunc fw_libsvm_storefuncs[];
extern const fw_storefunc fw_record_storefuncs[];

static const fw_storefunc *const groups[] = {fw_builder_storefuncs, fw_file_storefuncs,
                                             fw_libsvm_storefuncs, fw_record_storefuncs};

const fw_storefunc *fw_storefunc_at(size_t index)
{
    for (size_t group = 0; group < FW_COUNT(groups); group++) {
        for (const fw_storefunc *row = groups[group]; row->pig_name; row++) {
            if (index-- == 0) {
                return row;
            }
        }
    }
    return nullptr;
}

const fw_storefunc *fw_storefunc_find(fw_text pig_name)
{
    const fw_storefunc *row;
    for (size_t i = 0; (row = fw_storefunc_at(i)) && !fw_text_is(pig_name, row->pig_name);) {
        i++;
    }
    return row;
}

bool fw_store(const fw_storefunc *function, const fw_store_job *job, fw_store_outcome *outcome,
              fw_error *error)
{
    const fw_column *schema = job->source ? &job->source->schema : &job->stream->schema;
    fw_folder folder = {};
    bool ok = (!function->check || function->check(function, job, schema, error)) &&
              (function->overwrites && function->overwrites(job)
                   ? fw_folder_open_replacing(&folder, job->path, error)
                   : fw_folder_open(&folder, job->path, error)) &&
              function->write(function, job, folder.temporary, outcome, error) &&
              fw_folder_commit(&folder, error);
    fw_folder_close(&folder);
    return ok;
}
