/* The short cut for rows that are vectors already, as in a libsvm file or a CSR matrix. */
#pragma once

#include "features/featuriser.h"

/* Where the only field is a map from rising integers that fit the table to finite floats other than
 * zero, makes the same vectors as the general path would. Otherwise returns false. */
bool fw_copy_sparse_rows(const fw_featuriser *featuriser, fw_selection rows, fw_vectors *vectors);
