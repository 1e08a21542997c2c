/* The short cut for rows that are vectors already, as in a libsvm file or a matrix. */
#pragma once

#include "core/tiers.h"
#include "features/featuriser.h"

/* Where the only field is a list of finite floats, or a map to them from rising integers that fit
 * the table, makes the same vectors as the general path would. Otherwise returns false.
 * `key_bits` is the workspace's. */
typedef bool fw_sparse_copier(const fw_featuriser *featuriser, fw_selection rows,
                              uint64_t *key_bits, fw_vectors *vectors);
FW_DECLARE_TIERS(fw_sparse_copier, fw_copy_sparse_rows);
