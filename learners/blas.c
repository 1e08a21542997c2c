#include "learners/blas.h"

#include "core/library.h"

static const fw_symbol symbols[] = {
    FW_SYMBOL(fw_blas, cblas_ddot),
    FW_SYMBOL(fw_blas, cblas_daxpy),
    FW_SYMBOL(fw_blas, cblas_dscal),
    {},
};

static const fw_library library = {
    .files = {"libopenblas.so.0", "libcblas.so.3", "libblas.so.3"},
    .variable = "FARROW_LIBCBLAS",
    .remedy = "install OpenBLAS",
    .symbols = symbols,
};

bool fw_blas_load(fw_blas *blas, fw_error *error) { return fw_library_load(&library, blas, error); }
